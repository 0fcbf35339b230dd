// cuBLAS, in its default full-precision mode.
#include "peers.h"

#include <cublas_v2.h>

namespace {

const char *version() {
    return VERSION_TEXT(CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH);
}

clnum_status prepare(cn_entry *entry) {
    cublasHandle_t handle = nullptr;
    PEER_TRY(cublasCreate, &handle);
    entry->state = handle;
    return CLNUM_OK;
}

cublasOperation_t operation_of(char letter) {
    return letter == 'n' ? CUBLAS_OP_N : letter == 't' ? CUBLAS_OP_T : CUBLAS_OP_C;
}

template <typename T, typename Single, typename Batched>
clnum_status multiply(const cn_entry *entry, Single single, Batched batched) {
    const cn_problem *problem = entry->problem;
    auto *handle = static_cast<cublasHandle_t>(entry->state);
    const auto op_a = operation_of(problem->transposes[0]), op_b = operation_of(problem->transposes[1]);
    const size_t m = problem->shape[0], n = problem->shape[1], k = problem->shape[2];
    const size_t lda = leading_dimension(problem, 0), ldb = leading_dimension(problem, 1),
                 ldc = leading_dimension(problem, 2);
    T *a = static_cast<T *>(entry->arrays[0]), *b = static_cast<T *>(entry->arrays[1]),
      *c = static_cast<T *>(entry->arrays[2]);
    const T one{1}, zero{};
    if (problem->batch == 1)
        return peer_status(single(handle, op_a, op_b, m, n, k, &one, a, lda, b, ldb, &zero, c, ldc), "gemm");
    return peer_status(batched(handle, op_a, op_b, m, n, k, &one, a, lda, m * k, b, ldb, k * n, &zero, c, ldc,
                               m * n, problem->batch),
                       "gemmStridedBatched");
}

clnum_status run(cn_entry *entry) {
    switch (entry->problem->type) {
    case CLNUM_F32: return multiply<float>(entry, cublasSgemm, cublasSgemmStridedBatched);
    case CLNUM_F64: return multiply<double>(entry, cublasDgemm, cublasDgemmStridedBatched);
    case CLNUM_CF32: return multiply<cuComplex>(entry, cublasCgemm, cublasCgemmStridedBatched);
    default: return multiply<cuDoubleComplex>(entry, cublasZgemm, cublasZgemmStridedBatched);
    }
}

void release(cn_entry *entry) {
    if (entry->state)
        cublasDestroy(static_cast<cublasHandle_t>(entry->state));
}

} // namespace

const cn_library cublas_library = {"cublas", &cuda_space, version, is_product, prepare, run, release, false};
