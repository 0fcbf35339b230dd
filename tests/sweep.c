/* The sweep's devices and sizes, and which refusals it accepts. */
#include "sweep.h"

#include "runtime/chips.h"

#include <stdarg.h>

static constexpr size_t GIB = (size_t)1 << 30;

static cn_target targets[TARGETS];

/* Chips of the table; then, cut down from them, portable devices with small groups or none, and a CPU with
 * SSE. */
static void describe_targets(void) {
    static const char *const names[TARGETS] = {"sm_90", "sm_86", "gfx90a",  "pvc",     "mali",   "avx512",
                                               "avx2",  "avx2",  "generic", "generic", "generic"};
    for (size_t i = 0; i < TARGETS; i++) {
        OK(cn_chip_named(names[i], &targets[i]));
        targets[i].fp64 = CLNUM_FP64_KHR;
        targets[i].max_buffer_bytes = (64 * GIB) >> (i * 5 % 9);
    }
    cn_target *sse = &targets[7], *small = &targets[8], *single = &targets[9];
    sse->compute_units = single->max_threads = 1;
    sse->local_bytes = 32 * CN_KIB;
    sse->vector_bytes = 16;
    small->max_threads = small->registers = 64;
    small->local_bytes = 16 * CN_KIB;
    small->cache_bytes = 0;
}

void fail_sweep(const sweep *trial, const char *format, ...) {
    char fault[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault, sizeof fault, format, arguments);
    va_end(arguments);
    ck_abort_msg("problem %zu on target %td: %s\n%.200s\n%.1200s", trial->number, trial->target - targets,
                 fault, cn_text_string(&trial->schedule.problem),
                 cn_text_string(&trial->schedule.description));
}

size_t random_size(size_t bits) {
    const size_t power = (size_t)1 << random_below(1 + (one_in(3) ? bits : cn_min(bits, 8)));
    return one_in(2) ? 1 + random_below(power) : cn_max(1, power + random_below(3) - 1);
}

size_t random_size_or_zero(size_t bits) {
    return one_in(30) ? 0 : random_size(bits);
}

void random_strides(size_t rank, const size_t *lengths, ptrdiff_t *strides) {
    memset(strides, 0, rank * sizeof *strides);
    size_t stride = one_in(4) ? 1 + random_below(3) : 1;
    for (size_t placed = 0; placed < rank; placed++) {
        size_t i = random_below(rank);
        while (strides[i])
            i = (i + 1) % rank;
        strides[i] = (ptrdiff_t)stride * (one_in(5) ? -1 : 1);
        stride = stride * cn_max(1, lengths[i]) + (one_in(3) ? random_below(5) : 0);
    }
}

static bool exceeds_device(const sweep *trial, clnum_status status) {
    const bool too_many_groups = strstr(clnum_error_message(), "groups in one launch") != nullptr;
    for (size_t i = 0; i < trial->schedule.operand_count; i++) {
        const cn_operand *operand = &trial->schedule.operands[i];
        if (!cn_operand_is_touched(operand))
            continue;
        const size_t bytes = cn_extent_bytes(&operand->extent);
        if (operand->extent.overflows ||
            (status == CLNUM_ERROR_MEMORY && bytes > trial->target->max_buffer_bytes) ||
            (too_many_groups && bytes / operand->extent.element_bytes > INT32_MAX))
            return true;
    }
    return false;
}

static void run_sweep(sweeper *plan_and_check, size_t count) {
    size_t launching = 0;
    count *= is_long_run() ? 8 : 1;
    for (size_t number = 0; number < count; number++) {
        sweep trial = {&targets[number % TARGETS], .number = number};
        cn_schedule_init(&trial.schedule);
        const clnum_status status = plan_and_check(&trial);
        if (status != CLNUM_OK && !exceeds_device(&trial, status))
            fail_sweep(&trial, "refused: %s", clnum_error_message());
        launching += status == CLNUM_OK && trial.schedule.step_count;
        cn_schedule_free(&trial.schedule);
    }
    ck_assert_uint_gt(launching, count / 3 * 2);
}

START_TEST(transforms_and_convolutions) {
    run_sweep(sweep_transform, 10000);
}
END_TEST

START_TEST(every_short_line) {
    run_sweep(sweep_short_line, (size_t)64 * SHORT_LINE_KINDS * TARGETS);
}
END_TEST

START_TEST(planned_products) {
    run_sweep(sweep_gemm, 60000);
}
END_TEST

START_TEST(one_call_routines) {
    run_sweep(sweep_routine, 120000);
}
END_TEST

START_TEST(scans_and_reductions) {
    run_sweep(sweep_scan, 100000);
}
END_TEST

START_TEST(selections) {
    run_sweep(sweep_selection, 20000);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_unchecked_fixture(tests, describe_targets, nullptr);
    tcase_add_test(tests, transforms_and_convolutions);
    tcase_add_test(tests, every_short_line);
    tcase_add_test(tests, planned_products);
    tcase_add_test(tests, one_call_routines);
    tcase_add_test(tests, scans_and_reductions);
    tcase_add_test(tests, selections);
}
