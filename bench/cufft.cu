// cuFFT. A convolution is a forward transform, a multiplying kernel and an inverse transform.
#include "peers.h"

#include <cstdlib>
#include <cufftXt.h>

namespace {

struct cufft_state {
    cufftHandle plans[2];
    size_t plan_count;
    void *spectrum;
};

const char *version() {
    return VERSION_TEXT(CUFFT_VER_MAJOR, CUFFT_VER_MINOR, CUFFT_VER_PATCH);
}

bool serves(const cn_problem *problem) {
    return problem->operation <= CN_CONVOLUTION && problem->rank <= 3 && problem->kind < CLNUM_DCT1;
}

cudaDataType cuda_type(clnum_type type) {
    static const cudaDataType types[] = {CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F};
    return types[type - CLNUM_F32];
}

clnum_status add_plan(const cn_problem *problem, cufft_state *state, clnum_type input, clnum_type output) {
    long long lengths[3];
    for (size_t i = 0; i < problem->rank; i++)
        lengths[i] = static_cast<long long>(problem->shape[i]);
    PEER_TRY(cufftCreate, &state->plans[state->plan_count]);
    size_t work;
    PEER_TRY(cufftXtMakePlanMany, state->plans[state->plan_count++], static_cast<int>(problem->rank), lengths,
             nullptr, 1, 0, cuda_type(input), nullptr, 1, 0, cuda_type(output),
             static_cast<long long>(problem->batch), &work, cuda_type(cn_complex_of(input)));
    return CLNUM_OK;
}

clnum_status prepare(cn_entry *entry) {
    const cn_problem *problem = entry->problem;
    CN_TRY(create_state(entry, sizeof(cufft_state)));
    auto *state = static_cast<cufft_state *>(entry->state);
    if (problem->operation == CN_FFT)
        return add_plan(problem, state, problem->arrays[0].type, problem->arrays[1].type);
    const cn_data &filter = problem->arrays[2];
    PEER_TRY(cudaMalloc, &state->spectrum, filter.count * problem->batch * cn_types[filter.type].bytes);
    CN_TRY(add_plan(problem, state, problem->arrays[0].type, filter.type));
    return add_plan(problem, state, filter.type, problem->arrays[1].type);
}

// Each thread applies one factor to several items, which keeps enough loads in flight to run at memory speed.
constexpr unsigned items_of_a_thread = 4;

template <typename Complex, typename Real>
__global__ void multiply(Complex *spectrum, const Complex *filter, unsigned length, size_t batch,
                         Real scale) {
    const size_t thread = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
    const size_t first = thread / length * items_of_a_thread, k = thread % length;
    const Complex factor = {filter[k].x * scale, filter[k].y * scale};
    Complex values[items_of_a_thread];
    for (unsigned i = 0; i < items_of_a_thread; i++)
        if (first + i < batch)
            values[i] = spectrum[(first + i) * length + k];
    for (unsigned i = 0; i < items_of_a_thread; i++)
        if (first + i < batch)
            spectrum[(first + i) * length + k] = {values[i].x * factor.x - values[i].y * factor.y,
                                                  values[i].x * factor.y + values[i].y * factor.x};
}

template <typename Complex, typename Real> void apply_filter(const cn_entry *entry, void *spectrum) {
    const cn_problem *problem = entry->problem;
    const size_t length = problem->arrays[2].count,
                 threads = length * cn_divide_up(problem->batch, items_of_a_thread);
    multiply<<<cn_divide_up(threads, 256), 256>>>(static_cast<Complex *>(spectrum),
                                                  static_cast<const Complex *>(entry->arrays[2]), length,
                                                  problem->batch, Real{1} / item_elements(problem, 0));
}

clnum_status run(cn_entry *entry) {
    const cn_problem *problem = entry->problem;
    const auto *state = static_cast<cufft_state *>(entry->state);
    const int direction = problem->inverse || problem->kind == CLNUM_C2R ? CUFFT_INVERSE : CUFFT_FORWARD;
    PEER_TRY(cufftXtExec, state->plans[0], entry->arrays[0],
             state->spectrum ? state->spectrum : entry->arrays[1], direction);
    if (!state->spectrum)
        return CLNUM_OK;
    (cn_is_double(problem->type) ? apply_filter<double2, double>
                                 : apply_filter<float2, float>)(entry, state->spectrum);
    return peer_status(cufftXtExec(state->plans[1], state->spectrum, entry->arrays[1], CUFFT_INVERSE),
                       "cufftXtExec");
}

void release(cn_entry *entry) {
    auto *state = static_cast<cufft_state *>(entry->state);
    for (size_t i = 0; state && i < state->plan_count; i++)
        cufftDestroy(state->plans[i]);
    if (state)
        cudaFree(state->spectrum);
    std::free(state);
}

} // namespace

const cn_library cufft_library = {"cufft", &cuda_space, version, serves, prepare, run, release, CN_COMPUTES};
