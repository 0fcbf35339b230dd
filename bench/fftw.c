/* FFTW, with FFTW_MEASURE on every core. */
#include "peers.h"

#include <fftw3.h>

/* Calls a function in the problem's precision. */
#define IN_PRECISION(problem, name, ...)                                                                     \
    (cn_is_double((problem)->type) ? (void *)fftw_##name(__VA_ARGS__) : (void *)fftwf_##name(__VA_ARGS__))

static const char *version(void) {
    return fftw_version;
}

static bool serves(const cn_problem *problem) {
    return problem->operation == CN_FFT;
}

static void *make_plan(const cn_problem *problem, void *in, void *out) {
    static const fftw_r2r_kind symmetries[] = {FFTW_REDFT00, FFTW_REDFT10, FFTW_REDFT01, FFTW_REDFT11,
                                               FFTW_RODFT00, FFTW_RODFT10, FFTW_RODFT01, FFTW_RODFT11};
    fftw_iodim64 axes[CLNUM_MAX_RANK], batch = {(ptrdiff_t)problem->batch, 1, 1};
    fftw_r2r_kind kinds[CLNUM_MAX_RANK];
    const int rank = (int)problem->rank;
    for (int i = rank - 1; i >= 0; i--) {
        axes[i] = (fftw_iodim64){(ptrdiff_t)problem->shape[i], batch.is, batch.os};
        batch.is *= i == rank - 1 ? (ptrdiff_t)row_elements(problem, 0) : axes[i].n;
        batch.os *= i == rank - 1 ? (ptrdiff_t)row_elements(problem, 1) : axes[i].n;
        kinds[i] = symmetries[problem->kind >= CLNUM_DCT1 ? problem->kind - CLNUM_DCT1 : 0];
    }
    if (problem->kind == CLNUM_C2C)
        return IN_PRECISION(problem, plan_guru64_dft, rank, axes, 1, &batch, in, out,
                            problem->inverse ? 1 : -1, FFTW_MEASURE);
    if (problem->kind == CLNUM_R2C)
        return IN_PRECISION(problem, plan_guru64_dft_r2c, rank, axes, 1, &batch, in, out, FFTW_MEASURE);
    if (problem->kind == CLNUM_C2R)
        return IN_PRECISION(problem, plan_guru64_dft_c2r, rank, axes, 1, &batch, in, out, FFTW_MEASURE);
    return IN_PRECISION(problem, plan_guru64_r2r, rank, axes, 1, &batch, in, out, kinds, FFTW_MEASURE);
}

static clnum_status prepare(cn_entry *entry) {
    if (!fftw_init_threads() || !fftwf_init_threads())
        return CN_FAIL(CLNUM_ERROR_UNSUPPORTED, "FFTW could not start its threads");
    fftw_plan_with_nthreads(host_cores());
    fftwf_plan_with_nthreads(host_cores());
    entry->state = make_plan(entry->problem, entry->arrays[0], entry->arrays[1]);
    return entry->state ? CLNUM_OK : CN_FAIL(CLNUM_ERROR_UNSUPPORTED, "FFTW made no plan");
}

static clnum_status run(cn_entry *entry) {
    if (cn_is_double(entry->problem->type))
        fftw_execute(entry->state);
    else
        fftwf_execute(entry->state);
    return CLNUM_OK;
}

static void release(cn_entry *entry) {
    if (cn_is_double(entry->problem->type))
        fftw_destroy_plan(entry->state);
    else
        fftwf_destroy_plan(entry->state);
}

const cn_library fftw_library = {"fftw", &host_space, version, serves, prepare, run, release, CN_COMPUTES};
