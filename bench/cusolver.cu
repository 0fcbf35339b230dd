// cuSOLVER. For batches of LU and QR it has nothing, and cuBLAS's routines stand in.
#include "peers.h"

#include <cublas_v2.h>
#include <cusolverDn.h>
#include <functional>
#include <vector>

namespace {

const char *version() {
    return VERSION_TEXT(CUSOLVER_VER_MAJOR, CUSOLVER_VER_MINOR, CUSOLVER_VER_PATCH);
}

bool serves(const cn_problem *problem) {
    const clnum_solver routine = problem->solve.routine;
    const bool is_square = problem->shape[0] == problem->solve.n;
    return problem->operation == CN_SOLVE && problem->arrays[0].count &&
           (routine == CLNUM_POTRF || routine == CLNUM_GEQRF || routine == CLNUM_SYEVD ||
            (routine == CLNUM_GETRF && (is_square || problem->batch == 1)));
}

struct cusolver_state {
    cusolverDnHandle_t solver = nullptr;
    cublasHandle_t blas = nullptr;
    std::vector<void *> allocations;
    std::vector<char> host_work;
    std::function<long()> call;

    template <typename T> T *allocate(size_t count) {
        void *memory = nullptr;
        cudaMalloc(&memory, count * sizeof(T));
        allocations.push_back(memory);
        return static_cast<T *>(memory);
    }

    // Of the items of one of the entry's arrays.
    template <typename T> T **addresses(const cn_entry *entry, size_t array) {
        std::vector<T *> all(entry->problem->batch);
        for (size_t i = 0; i < all.size(); i++)
            all[i] = static_cast<T *>(entry->arrays[array]) +
                     i * (entry->problem->arrays[array].count / all.size());
        T **copy = allocate<T *>(all.size());
        cudaMemcpy(copy, all.data(), all.size() * sizeof(T *), cudaMemcpyHostToDevice);
        return copy;
    }
};

cublasFillMode_t fill_of(const cn_problem *problem) {
    return problem->solve.triangle == CLNUM_UPPER ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
}

int *info_of(const cn_entry *entry) {
    return static_cast<int *>(entry->arrays[entry->problem->array_count - 1]);
}

template <typename T>
void prepare_batch(const cn_entry *entry, cusolver_state *own, auto potrf, auto getrf, auto geqrf) {
    const cn_problem *problem = entry->problem;
    const int m = problem->shape[0], n = problem->solve.n, batch = problem->batch;
    T **a = own->addresses<T>(entry, 0),
      **tau = problem->solve.routine == CLNUM_GEQRF ? own->addresses<T>(entry, 1) : nullptr;
    own->call = [=]() -> long {
        if (problem->solve.routine == CLNUM_POTRF)
            return potrf(own->solver, fill_of(problem), n, a, n, info_of(entry), batch);
        if (problem->solve.routine == CLNUM_GETRF)
            return getrf(own->blas, n, a, n, static_cast<int *>(entry->arrays[1]), info_of(entry), batch);
        int bad_argument = 0;
        cudaMemsetAsync(info_of(entry), 0, batch * sizeof(int));
        return geqrf(own->blas, m, n, a, m, tau, &bad_argument, batch);
    };
}

// Unlike the generic routine, the typed one gives LAPACK's pivots of 32 bits.
template <typename T>
clnum_status prepare_lu(const cn_entry *entry, cusolver_state *own, auto measure, auto getrf) {
    const int m = entry->problem->shape[0], n = entry->problem->solve.n;
    T *a = static_cast<T *>(entry->arrays[0]);
    int count = 0;
    PEER_TRY(measure, own->solver, m, n, a, m, &count);
    T *work = own->allocate<T>(count);
    own->call = [=] {
        return getrf(own->solver, m, n, a, m, work, static_cast<int *>(entry->arrays[1]), info_of(entry));
    };
    return CLNUM_OK;
}

// `measure` and `routine` share their first arguments, and the routine's last are its workspaces and `info`.
clnum_status prepare_generic(const cn_entry *entry, cusolver_state *own, auto measure, auto routine,
                             auto... first) {
    size_t bytes = 0, host_bytes = 0;
    PEER_TRY(measure, own->solver, nullptr, first..., &bytes, &host_bytes);
    void *work = own->allocate<char>(bytes);
    own->host_work.resize(host_bytes);
    own->call = [=] {
        return routine(own->solver, nullptr, first..., work, bytes, own->host_work.data(), host_bytes,
                       info_of(entry));
    };
    return CLNUM_OK;
}

clnum_status prepare_untyped(const cn_entry *entry, cusolver_state *own) {
    const cn_problem *problem = entry->problem;
    const cudaDataType types[] = {CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F},
                       type = types[problem->type - CLNUM_F32],
                       part = types[cn_types[problem->type].part - CLNUM_F32];
    const int64_t m = problem->shape[0], n = problem->solve.n, batch = problem->batch;
    const auto job = problem->solve.values_only ? CUSOLVER_EIG_MODE_NOVECTOR : CUSOLVER_EIG_MODE_VECTOR;
    void *a = entry->arrays[0], *second = entry->arrays[1];
    if (problem->solve.routine == CLNUM_POTRF)
        return prepare_generic(entry, own, cusolverDnXpotrf_bufferSize, cusolverDnXpotrf, fill_of(problem), n,
                               type, a, n, type);
    if (problem->solve.routine == CLNUM_GEQRF)
        return prepare_generic(entry, own, cusolverDnXgeqrf_bufferSize, cusolverDnXgeqrf, m, n, type, a, m,
                               type, second, type);
    if (batch == 1)
        return prepare_generic(entry, own, cusolverDnXsyevd_bufferSize, cusolverDnXsyevd, job,
                               fill_of(problem), n, type, a, n, part, second, type);
    return prepare_generic(
        entry, own, [=](auto... all) { return cusolverDnXsyevBatched_bufferSize(all..., batch); },
        [=](auto... all) { return cusolverDnXsyevBatched(all..., batch); }, job, fill_of(problem), n, type, a,
        n, part, second, type);
}

#define PREPARE_TYPED(T, letter)                                                                             \
    if (entry->problem->batch == 1)                                                                          \
        return prepare_lu<T>(entry, own, cusolverDn##letter##getrf_bufferSize, cusolverDn##letter##getrf);   \
    prepare_batch<T>(entry, own, cusolverDn##letter##potrfBatched, cublas##letter##getrfBatched,             \
                     cublas##letter##geqrfBatched);                                                          \
    return CLNUM_OK

clnum_status prepare(cn_entry *entry) {
    auto *own = new cusolver_state;
    entry->state = own;
    PEER_TRY(cusolverDnCreate, &own->solver);
    PEER_TRY(cublasCreate, &own->blas);
    const clnum_solver routine = entry->problem->solve.routine;
    if (routine == CLNUM_SYEVD || (routine != CLNUM_GETRF && entry->problem->batch == 1))
        return prepare_untyped(entry, own);
    switch (entry->problem->type) {
    case CLNUM_F32: PREPARE_TYPED(float, S);
    case CLNUM_F64: PREPARE_TYPED(double, D);
    case CLNUM_CF32: PREPARE_TYPED(cuComplex, C);
    default: PREPARE_TYPED(cuDoubleComplex, Z);
    }
}

clnum_status run(cn_entry *entry) {
    return peer_status(static_cast<cusolver_state *>(entry->state)->call(), "cuSOLVER");
}

void release(cn_entry *entry) {
    auto *own = static_cast<cusolver_state *>(entry->state);
    for (void *memory : own->allocations)
        cudaFree(memory);
    if (own->solver)
        cusolverDnDestroy(own->solver);
    if (own->blas)
        cublasDestroy(own->blas);
    delete own;
}

} // namespace

const cn_library cusolver_library = {"cusolver", &cuda_space, version, serves,
                                     prepare,    run,         release, CN_COMPUTES};
