/* Matrix products as problems. */
#include "problem/problem.h"

#include <string.h>

static void spread(cn_data *matrices, const char *how, const size_t sides[2], bool transposed) {
    cn_pattern *pattern = &matrices->pattern;
    pattern->graded = strcmp(how, "graded") == 0;
    pattern->decay_rows = pattern->graded ? 0 : sides[transposed];
    pattern->decay_columns = sides[!transposed];
    pattern->parts = 1U + cn_types[matrices->type].complex_valued;
}

static clnum_status parse(cn_words *words, cn_problem *problem) {
    if (!cn_types[problem->type].floating)
        return CN_BAD_ARGUMENT("a matrix product's type is f16, bf16, f32, f64, cf32 or cf64");
    CN_TRY(cn_parse_shape(words, 2, 0, problem));
    if (problem->rank != 3)
        return CN_BAD_ARGUMENT("a matrix product's size is MxNxK");
    CN_TRY(cn_parse_count(words, "batch", &problem->batch));
    const char *letters = cn_parse_value(words, "op");
    if (letters && (strlen(letters) != 2 || strspn(letters, "ntc") != 2))
        return CN_BAD_ARGUMENT("op=%s: the value is not two of the letters N, T and C", letters);
    memcpy(problem->transposes, letters ? letters : "nn", 2);
    const char *data = cn_parse_value(words, "data");
    if (data && strcmp(data, "decay") != 0 && strcmp(data, "graded") != 0)
        return CN_BAD_ARGUMENT("data=%s: the value is not decay or graded", data);
    const size_t m = problem->shape[0], n = problem->shape[1], k = problem->shape[2];
    const size_t sides[3][2] = {{m, k}, {k, n}, {m, n}};
    for (size_t i = 0; i < 3; i++) {
        size_t count;
        if (__builtin_mul_overflow(sides[i][0], sides[i][1], &count))
            return CN_BAD_ARGUMENT("the number of elements overflows");
        CN_TRY(cn_problem_add_array(problem, problem->type, count, problem->batch, i < 2));
        if (data && i < 2)
            spread(&problem->arrays[i], data, sides[i], problem->transposes[i] != 'n');
    }
    problem->flops = (cn_types[problem->type].complex_valued ? 8 : 2) * (double)m * (double)n * (double)k *
                     (double)problem->batch;
    return CLNUM_OK;
}

static clnum_layout layout_of(char letter, size_t rows, size_t columns) {
    clnum_layout layout =
        letter == 'n' ? clnum_column_major((ptrdiff_t)rows) : clnum_row_major((ptrdiff_t)columns);
    layout.batch_stride = (ptrdiff_t)(rows * columns);
    layout.conjugate = letter == 'c';
    return layout;
}

static clnum_gemm_desc describe(const cn_problem *problem) {
    const size_t m = problem->shape[0], n = problem->shape[1], k = problem->shape[2];
    return (clnum_gemm_desc){.type = problem->type,
                             .m = m,
                             .n = n,
                             .k = k,
                             .a = layout_of(problem->transposes[0], m, k),
                             .b = layout_of(problem->transposes[1], k, n),
                             .c = layout_of('n', m, n),
                             .batch = problem->batch,
                             .options = cn_problem_options(problem)};
}

static cn_trial trial_of(const cn_problem *problem) {
    return (cn_trial){&cn_gemm_trials, .gemm = describe(problem), .alpha = clnum_real(1)};
}

static clnum_status run(const cn_problem *problem, clnum_context *context, clnum_plan *made,
                        const clnum_array *arrays) {
    (void)problem, (void)context;
    return clnum_gemm_run(made, clnum_real(1), arrays[0], arrays[1], clnum_real(0), arrays[2], NULL);
}

const cn_problem_class cn_gemm_problems = {parse, trial_of, run};
