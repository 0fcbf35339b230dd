#include "support.h"

#include "problem/contest.h"

#include <errno.h>

static clnum_context *contexts[FAMILIES];
static uint64_t seed, draws;

clnum_context *new_context(clnum_context_desc desc) {
    clnum_context *context = NULL;
    OK(clnum_context_create(&desc, &context));
    return context;
}

clnum_context *context_of(int family) {
    if (contexts[family])
        return contexts[family];
    /* To hand out a binary, PoCL compiles a second time. */
    const bool portable = family == PORTABLE || (family == NVIDIA && !context_of(NATIVE)->target.inline_ptx);
    contexts[family] =
        new_context((clnum_context_desc){.kernels = portable ? "portable" : NULL, .no_disk_cache = true});
    cn_target *target = &contexts[family]->target;
    if (family == NVIDIA) {
        /* On a GPU, the portable fences do not order one group's memory for another. */
        target->groups_progress |= (contexts[family]->device->type & CL_DEVICE_TYPE_CPU) != 0;
        if (portable) {
            target->matrix_shapes = CN_F64_16X8X4 | CN_BF16_16X8X16 | CN_INT8_16X8X32 | CN_16_BIT_64X256X16;
            target->unit = (cn_unit){65536, target->local_bytes, 2048};
        }
        target->cache_bytes = 256 * CN_KIB; /* so that small problems chain their passes */
    }
    return contexts[family];
}

bool is_long_run(void) {
    return getenv("TEST_COUNT");
}

size_t random_below(size_t bound) {
    return cn_random_bits(seed, draws++) % bound;
}

bool one_in(size_t count) {
    return random_below(count) == 0;
}

cn_complex random_value(clnum_type type) {
    return cn_data_element(&(cn_data){type, .pattern.seed = seed + 1}, (ptrdiff_t)draws++);
}

void check_problem(clnum_context *context, const char *text) {
    const cn_library *const library = &cn_clnum_library;
    cn_problem problem;
    cn_result result;
    OK(cn_problem_parse(text, &problem));
    ck_assert_uint_eq(cn_contest(context, &problem, &library, 1, false, 0, &result), 1);
    ck_assert_msg(result.right, "%s: error %g, bound %g %s", text, result.error, result.bound,
                  result.message);
}

static void restart_random_numbers(void) {
    const char *given = getenv("TEST_SEED");
    seed = given ? strtoull(given, NULL, 10) : 1;
    draws = 0;
}

int main(void) {
    Suite *suite = suite_create(program_invocation_short_name);
    TCase *tests = tcase_create("all");
    tcase_add_checked_fixture(tests, restart_random_numbers, NULL);
    add_tests(tests);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    /* The child of a process that has used OpenCL hangs. */
    srunner_set_fork_status(runner, CK_NOFORK);
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    for (int family = 0; family < FAMILIES; family++)
        clnum_context_release(contexts[family]);
    return failed != 0;
}
