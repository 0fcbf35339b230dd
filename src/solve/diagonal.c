/* Small launches that all solvers need, on a matrix's diagonal. */
#include "solve/solve.h"

/* The elements of a matrix that one group sets. */
static constexpr size_t SPAN = 4096;

void cn_pass_matrix(cn_step *step, cn_matrix matrix) {
    const gemm_strides strides = cn_as_factor(matrix).strides;
    cn_pass_place(step, matrix.at);
    cn_pass_constant(step, (cl_long[4]){strides.across, strides.along, strides.batch}, sizeof(cl_long4));
}

clnum_status cn_schedule_info(const cn_blas *blas, cn_matrix factor, int rule, cn_place info) {
    const size_t threads = cn_usual_threads(blas->target),
                 length = cn_min(cn_rows(&factor), cn_columns(&factor));
    /* Short diagonals share a group. */
    const size_t lanes = cn_min(threads, cn_power_above(cn_divide_up(cn_columns(&factor) + 1, 8)));
    cn_source source = cn_blas_source(blas, "find_bad_diagonal", threads);
    cn_include(&source, "solve/diagonal.cl");
    cn_step *step = nullptr;
    CN_TRY(cn_schedule_step(blas->schedule, source, cn_divide_up(cn_items(&factor), threads / lanes), threads,
                            &step));
    cn_pass_matrix(step, factor);
    cn_pass_place(step, info);
    cn_pass_size(step, cn_items(&factor));
    const cl_int job[] = {(cl_int)length, (cl_int)lanes, rule, (cl_int)(cn_columns(&factor) - length)};
    cn_pass_constant(step, job, sizeof job);
    return CLNUM_OK;
}

clnum_status cn_schedule_identity(const cn_blas *blas, double diagonal, cn_matrix a) {
    a = a.by_rows ? cn_transposed(a) : a;
    const size_t elements = cn_rows(&a) * cn_columns(&a) * cn_items(&a),
                 threads = cn_usual_threads(blas->target);
    if (elements == 0)
        return CLNUM_OK;
    cn_source source = cn_blas_source(blas, "identity", threads);
    cn_define(&source, "SPAN", SPAN);
    cn_include(&source, "solve/identity.cl");
    cn_step *step = nullptr;
    CN_TRY(cn_schedule_step(blas->schedule, source, cn_divide_up(elements, SPAN), threads, &step));
    cn_pass_matrix(step, a);
    cn_pass_constant(step, (cl_long[4]){(cl_long)cn_rows(&a), (cl_long)cn_columns(&a), (cl_long)elements},
                     sizeof(cl_long4));
    cn_pass_number(step, clnum_real(diagonal), blas->schedule->type);
    return CLNUM_OK;
}
