/* The one-call routines: what each asks of its arrays. */
#include "blas/parts.h"

static clnum_status check_size(const char *what, size_t size, const char *other, size_t expected) {
    return size == expected ? CLNUM_OK
                            : CN_BAD_ARGUMENT("%s is %zu, but %s is %zu", what, size, other, expected);
}

/* Refuses a matrix whose structure is not from `first` to `last`. */
static clnum_status check_structure(const char *name, const cn_matrix *matrix, clnum_structure first,
                                    clnum_structure last) {
    if (matrix->structure >= first && matrix->structure <= last)
        return CLNUM_OK;
    return CN_BAD_ARGUMENT("%s: the matrix is %s, but must be %s%s%s", name,
                           cn_structure_name(matrix->structure), cn_structure_name(first),
                           first < last ? " or " : "", first < last ? cn_structure_name(last) : "");
}

static clnum_status check_full(const char *name, const cn_matrix *matrix) {
    return matrix->storage == CLNUM_FULL
               ? CLNUM_OK
               : CN_BAD_ARGUMENT("%s: this matrix cannot be banded or packed", name);
}

static clnum_status plan_rotation(const cn_blas_call *call) {
    const cn_blas_job *job = call->job;
    if (job->operation == CN_DO_ROT) {
        const clnum_scalar c = job->beta, s = job->alpha;
        return cn_schedule_rot(&call->blas, (clnum_scalar[]){c, s, {-s.real, s.imaginary}, c}, call->x,
                               call->y);
    }
    /* The flag says which entries are implied. Only it can name the identity: any other is multiplied out, as
     * by the reference. */
    const double flag = job->rotm[0], *h = job->rotm + 1;
    if (flag == -2)
        return CLNUM_OK;
    const bool has_diagonal = flag != 0, has_others = flag <= 0;
    const clnum_scalar factors[] = {{has_diagonal ? h[0] : 1, 0},
                                    {has_others ? h[2] : 1, 0},
                                    {has_others ? h[1] : -1, 0},
                                    {has_diagonal ? h[3] : 1, 0}};
    return cn_schedule_rot(&call->blas, factors, call->x, call->y);
}

clnum_status cn_plan_elementwise(const cn_blas_call *call) {
    const cn_blas *blas = &call->blas;
    if (call->job->operation == CN_DO_SCAL) {
        cn_coefficient alpha = call->alpha;
        alpha.value = call->job->alpha; /* here a zero is multiplied, so its sign counts */
        return cn_schedule_scal(blas, alpha, call->x);
    }
    CN_TRY(check_size("y: the length", call->y.length, "that of x", call->x.length));
    if (call->x.stride == call->y.stride) {
        blas->schedule->operands[CN_Y].aliasing = CN_MAY_ALIAS;
        blas->schedule->operands[CN_Y].alias = CN_X;
    }
    switch (call->job->operation) {
    case CN_DO_COPY: return cn_schedule_copy(blas, call->x, call->y);
    case CN_DO_SWAP:
        return cn_schedule_elementwise(blas, VECTOR_SWAP, call->alpha, nullptr, call->x, call->y);
    case CN_DO_AXPY: return cn_schedule_axpy(blas, call->alpha, call->x, call->y);
    default: return plan_rotation(call);
    }
}

clnum_status cn_plan_sum(const cn_blas_call *call) {
    const cn_blas_job *job = call->job;
    if (job->count == 2)
        CN_TRY(check_size("y: the length", call->y.length, "that of x", call->x.length));
    if (job->operation == CN_DO_WIDE_DOT)
        CN_TRY(job->type == CLNUM_F32 ? cn_target_check_type(call->blas.target, CLNUM_F64)
                                      : CN_BAD_ARGUMENT("type: a wide dot takes f32"));
    cn_schedule_typed_operand(call->blas.schedule, CN_RESULT, "result", CN_WRITE, cn_job_result_type(job));
    return cn_schedule_sum(&call->blas, job->operation, call->x, call->y, (cn_place){CN_RESULT, 0});
}

clnum_status cn_plan_gemv(const cn_blas_call *call) {
    CN_TRY(check_size("x: the length", call->x.length, "the number of columns of a", cn_columns(&call->a)));
    CN_TRY(check_size("y: the length", call->y.length, "the number of rows of a", cn_rows(&call->a)));
    return cn_schedule_gemv(&call->blas, call->alpha, call->a, call->x, call->beta, call->y);
}

static clnum_status check_triangle(const cn_matrix *a, const char *what, size_t size) {
    CN_TRY(check_structure("a", a, CLNUM_TRIANGULAR, CLNUM_UNIT_TRIANGULAR));
    return check_size(what, size, "the order of a", cn_rows(a));
}

clnum_status cn_plan_triangular_vector(const cn_blas_call *call) {
    CN_TRY(check_triangle(&call->a, "x: the length", call->x.length));
    return (cn_job_solves(call->job) ? cn_schedule_trsv : cn_schedule_trmv)(&call->blas, call->a, call->x);
}

clnum_status cn_plan_rank_update(const cn_blas_call *call) {
    const cn_blas_operation operation = call->job->operation;
    const bool general = operation == CN_DO_GER || operation == CN_DO_GERC;
    CN_TRY(check_structure("a", &call->a, general ? CLNUM_GENERAL : CLNUM_SYMMETRIC,
                           general ? CLNUM_GENERAL : CLNUM_HERMITIAN));
    CN_TRY(check_size("x: the length", call->x.length, "the number of rows of a", cn_rows(&call->a)));
    if (operation == CN_DO_SYR)
        return cn_schedule_syr(&call->blas, call->alpha, call->x, call->a);
    CN_TRY(check_size("y: the length", call->y.length, "the number of columns of a", cn_columns(&call->a)));
    return general
               ? cn_schedule_ger(&call->blas, call->alpha, call->x, call->y, operation == CN_DO_GERC, call->a)
               : cn_schedule_syr2(&call->blas, call->alpha, call->x, call->y, call->a);
}

static clnum_status check_output(const cn_blas_call *call, clnum_structure first, size_t columns,
                                 const char *their_name) {
    CN_TRY(check_structure("c", &call->c, first, first ? CLNUM_HERMITIAN : CLNUM_TRIANGULAR));
    CN_TRY(check_full("c", &call->c));
    CN_TRY(check_size("c: the number of rows", cn_rows(&call->c), "that of a", cn_rows(&call->a)));
    return check_size("c: the number of columns", cn_columns(&call->c), their_name, columns);
}

clnum_status cn_plan_product(const cn_blas_call *call) {
    CN_TRY(check_output(call, CLNUM_GENERAL, cn_columns(&call->b), "that of b"));
    CN_TRY(check_size("b: the number of rows", cn_rows(&call->b), "the number of columns of a",
                      cn_columns(&call->a)));
    if (cn_types[call->job->type].widened && !(cn_is_plain(&call->a) && cn_is_plain(&call->b)))
        return CN_BAD_ARGUMENT("%s: a factor of type %s must be general, and in full storage",
                               cn_is_plain(&call->a) ? "b" : "a", cn_types[call->job->type].name);
    return cn_schedule_gemm(&call->blas, call->alpha, call->a, call->b, call->beta, call->c);
}

static clnum_status check_b_like_a(const cn_blas_call *call) {
    CN_TRY(check_size("b: the number of rows", cn_rows(&call->b), "that of a", cn_rows(&call->a)));
    return check_size("b: the number of columns", cn_columns(&call->b), "that of a", cn_columns(&call->a));
}

clnum_status cn_plan_rank_k_update(const cn_blas_call *call) {
    CN_TRY(check_output(call, CLNUM_SYMMETRIC, cn_rows(&call->a), "the number of rows of a"));
    if (!cn_is_plain(&call->a) || !cn_is_plain(&call->b))
        return CN_BAD_ARGUMENT("%s: the matrix must be general and in full storage",
                               cn_is_plain(&call->a) ? "b" : "a");
    if (call->job->operation == CN_DO_SYRK)
        return cn_schedule_syrk(&call->blas, call->alpha, call->a, call->beta, call->c);
    CN_TRY(check_b_like_a(call));
    return cn_schedule_syr2k(&call->blas, call->alpha, call->a, call->b, call->beta, call->c);
}

clnum_status cn_plan_triangular(const cn_blas_call *call) {
    const clnum_side side = call->job->side;
    CN_TRY(check_full("a", &call->a));
    CN_TRY(check_full("b", &call->b));
    CN_TRY(check_structure("b", &call->b, CLNUM_GENERAL, CLNUM_GENERAL));
    CN_TRY(side == CLNUM_RIGHT ? check_triangle(&call->a, "b: the number of columns", cn_columns(&call->b))
                               : check_triangle(&call->a, "b: the number of rows", cn_rows(&call->b)));
    return (cn_job_solves(call->job) ? cn_schedule_trsm : cn_schedule_trmm)(&call->blas, side, call->alpha,
                                                                            call->a, call->b);
}

clnum_status cn_plan_matrix_copy(const cn_blas_call *call) {
    CN_TRY(check_structure("b", &call->b, CLNUM_GENERAL, CLNUM_GENERAL));
    CN_TRY(check_full("b", &call->b));
    CN_TRY(check_b_like_a(call));
    return cn_schedule_copy_matrix(&call->blas, call->alpha, call->a, 0, 0, call->b);
}
