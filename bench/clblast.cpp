// CLBlast.
#include "peers.h"

#include <clblast.h>
#include <complex>
#include <cstdlib>
#include <type_traits>

namespace {

const char *version() {
#ifdef CLBLAST_VERSION_MAJOR
    return VERSION_TEXT(CLBLAST_VERSION_MAJOR, CLBLAST_VERSION_MINOR, CLBLAST_VERSION_PATCH);
#else
    return "before 1.6";
#endif
}

/* It has no rotations, and solves only full triangles. */
bool serves(const cn_problem *problem) {
    const cn_blas_operation operation = problem->job.operation;
    if (cn_types[problem->type].widened != CLNUM_DEFAULT_TYPE)
        return false;
    return is_product(problem) ||
           (problem->operation == CN_BLAS_ROUTINE && operation != CN_DO_ROT && operation != CN_DO_ROTM &&
            operation != CN_DO_WIDE_DOT &&
            (operation != CN_DO_TRSV || problem->job.views[0].matrix.storage == CLNUM_FULL));
}

clnum_status prepare(cn_entry *entry) {
    return create_state(entry, sizeof(bool));
}

clblast::Transpose operation_of(char letter) {
    return letter == 'n'   ? clblast::Transpose::kNo
           : letter == 't' ? clblast::Transpose::kYes
                           : clblast::Transpose::kConjugate;
}

template <typename T> clblast::StatusCode multiply(const cn_entry *entry) {
    const cn_problem *problem = entry->problem;
    cl_command_queue queue = clnum_context_queue(entry->context);
    const auto op_a = operation_of(problem->transposes[0]), op_b = operation_of(problem->transposes[1]);
    const size_t m = problem->shape[0], n = problem->shape[1], k = problem->shape[2];
    const size_t lda = leading_dimension(problem, 0), ldb = leading_dimension(problem, 1),
                 ldc = leading_dimension(problem, 2);
    cl_mem a = static_cast<cl_mem>(entry->arrays[0]), b = static_cast<cl_mem>(entry->arrays[1]),
           c = static_cast<cl_mem>(entry->arrays[2]);
    if (problem->batch == 1)
        return clblast::Gemm<T>(clblast::Layout::kColMajor, op_a, op_b, m, n, k, T(1), a, 0, lda, b, 0, ldb,
                                T(0), c, 0, ldc, &queue);
    return clblast::GemmStridedBatched<T>(clblast::Layout::kColMajor, op_a, op_b, m, n, k, T(1), a, 0, lda,
                                          m * k, b, 0, ldb, k * n, T(0), c, 0, ldc, m * n, problem->batch,
                                          &queue);
}

/* A routine's arguments, as src/problem/routines.c lays them out: lower triangles, on the left. */
struct call {
    cl_mem a, b, c;
    size_t m, n, lda, ldb, ldc, width;
    clblast::Transpose op;
    clnum_storage storage;
    clnum_structure structure;
    cl_command_queue *queue;
};

constexpr auto columns = clblast::Layout::kColMajor;
constexpr auto lower = clblast::Triangle::kLower;
constexpr auto left = clblast::Side::kLeft;
constexpr auto full_diagonal = clblast::Diagonal::kNonUnit;

/* CLBlast has one of each pair of routines for real types, and the other for complex ones. */
template <typename T> using real_of = decltype(std::abs(T()));
#define EITHER(if_real, if_complex, Scalar, ...)                                                             \
    do {                                                                                                     \
        if constexpr (std::is_floating_point_v<T>)                                                           \
            return clblast::if_real<T>(__VA_ARGS__, x.queue);                                                \
        else                                                                                                 \
            return clblast::if_complex<Scalar>(__VA_ARGS__, x.queue);                                        \
    } while (0)

template <typename T> clblast::StatusCode on_vectors(cn_blas_operation operation, const call &x) {
    switch (operation) {
    case CN_DO_COPY: return clblast::Copy<T>(x.m, x.a, 0, 1, x.b, 0, 1, x.queue);
    case CN_DO_SWAP: return clblast::Swap<T>(x.m, x.a, 0, 1, x.b, 0, 1, x.queue);
    case CN_DO_SCAL: return clblast::Scal<T>(x.m, T(1), x.a, 0, 1, x.queue);
    case CN_DO_AXPY: return clblast::Axpy<T>(x.m, T(1), x.a, 0, 1, x.b, 0, 1, x.queue);
    case CN_DO_DOTC:
        if constexpr (!std::is_floating_point_v<T>)
            return clblast::Dotc<T>(x.m, x.c, 0, x.a, 0, 1, x.b, 0, 1, x.queue);
        [[fallthrough]];
    case CN_DO_DOT: EITHER(Dot, Dotu, T, x.m, x.c, 0, x.a, 0, 1, x.b, 0, 1);
    case CN_DO_NRM2: return clblast::Nrm2<T>(x.m, x.b, 0, x.a, 0, 1, x.queue);
    case CN_DO_ASUM: return clblast::Asum<T>(x.m, x.b, 0, x.a, 0, 1, x.queue);
    default: return clblast::Amax<T>(x.m, x.b, 0, x.a, 0, 1, x.queue);
    }
}

template <typename T> clblast::StatusCode times_vector(const call &x) {
    const T one(1), zero(0);
    if (x.structure == CLNUM_GENERAL)
        return x.storage == CLNUM_FULL ? clblast::Gemv<T>(columns, x.op, x.m, x.n, one, x.a, 0, x.lda, x.b, 0,
                                                          1, zero, x.c, 0, 1, x.queue)
                                       : clblast::Gbmv<T>(columns, x.op, x.m, x.n, x.width, x.width, one, x.a,
                                                          0, x.lda, x.b, 0, 1, zero, x.c, 0, 1, x.queue);
    if (x.storage == CLNUM_FULL)
        EITHER(Symv, Hemv, T, columns, lower, x.m, one, x.a, 0, x.lda, x.b, 0, 1, zero, x.c, 0, 1);
    if (x.storage == CLNUM_PACKED)
        EITHER(Spmv, Hpmv, T, columns, lower, x.m, one, x.a, 0, x.b, 0, 1, zero, x.c, 0, 1);
    EITHER(Sbmv, Hbmv, T, columns, lower, x.m, x.width, one, x.a, 0, x.lda, x.b, 0, 1, zero, x.c, 0, 1);
}

template <typename T> clblast::StatusCode on_matrix(cn_blas_operation operation, const call &x) {
    const T one(1);
    switch (operation) {
    case CN_DO_GEMV: return times_vector<T>(x);
    case CN_DO_TRMV:
        if (x.storage == CLNUM_PACKED)
            return clblast::Tpmv<T>(columns, lower, x.op, full_diagonal, x.m, x.a, 0, x.b, 0, 1, x.queue);
        return x.storage == CLNUM_FULL ? clblast::Trmv<T>(columns, lower, x.op, full_diagonal, x.m, x.a, 0,
                                                          x.lda, x.b, 0, 1, x.queue)
                                       : clblast::Tbmv<T>(columns, lower, x.op, full_diagonal, x.m, x.width,
                                                          x.a, 0, x.lda, x.b, 0, 1, x.queue);
    case CN_DO_TRSV:
        return clblast::Trsv<T>(columns, lower, x.op, full_diagonal, x.m, x.a, 0, x.lda, x.b, 0, 1, x.queue);
    case CN_DO_GERC:
        if constexpr (!std::is_floating_point_v<T>)
            return clblast::Gerc<T>(columns, x.m, x.n, one, x.a, 0, 1, x.b, 0, 1, x.c, 0, x.ldc, x.queue);
        [[fallthrough]];
    case CN_DO_GER: EITHER(Ger, Geru, T, columns, x.m, x.n, one, x.a, 0, 1, x.b, 0, 1, x.c, 0, x.ldc);
    case CN_DO_SYR:
        if (x.storage == CLNUM_PACKED)
            EITHER(Spr, Hpr, real_of<T>, columns, lower, x.m, 1, x.a, 0, 1, x.b, 0);
        EITHER(Syr, Her, real_of<T>, columns, lower, x.m, 1, x.a, 0, 1, x.b, 0, x.ldb);
    default:
        if (x.storage == CLNUM_PACKED)
            EITHER(Spr2, Hpr2, T, columns, lower, x.m, one, x.a, 0, 1, x.b, 0, 1, x.c, 0);
        EITHER(Syr2, Her2, T, columns, lower, x.m, one, x.a, 0, 1, x.b, 0, 1, x.c, 0, x.ldc);
    }
}

template <typename T> clblast::StatusCode on_matrices(cn_blas_operation operation, const call &x) {
    const T one(1), zero(0);
    if constexpr (!std::is_floating_point_v<T>)
        if (x.structure == CLNUM_HERMITIAN)
            return operation == CN_DO_GEMM
                       ? clblast::Hemm<T>(columns, left, lower, x.m, x.n, one, x.a, 0, x.lda, x.b, 0, x.ldb,
                                          zero, x.c, 0, x.ldc, x.queue)
                   : operation == CN_DO_SYRK
                       ? clblast::Herk<real_of<T>>(columns, lower, x.op, x.m, x.n, 1, x.a, 0, x.lda, 0, x.b,
                                                   0, x.ldb, x.queue)
                       : clblast::Her2k<T, real_of<T>>(columns, lower, x.op, x.m, x.n, one, x.a, 0, x.lda,
                                                       x.b, 0, x.ldb, 0, x.c, 0, x.ldc, x.queue);
    const bool swapped = x.op != clblast::Transpose::kNo;
    switch (operation) {
    case CN_DO_GEMM:
        return clblast::Symm<T>(columns, left, lower, x.m, x.n, one, x.a, 0, x.lda, x.b, 0, x.ldb, zero, x.c,
                                0, x.ldc, x.queue);
    case CN_DO_SYRK:
        return clblast::Syrk<T>(columns, lower, x.op, x.m, x.n, one, x.a, 0, x.lda, zero, x.b, 0, x.ldb,
                                x.queue);
    case CN_DO_SYR2K:
        return clblast::Syr2k<T>(columns, lower, x.op, x.m, x.n, one, x.a, 0, x.lda, x.b, 0, x.ldb, zero, x.c,
                                 0, x.ldc, x.queue);
    case CN_DO_TRMM:
        return clblast::Trmm<T>(columns, left, lower, x.op, full_diagonal, x.m, x.n, one, x.a, 0, x.lda, x.b,
                                0, x.ldb, x.queue);
    case CN_DO_TRSM:
        return clblast::Trsm<T>(columns, left, lower, x.op, full_diagonal, x.m, x.n, one, x.a, 0, x.lda, x.b,
                                0, x.ldb, x.queue);
    default:
        return clblast::Omatcopy<T>(columns, x.op, swapped ? x.n : x.m, swapped ? x.m : x.n, one, x.a, 0,
                                    x.lda, x.b, 0, x.ldb, x.queue);
    }
}

template <typename T> clblast::StatusCode run_as(const cn_entry *entry) {
    const cn_problem *problem = entry->problem;
    if (is_product(problem))
        return multiply<T>(entry);
    const cn_blas_operation operation = problem->job.operation;
    const cn_view *views = problem->job.views;
    const clnum_matrix &special =
        views[operation >= CN_DO_GER && operation <= CN_DO_SYR2 ? problem->job.count - 1 : 0].matrix;
    cl_command_queue queue = clnum_context_queue(entry->context);
    const call x = {static_cast<cl_mem>(entry->arrays[0]),
                    static_cast<cl_mem>(entry->arrays[1]),
                    static_cast<cl_mem>(entry->arrays[2]),
                    problem->shape[0],
                    problem->shape[1],
                    views[0].matrix.leading,
                    views[1].matrix.leading,
                    views[2].matrix.leading,
                    cn_max(special.below, special.above),
                    operation_of(problem->transposes[0]),
                    special.storage,
                    problem->routine->structure,
                    &queue};
    return (operation < CN_DO_GEMV    ? on_vectors<T>
            : operation <= CN_DO_SYR2 ? on_matrix<T>
                                      : on_matrices<T>)(operation, x);
}

clnum_status run(cn_entry *entry) {
    static constexpr decltype(&run_as<float>) routines[] = {
        run_as<float>, run_as<double>, run_as<std::complex<float>>, run_as<std::complex<double>>};
    /* Its index fills only half of the result, and it reads y though beta is 0. Only the first run is judged.
     */
    bool &has_run = *static_cast<bool *>(entry->state);
    const cn_problem *problem = entry->problem;
    const cn_data &output = problem->arrays[problem->output];
    if (!has_run && output.pattern.seed == 0 && output.count)
        PEER_TRY(clEnqueueFillBuffer, clnum_context_queue(entry->context),
                 static_cast<cl_mem>(entry->arrays[problem->output]), "", 1, 0,
                 output.count * cn_types[output.type].bytes, 0, nullptr, nullptr);
    has_run = true;
    return peer_status(static_cast<long>(routines[entry->problem->type - CLNUM_F32](entry)), "CLBlast");
}

void release(cn_entry *entry) {
    free(entry->state);
}

} // namespace

const cn_library clblast_library = {"clblast", &cn_opencl_space, version,    serves, prepare,
                                    run,       release,          CN_COMPUTES};
