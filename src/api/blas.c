/* The one-call BLAS routines. */
#include "blas/blas.h"
#include "runtime/run_options.h"
#include "trial/verify.h"

static clnum_status verify(const clnum_plan *plan, const void *job) {
    return cn_verify(plan, &(cn_trial){&cn_routine_trials, .routine = *(const cn_blas_job *)job});
}

static clnum_status run(clnum_context *context, cn_blas_job *job, const clnum_events *events) {
    cn_call call = {CN_ROUTINE, .arrays[CN_RESULT] = job->result};
    for (size_t view = 0; view < job->count; view++)
        call.arrays[cn_job_operand(job, view)] =
            clnum_at(job->views[view].matrix.buffer, job->views[view].matrix.offset);
    for (size_t which = CN_ALPHA; which <= CN_BETA; which++)
        job->has_ratio[which] = cn_give_ratio(cn_run_options(events), which, &call);
    return cn_run_once(context, cn_plan_routine, verify, job, &call, events);
}

static cn_view vector(clnum_vector x) {
    return (cn_view){clnum_matrix_of(x.buffer, x.offset, x.length, 1, x.length), true, x.increment};
}

static cn_view matrix(clnum_matrix a) {
    return (cn_view){.matrix = a};
}

/* The arrays of a job, in the order of the routine's arguments. */
#define ON(...) .count = CN_COUNT(((cn_view[]){__VA_ARGS__})), .views = {__VA_ARGS__}

clnum_status clnum_copy(clnum_context *context, clnum_type type, clnum_vector x, clnum_vector y,
                        const clnum_events *events) {
    return run(context, &(cn_blas_job){CN_DO_COPY, type, ON(vector(x), vector(y))}, events);
}

clnum_status clnum_swap(clnum_context *context, clnum_type type, clnum_vector x, clnum_vector y,
                        const clnum_events *events) {
    return run(context, &(cn_blas_job){CN_DO_SWAP, type, ON(vector(x), vector(y))}, events);
}

clnum_status clnum_scal(clnum_context *context, clnum_type type, clnum_scalar alpha, clnum_vector x,
                        const clnum_events *events) {
    return run(context, &(cn_blas_job){CN_DO_SCAL, type, alpha, ON(vector(x))}, events);
}

clnum_status clnum_axpy(clnum_context *context, clnum_type type, clnum_scalar alpha, clnum_vector x,
                        clnum_vector y, const clnum_events *events) {
    return run(context, &(cn_blas_job){CN_DO_AXPY, type, alpha, ON(vector(x), vector(y))}, events);
}

clnum_status clnum_rot(clnum_context *context, clnum_type type, clnum_vector x, clnum_vector y, double c,
                       clnum_scalar s, const clnum_events *events) {
    return run(context, &(cn_blas_job){CN_DO_ROT, type, s, clnum_real(c), ON(vector(x), vector(y))}, events);
}

clnum_status clnum_rotm(clnum_context *context, clnum_type type, clnum_vector x, clnum_vector y,
                        const double parameters[5], const clnum_events *events) {
    CN_REQUIRE(parameters);
    return run(
        context,
        &(cn_blas_job){CN_DO_ROTM, type,
                       .rotm = {parameters[0], parameters[1], parameters[2], parameters[3], parameters[4]},
                       ON(vector(x), vector(y))},
        events);
}

clnum_status clnum_dot(clnum_context *context, clnum_type type, clnum_vector x, clnum_vector y,
                       clnum_array result, const clnum_events *events) {
    return run(context, &(cn_blas_job){CN_DO_DOT, type, ON(vector(x), vector(y)), result}, events);
}

clnum_status clnum_dotc(clnum_context *context, clnum_type type, clnum_vector x, clnum_vector y,
                        clnum_array result, const clnum_events *events) {
    return run(context, &(cn_blas_job){CN_DO_DOTC, type, ON(vector(x), vector(y)), result}, events);
}

clnum_status clnum_wide_dot(clnum_context *context, clnum_type type, clnum_vector x, clnum_vector y,
                            clnum_array result, const clnum_events *events) {
    return run(context, &(cn_blas_job){CN_DO_WIDE_DOT, type, ON(vector(x), vector(y)), result}, events);
}

clnum_status clnum_nrm2(clnum_context *context, clnum_type type, clnum_vector x, clnum_array result,
                        const clnum_events *events) {
    return run(context, &(cn_blas_job){CN_DO_NRM2, type, ON(vector(x)), result}, events);
}

clnum_status clnum_asum(clnum_context *context, clnum_type type, clnum_vector x, clnum_array result,
                        const clnum_events *events) {
    return run(context, &(cn_blas_job){CN_DO_ASUM, type, ON(vector(x)), result}, events);
}

clnum_status clnum_iamax(clnum_context *context, clnum_type type, clnum_vector x, clnum_array result,
                         const clnum_events *events) {
    return run(context, &(cn_blas_job){CN_DO_IAMAX, type, ON(vector(x)), result}, events);
}

clnum_status clnum_gemv(clnum_context *context, clnum_type type, clnum_scalar alpha, clnum_matrix a,
                        clnum_vector x, clnum_scalar beta, clnum_vector y, const clnum_events *events) {
    return run(context, &(cn_blas_job){CN_DO_GEMV, type, alpha, beta, ON(matrix(a), vector(x), vector(y))},
               events);
}

clnum_status clnum_trmv(clnum_context *context, clnum_type type, clnum_matrix a, clnum_vector x,
                        const clnum_events *events) {
    return run(context, &(cn_blas_job){CN_DO_TRMV, type, clnum_real(1), ON(matrix(a), vector(x))}, events);
}

clnum_status clnum_trsv(clnum_context *context, clnum_type type, clnum_matrix a, clnum_vector x,
                        const clnum_events *events) {
    return run(context, &(cn_blas_job){CN_DO_TRSV, type, clnum_real(1), ON(matrix(a), vector(x))}, events);
}

clnum_status clnum_ger(clnum_context *context, clnum_type type, clnum_scalar alpha, clnum_vector x,
                       clnum_vector y, clnum_matrix a, const clnum_events *events) {
    return run(context, &(cn_blas_job){CN_DO_GER, type, alpha, ON(vector(x), vector(y), matrix(a))}, events);
}

clnum_status clnum_gerc(clnum_context *context, clnum_type type, clnum_scalar alpha, clnum_vector x,
                        clnum_vector y, clnum_matrix a, const clnum_events *events) {
    return run(context, &(cn_blas_job){CN_DO_GERC, type, alpha, ON(vector(x), vector(y), matrix(a))}, events);
}

clnum_status clnum_syr(clnum_context *context, clnum_type type, clnum_scalar alpha, clnum_vector x,
                       clnum_matrix a, const clnum_events *events) {
    return run(context, &(cn_blas_job){CN_DO_SYR, type, alpha, ON(vector(x), matrix(a))}, events);
}

clnum_status clnum_syr2(clnum_context *context, clnum_type type, clnum_scalar alpha, clnum_vector x,
                        clnum_vector y, clnum_matrix a, const clnum_events *events) {
    return run(context, &(cn_blas_job){CN_DO_SYR2, type, alpha, ON(vector(x), vector(y), matrix(a))}, events);
}

clnum_status clnum_gemm(clnum_context *context, clnum_type type, clnum_scalar alpha, clnum_matrix a,
                        clnum_matrix b, clnum_scalar beta, clnum_matrix c, const clnum_events *events) {
    return run(context, &(cn_blas_job){CN_DO_GEMM, type, alpha, beta, ON(matrix(a), matrix(b), matrix(c))},
               events);
}

clnum_status clnum_syrk(clnum_context *context, clnum_type type, clnum_scalar alpha, clnum_matrix a,
                        clnum_scalar beta, clnum_matrix c, const clnum_events *events) {
    return run(context, &(cn_blas_job){CN_DO_SYRK, type, alpha, beta, ON(matrix(a), matrix(c))}, events);
}

clnum_status clnum_syr2k(clnum_context *context, clnum_type type, clnum_scalar alpha, clnum_matrix a,
                         clnum_matrix b, clnum_scalar beta, clnum_matrix c, const clnum_events *events) {
    return run(context, &(cn_blas_job){CN_DO_SYR2K, type, alpha, beta, ON(matrix(a), matrix(b), matrix(c))},
               events);
}

clnum_status clnum_trmm(clnum_context *context, clnum_type type, clnum_side side, clnum_scalar alpha,
                        clnum_matrix a, clnum_matrix b, const clnum_events *events) {
    return run(context, &(cn_blas_job){CN_DO_TRMM, type, alpha, .side = side, ON(matrix(a), matrix(b))},
               events);
}

clnum_status clnum_trsm(clnum_context *context, clnum_type type, clnum_side side, clnum_scalar alpha,
                        clnum_matrix a, clnum_matrix b, const clnum_events *events) {
    return run(context, &(cn_blas_job){CN_DO_TRSM, type, alpha, .side = side, ON(matrix(a), matrix(b))},
               events);
}

clnum_status clnum_copy_matrix(clnum_context *context, clnum_type type, clnum_scalar alpha, clnum_matrix a,
                               clnum_matrix b, const clnum_events *events) {
    return run(context, &(cn_blas_job){CN_DO_COPY_MATRIX, type, alpha, ON(matrix(a), matrix(b))}, events);
}
