/* Factors that lie on the device give what the same factors give from the host. */
#include "support.h"

enum { N = 21, ELEMENTS = N * N };
typedef enum routine {
    SCAL,
    AXPY,
    GEMV,
    HER2,
    COPY,
    TRSM,
    HERK,
    GERC,
    HER,
    HER2K,
    GEMM,
    NARROW,
    TRMM,
    ROUTINES
} routine;

static constexpr clnum_type type = CLNUM_CF32;

/* Small integers keep all sums exact. A triangle of them is unit, with one diagonal beside that. */
static cl_mem matrix_of(clnum_context *context, size_t seed, bool poisoned) {
    float values[ELEMENTS][2];
    for (size_t i = 0; i < ELEMENTS; i++)
        for (size_t part = 0; part < 2; part++)
            values[i][part] = poisoned ? NAN
                              : seed == 0 && i % N > i / N + 1
                                  ? 0
                                  : (float)((i * i / 3 + i * part + seed) % 3) - 1;
    cl_mem buffer = nullptr;
    OK(clnum_buffer_create(context, sizeof values, values, &buffer));
    return buffer;
}

static clnum_status call(clnum_context *context, routine which, clnum_scalar alpha, clnum_scalar beta,
                         const cl_mem buffers[3], const clnum_events *events) {
    const clnum_matrix a = clnum_matrix_of(buffers[0], 0, N, N, N),
                       b = clnum_matrix_of(buffers[1], 0, N, N, N),
                       c = clnum_matrix_of(buffers[2], 0, N, N, N),
                       t = clnum_structured(a, CLNUM_UNIT_TRIANGULAR, CLNUM_LOWER),
                       h = clnum_structured(c, CLNUM_HERMITIAN, CLNUM_UPPER);
    const clnum_vector x = clnum_vector_of(a.buffer, N), y = clnum_vector_of(b.buffer, N),
                       z = clnum_vector_of(c.buffer, N);
    clnum_matrix band = a;
    band.storage = CLNUM_BANDED;
    band.below = 2;
    switch (which) {
    case SCAL: return clnum_scal(context, type, alpha, z, events);
    case AXPY: return clnum_axpy(context, type, alpha, x, z, events);
    case GEMV:
        return clnum_gemv(context, type, alpha, clnum_structured(a, CLNUM_HERMITIAN, CLNUM_LOWER), y, beta, z,
                          events);
    case GERC: return clnum_gerc(context, type, alpha, x, y, c, events);
    case HER: return clnum_syr(context, type, alpha, x, h, events);
    case HER2: return clnum_syr2(context, type, alpha, x, y, h, events);
    case GEMM: return clnum_gemm(context, type, alpha, t, b, beta, c, events);
    case NARROW: return clnum_gemm(context, type, alpha, band, b, beta, c, events);
    case HERK: return clnum_syrk(context, type, alpha, a, beta, h, events);
    case HER2K: return clnum_syr2k(context, type, alpha, a, b, beta, h, events);
    case TRMM: return clnum_trmm(context, type, CLNUM_RIGHT, alpha, t, c, events);
    case TRSM: return clnum_trsm(context, type, CLNUM_LEFT, alpha, t, c, events);
    default: return clnum_copy_matrix(context, type, alpha, clnum_transposed(a), c, events);
    }
}

static void run(clnum_context *context, routine which, const clnum_scalar factors[2], const bool poisoned[2],
                const clnum_events *events, float result[2 * ELEMENTS]) {
    const cl_mem buffers[] = {matrix_of(context, 0, poisoned[0]), matrix_of(context, 1, poisoned[0]),
                              matrix_of(context, 2, poisoned[1])};
    OK(call(context, which, factors[0], factors[1], buffers, events));
    OK(clnum_buffer_read(context, buffers[2], 0, sizeof(float[2 * ELEMENTS]), result));
    for (size_t i = 0; i < CN_COUNT(buffers); i++)
        clnum_buffer_release(buffers[i]);
}

static void compare(clnum_context *context, routine which) {
    enum { SIX_TWO, TWO_I, ZERO, NOT_A_NUMBER, ONE, NONE };
    static const float elements[][2] = {{6, 2}, {0, 2}, {0, 0}, {NAN, NAN}, {1, 0}};
    static const struct {
        clnum_scalar given[2];
        size_t ratios[4];
        clnum_scalar whole[2];
    } cases[] = {{{{1, 1}, {2, 0}}, {SIX_TWO, TWO_I, NONE, TWO_I}, {{4, -2}, {0, -1}}},
                 {{{1, 0}, {1, 0}}, {ZERO, ZERO, SIX_TWO, NONE}, {{0, 0}, {6, 2}}},
                 {{{-1, 0}, {1, 0}}, {ZERO, NONE, ONE, NONE}, {{0, 0}, {1, 0}}},
                 {{{3, 0}, {1, 0}}, {SIX_TWO, NONE, ZERO, NOT_A_NUMBER}, {{18, 6}, {0, 0}}},
                 {{{0, 0}, {0, 0}}, {NOT_A_NUMBER, NONE, NOT_A_NUMBER, NONE}, {{0, 0}, {0, 0}}}};
    const bool has_beta =
        which == GEMV || which == GEMM || which == NARROW || which == HERK || which == HER2K;
    cl_mem scalars = nullptr;
    OK(clnum_buffer_create(context, sizeof elements, elements, &scalars));
    for (size_t i = 0; i < CN_COUNT(cases); i++) {
        clnum_array at[4] = {};
        for (size_t j = 0; j < (has_beta ? 4 : 2); j++)
            at[j] = clnum_at(cases[i].ratios[j] == NONE ? nullptr : scalars, cases[i].ratios[j]);
        const clnum_scalar *whole = cases[i].whole;
        const bool poisoned[] = {whole[0].real == 0,
                                 has_beta && whole[1].real == 0 && whole[1].imaginary == 0};
        float wanted[2 * ELEMENTS], found[2 * ELEMENTS];
        run(context, which, whole, poisoned, nullptr, wanted);
        run(context, which, cases[i].given, poisoned,
            clnum_with(&(clnum_run_options){.alpha = {at[0], at[1]}, .beta = {at[2], at[3]}}), found);
        for (size_t j = 0; j < CN_COUNT(found); j++)
            ck_assert_msg(found[j] == wanted[j] || (isnan(found[j]) && isnan(wanted[j])),
                          "routine %d, case %zu, number %zu: %g, not %g", (int)which, i, j, (double)found[j],
                          (double)wanted[j]);
    }
    clnum_buffer_release(scalars);
}

START_TEST(routines_agree_with_factors_from_the_host) {
    for (int which = 0; which < (is_long_run() ? ROUTINES : GERC); which++)
        compare(context_of(_i), (routine)which);
}
END_TEST

START_TEST(new_kernels_are_checked_with_their_ratios) {
    setenv("CLNUM_VERIFY", "always", 1);
    clnum_context *context = new_context((clnum_context_desc){.no_disk_cache = true});
    unsetenv("CLNUM_VERIFY");
    ck_assert(context->verifies);
    for (int which = 0; which < (is_long_run() ? ROUTINES : GEMV); which++)
        compare(context, (routine)which);
    clnum_context_release(context);
}
END_TEST

START_TEST(bad_ratios_are_refused) {
    clnum_context *context = context_of(NATIVE);
    const clnum_vector x = clnum_vector_of(matrix_of(context, 1, false), N), y = {x.buffer, N, N, 1};
    clnum_run_options options = {.alpha.over = clnum_at(x.buffer, ELEMENTS)};
    REFUSED(clnum_copy(context, type, x, y, clnum_with(&options)), CLNUM_ERROR_ARGUMENT,
            "alpha: the run's options give one");
    REFUSED(clnum_axpy(context, type, clnum_real(1), x, y, clnum_with(&options)), CLNUM_ERROR_ARGUMENT,
            "alpha.over: the buffer is too short");
    options.alpha.over.offset = N + 1;
    REFUSED(clnum_axpy(context, type, clnum_real(1), x, y, clnum_with(&options)), CLNUM_ERROR_ARGUMENT,
            "y overlaps alpha.over");
    options = (clnum_run_options){.beta.times = clnum_at(x.buffer, 0)};
    REFUSED(clnum_axpy(context, type, clnum_real(1), x, y, clnum_with(&options)), CLNUM_ERROR_ARGUMENT,
            "beta: the run's options give one");
    clnum_buffer_release(x.buffer);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, routines_agree_with_factors_from_the_host, 0, is_long_run() ? FAMILIES : 1);
    tcase_add_test(tests, new_kernels_are_checked_with_their_ratios);
    tcase_add_test(tests, bad_ratios_are_refused);
}
