// cuBLAS, in its default full-precision mode.
#include "peers.h"

#include <algorithm>
#include <cublas_v2.h>
#include <dlfcn.h>
#include <string>
#include <vector>

namespace {

const char *version() {
    return VERSION_TEXT(CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH);
}

// A routine is found by name, and its arguments are all integers or pointers.
struct cublas_state {
    cublasHandle_t handle = nullptr;
    void *routine = nullptr;
    std::vector<intptr_t> arguments;
    alignas(cuDoubleComplex) cn_rounded alpha{}, beta{};
    float narrow_rotm[5]{};
};

cublasOperation_t operation_of(char letter) {
    return letter == 'n' ? CUBLAS_OP_N : letter == 't' ? CUBLAS_OP_T : CUBLAS_OP_C;
}

template <typename T, typename Single, typename Batched>
clnum_status multiply(const cn_entry *entry, Single single, Batched batched) {
    const cn_problem *problem = entry->problem;
    auto *handle = static_cast<cublas_state *>(entry->state)->handle;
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

clnum_status multiply_narrow(const cn_entry *entry) {
    const cn_problem *problem = entry->problem;
    const size_t m = problem->shape[0], n = problem->shape[1], k = problem->shape[2];
    const cudaDataType type = problem->type == CLNUM_F16 ? CUDA_R_16F : CUDA_R_16BF;
    const float one = 1, zero = 0;
    return peer_status(
        cublasGemmStridedBatchedEx(static_cast<cublas_state *>(entry->state)->handle,
                                   operation_of(problem->transposes[0]), operation_of(problem->transposes[1]),
                                   m, n, k, &one, entry->arrays[0], type, leading_dimension(problem, 0),
                                   m * k, entry->arrays[1], type, leading_dimension(problem, 1), k * n, &zero,
                                   entry->arrays[2], type, leading_dimension(problem, 2), m * n,
                                   problem->batch, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT),
        "gemmStridedBatchedEx");
}

std::string routine_name(const cn_problem *problem) {
    const bool complex_valued = cn_types[problem->type].complex_valued;
    const std::string letter(1, "SDCZ"[problem->type - CLNUM_F32]),
        lower(1, "sdcz"[problem->type - CLNUM_F32]), part(1, "SDSD"[problem->type - CLNUM_F32]);
    const std::string name = problem->routine->name;
    switch (problem->job.operation) {
    case CN_DO_IAMAX: return "cublasI" + lower + "amax_v2_64";
    case CN_DO_COPY_MATRIX: return "cublas" + letter + "geam_64";
    case CN_DO_NRM2:
    case CN_DO_ASUM: return "cublas" + part + (complex_valued ? lower : "") + name + "_v2_64";
    default:
        return "cublas" + letter + name + (complex_valued && (name == "dot" || name == "ger") ? "u" : "") +
               "_v2_64";
    }
}

bool serves(const cn_problem *problem) {
    return is_product(problem) ||
           (problem->operation == CN_BLAS_ROUTINE && !cn_types[problem->type].widened &&
            dlsym(RTLD_DEFAULT, routine_name(problem).c_str()));
}

void list_arguments(const cn_entry *entry, cublas_state *state) {
    const cn_problem *problem = entry->problem;
    const cn_blas_job &job = problem->job;
    auto &list = state->arguments;
    const auto add = [&list](const void *pointer) { list.push_back(reinterpret_cast<intptr_t>(pointer)); };
    const bool geam = job.operation == CN_DO_COPY_MATRIX;
    size_t size = 0, view = 0, factor = 0;
    for (const char *letter = geam ? "TTMNaLbLL" : problem->routine->arguments; *letter; letter++) {
        switch (*letter) {
        case 'S': list.push_back(CUBLAS_SIDE_LEFT); break;
        case 'U': list.push_back(CUBLAS_FILL_MODE_LOWER); break;
        case 'D': list.push_back(CUBLAS_DIAG_NON_UNIT); break;
        case 'T': list.push_back(operation_of(problem->transposes[factor++])); break;
        case 'W': list.push_back(cn_max(job.views[0].matrix.below, job.views[0].matrix.above)); break;
        case 'a': add(&state->alpha); break;
        case 'b': add(&state->beta); break;
        case 'P': add(entry->arrays[view++]); break;
        case 'V':
        case 'L':
            add(entry->arrays[view]);
            list.push_back(*letter == 'V' ? 1 : job.views[view].matrix.leading);
            view += view + 1 < job.count;
            break;
        default: list.push_back(problem->shape[size++]);
        }
    }
    if (job.operation == CN_DO_TRMM) // in place, it is given B again
        list.insert(list.end(), {list[list.size() - 2], list.back()});
    if (job.operation == CN_DO_ROTM)
        add(problem->type == CLNUM_F32 ? static_cast<const void *>(state->narrow_rotm) : job.rotm);
    add(entry->arrays[job.count]);
    list.resize(14);
}

clnum_status prepare(cn_entry *entry) {
    const cn_problem *problem = entry->problem;
    auto *state = new cublas_state;
    entry->state = state;
    PEER_TRY(cublasCreate, &state->handle);
    if (is_product(problem))
        return CLNUM_OK;
    state->routine = dlsym(RTLD_DEFAULT, routine_name(problem).c_str());
    state->alpha = cn_round_scalar(problem->job.alpha, problem->type);
    state->beta = cn_round_scalar(problem->job.beta, problem->type);
    std::copy(problem->job.rotm, problem->job.rotm + 5, state->narrow_rotm);
    list_arguments(entry, state);
    if (cn_job_has_result(&problem->job))
        PEER_TRY(cublasSetPointerMode, state->handle, CUBLAS_POINTER_MODE_DEVICE);
    return CLNUM_OK;
}

template <size_t... index> clnum_status call(const cublas_state *state, std::index_sequence<index...>) {
    using routine = cublasStatus_t(cublasHandle_t, decltype(index, intptr_t{})...);
    return peer_status(reinterpret_cast<routine *>(state->routine)(state->handle, state->arguments[index]...),
                       "cuBLAS");
}

clnum_status run(cn_entry *entry) {
    if (!is_product(entry->problem))
        return call(static_cast<cublas_state *>(entry->state), std::make_index_sequence<14>());
    switch (entry->problem->type) {
    case CLNUM_F16:
    case CLNUM_BF16: return multiply_narrow(entry);
    case CLNUM_F32: return multiply<float>(entry, cublasSgemm, cublasSgemmStridedBatched);
    case CLNUM_F64: return multiply<double>(entry, cublasDgemm, cublasDgemmStridedBatched);
    case CLNUM_CF32: return multiply<cuComplex>(entry, cublasCgemm, cublasCgemmStridedBatched);
    default: return multiply<cuDoubleComplex>(entry, cublasZgemm, cublasZgemmStridedBatched);
    }
}

void release(cn_entry *entry) {
    auto *state = static_cast<cublas_state *>(entry->state);
    if (state->handle)
        cublasDestroy(state->handle);
    delete state;
}

} // namespace

const cn_library cublas_library = {"cublas", &cuda_space, version, serves,
                                   prepare,  run,         release, CN_COUNTS_FROM_ONE};
