/* A planner that is written in scans, selections and reductions, on scratch and on parts of operands. */
#include "scan/scan.h"
#include "support.h"

/* The input has two rounds of numbers. Each round leaves two results. */
static constexpr size_t LENGTH = 100003;
static constexpr size_t ROUNDS = 2;
static constexpr size_t RESULTS = 2;
static const char odd[] = "bool keep(item x, ulong index) { return x & 1; }";

typedef struct operators {
    cn_operator sum, keep_odd;
} operators;

/* The sum of the running sums. */
static clnum_status add_sum_of_sums(const cn_target *target, cn_operator sum, cn_place from, cn_place to,
                                    cn_schedule *schedule) {
    const cn_place sums = cn_schedule_scratch(schedule, LENGTH, sizeof(cl_ulong));
    const size_t held = cn_scratch_mark(schedule);
    const cn_scan scan = {sum, TASK_SCAN, .shape = cn_dense_line(LENGTH), from, sums};
    CN_TRY(cn_schedule_scan(target, &scan, nullptr, schedule));
    CN_TRY(cn_schedule_reduction(target, &(cn_reduction){sum, LENGTH, 1, 1, {sums}, to, .strides = {1}},
                                 nullptr, schedule));
    ck_assert_uint_eq(cn_scratch_mark(schedule), held);
    return CLNUM_OK;
}

/* The odd numbers go to the front, their count to to[0], and the sum of the running sums to to[1]. */
static clnum_status add_round(const cn_target *target, const operators *own, cn_place from, cn_place to,
                              cn_schedule *schedule) {
    const size_t mark = cn_scratch_mark(schedule);
    const cn_place parted = cn_schedule_scratch(schedule, LENGTH, sizeof(cl_ulong));
    const cn_scan partition = {own->keep_odd, TASK_PARTITION, MARKS_PREDICATE, .shape = cn_dense_line(LENGTH),
                               from,          parted,         .count = &to};
    CN_TRY(cn_schedule_scan(target, &partition, nullptr, schedule));
    CN_TRY(add_sum_of_sums(target, own->sum, parted, cn_shifted(to, 1), schedule));
    cn_scratch_release(schedule, mark);
    return CLNUM_OK;
}

static void declare(cn_schedule *schedule, size_t inputs, size_t outputs) {
    cn_extent_add(&cn_schedule_typed_operand(schedule, CN_INPUT, "input", CN_READ, CLNUM_U64)->extent, inputs,
                  1);
    cn_extent_add(&cn_schedule_typed_operand(schedule, CN_OUTPUT, "output", CN_WRITE, CLNUM_U64)->extent,
                  outputs, 1);
}

static clnum_status plan_rounds(const cn_target *target, const void *problem, cn_schedule *schedule) {
    declare(schedule, ROUNDS * LENGTH, ROUNDS * RESULTS);
    const cn_place input = {CN_INPUT, 0}, output = {CN_OUTPUT, 0};
    CN_TRY(add_round(target, problem, input, output, schedule));
    const size_t scratch_bytes = schedule->scratch_bytes;
    CN_TRY(add_round(target, problem, cn_shifted(input, LENGTH), cn_shifted(output, RESULTS), schedule));
    ck_assert_uint_eq(schedule->scratch_bytes, scratch_bytes);
    /* The parts leave tuning to the planner of the whole. */
    ck_assert_uint_eq(schedule->candidates.length + schedule->parameters.length, 0);
    return CLNUM_OK;
}

/* Sums the runs of equal running sums. The output is their number, and the sixth run's key plus its sum. */
static clnum_status plan_runs(const cn_target *target, const void *problem, cn_schedule *schedule) {
    const cn_operator sum = ((const operators *)problem)->sum;
    declare(schedule, LENGTH, 2);
    const cn_place input = {CN_INPUT, 0}, output = {CN_OUTPUT, 0},
                   marks = cn_schedule_scratch(schedule, LENGTH, sizeof(cl_ulong)),
                   totals = cn_schedule_scratch(schedule, 2 * LENGTH, sizeof(cl_ulong)),
                   keys = cn_shifted(totals, LENGTH);
    const scan_shape dense = cn_dense_line(LENGTH);
    CN_TRY(cn_schedule_scan(target, &(cn_scan){sum, TASK_SCAN, .shape = dense, input, marks}, nullptr,
                            schedule));
    CN_TRY(cn_schedule_scan(target,
                            &(cn_scan){sum, TASK_SEGMENT_RESULTS, MARKS_KEYS, .shape = dense, marks, totals,
                                       sizeof(cl_ulong), &marks, &output, &keys},
                            nullptr, schedule));
    return cn_schedule_reduction(
        target,
        &(cn_reduction){sum, 2, 1, 1, {cn_shifted(totals, 5)}, cn_shifted(output, 1), .strides = {LENGTH}},
        nullptr, schedule);
}

static void run(int family, cn_planner *planner, const cl_ulong *input, cl_ulong *output) {
    clnum_context *context = context_of(family);
    cn_text sum = {}, keep_odd = {};
    operators own;
    OK(cn_read_operator(&context->target, &(clnum_scan_desc){.type = CLNUM_U64}, &sum, &own.sum));
    OK(cn_read_selection(&context->target, &(clnum_select_desc){.type = CLNUM_U64, .predicate = odd},
                         &keep_odd, &own.keep_odd));
    clnum_plan *plan;
    OK(cn_plan_create(context, planner, &own, &plan));
    OK(clnum_scan_run_host(plan, &(clnum_scan_host_arrays){.input = input, .output = output}));
    clnum_plan_release(plan);
    cn_text_free(&sum);
    cn_text_free(&keep_odd);
}

START_TEST(rounds_share_their_scratch) {
    static cl_ulong input[ROUNDS][LENGTH];
    cl_ulong output[ROUNDS][RESULTS] = {};
    for (size_t i = 0; i < ROUNDS * LENGTH; i++)
        input[i / LENGTH][i % LENGTH] = random_below(1000);
    run(_i, plan_rounds, &input[0][0], &output[0][0]);
    for (size_t round = 0; round < ROUNDS; round++) {
        cl_ulong count = 0, sum = 0, sum_of_sums = 0;
        for (size_t i = 0; i < 2 * LENGTH; i++) {
            const cl_ulong x = input[round][i % LENGTH];
            count += i < LENGTH && x % 2;
            if (x % 2 == (i < LENGTH))
                sum_of_sums += sum += x;
        }
        ck_assert_uint_eq(output[round][0], count);
        ck_assert_uint_eq(output[round][1], sum_of_sums);
    }
}
END_TEST

START_TEST(marks_and_keys_lie_in_scratch) {
    static cl_ulong input[LENGTH];
    cl_ulong output[2] = {};
    for (size_t i = 0; i < LENGTH; i += 10)
        input[i] = 1;
    run(_i, plan_runs, input, output);
    ck_assert_uint_eq(output[0], cn_divide_up(LENGTH, 10));
    ck_assert_uint_eq(output[1], 6 + 10 * 6);
}
END_TEST

void add_tests(TCase *tests) {
    const int families = is_long_run() ? FAMILIES : PORTABLE + 1;
    tcase_add_loop_test(tests, rounds_share_their_scratch, 0, families);
    tcase_add_loop_test(tests, marks_and_keys_lie_in_scratch, 0, families);
}
