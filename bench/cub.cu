// CUB's device-wide scans and reductions.
#include "peers.h"

#include <cstdlib>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_select.cuh>
#include <cub/version.cuh>
#include <limits>
#include <vector>

namespace {

struct cub_state {
    void *scratch, *marks, *extreme; // marks are keys, or the offsets of lines
    size_t bytes;
};

const char *version() {
    static char text[32];
    snprintf(text, sizeof text, "%d.%d.%d", CUB_MAJOR_VERSION, CUB_MINOR_VERSION, CUB_SUBMINOR_VERSION);
    return text;
}

// CUB is fastest with 32-bit lengths.
bool serves(const cn_problem *problem) {
    const bool finds = problem->op == CLNUM_ARGMIN || problem->op == CLNUM_ARGMAX,
               single = problem->batch == 1;
    const bool known =
        problem->operation == CN_SELECT ? !problem->partition
        : problem->operation == CN_SCAN
            ? is_scan_or_reduction(problem) && single
            : is_scan_or_reduction(problem) || (problem->operation == CN_REDUCE && finds && single);
    return known && problem->arrays[0].count <= INT32_MAX;
}

template <typename T, typename Operator> cudaError_t combine(const cn_entry *entry, Operator op, T identity) {
    const cn_problem *problem = entry->problem;
    auto *state = static_cast<cub_state *>(entry->state);
    T *input = static_cast<T *>(entry->arrays[0]), *output = static_cast<T *>(entry->arrays[1]);
    const int length = static_cast<int>(problem->shape[0]), *marks = static_cast<int *>(state->marks);
    if (problem->batch > 1)
        return cub::DeviceSegmentedReduce::Reduce(state->scratch, state->bytes, input, output,
                                                  static_cast<int>(problem->batch), marks, marks + 1, op,
                                                  identity);
    if (problem->operation == CN_REDUCE)
        return cub::DeviceReduce::Reduce(state->scratch, state->bytes, input, output, length, op, identity);
    if (problem->segment && problem->exclusive)
        return cub::DeviceScan::ExclusiveScanByKey(state->scratch, state->bytes, marks, input, output, op,
                                                   identity, length);
    if (problem->segment)
        return cub::DeviceScan::InclusiveScanByKey(state->scratch, state->bytes, marks, input, output, op,
                                                   length);
    if (problem->exclusive)
        return cub::DeviceScan::ExclusiveScan(state->scratch, state->bytes, input, output, op, identity,
                                              length);
    return cub::DeviceScan::InclusiveScan(state->scratch, state->bytes, input, output, op, length);
}

template <typename T> cudaError_t run_as(const cn_entry *entry) {
    using limits = std::numeric_limits<T>;
    auto *state = static_cast<cub_state *>(entry->state);
    T *input = static_cast<T *>(entry->arrays[0]), *extreme = static_cast<T *>(state->extreme);
    auto *index = static_cast<int64_t *>(entry->arrays[1]);
    const int length = static_cast<int>(entry->problem->shape[0]);
    if (entry->problem->operation == CN_SELECT)
        return cub::DeviceSelect::Flagged(
            state->scratch, state->bytes, input, static_cast<bool *>(entry->arrays[2]),
            static_cast<T *>(entry->arrays[1]), static_cast<int *>(entry->arrays[3]), length);
    if (entry->problem->op == CLNUM_ARGMIN)
        return cub::DeviceReduce::ArgMin(state->scratch, state->bytes, input, extreme, index, length);
    if (entry->problem->op == CLNUM_ARGMAX)
        return cub::DeviceReduce::ArgMax(state->scratch, state->bytes, input, extreme, index, length);
    if (entry->problem->op == CLNUM_SUM)
        return combine<T>(entry, cuda::std::plus<>(), 0);
    if (entry->problem->op == CLNUM_MIN)
        return combine<T>(entry, cuda::minimum<>(),
                          limits::has_infinity ? limits::infinity() : limits::max());
    return combine<T>(entry, cuda::maximum<>(),
                      limits::has_infinity ? -limits::infinity() : limits::lowest());
}

// Without scratch, CUB only reports how much it needs.
clnum_status run(cn_entry *entry) {
    switch (entry->problem->type) {
    case CLNUM_F32: return peer_status(run_as<float>(entry), "CUB");
    case CLNUM_F64: return peer_status(run_as<double>(entry), "CUB");
    case CLNUM_I32: return peer_status(run_as<int32_t>(entry), "CUB");
    case CLNUM_U32: return peer_status(run_as<uint32_t>(entry), "CUB");
    case CLNUM_I64: return peer_status(run_as<int64_t>(entry), "CUB");
    case CLNUM_U64: return peer_status(run_as<uint64_t>(entry), "CUB");
    default: return CN_FAIL(CLNUM_ERROR_UNSUPPORTED, "the adapter lacks this type");
    }
}

clnum_status make_marks(const cn_entry *entry, cub_state *state) {
    const cn_problem *problem = entry->problem;
    if (problem->segment) {
        cn_data keys = problem->arrays[2];
        keys.type = CLNUM_I32;
        keys.pattern.numbered = 1;
        PEER_TRY(cudaMalloc, &state->marks, keys.count * sizeof(int));
        return cuda_space.fill(entry->context, &keys, state->marks);
    }
    std::vector<int> offsets;
    for (size_t line = 0; line <= problem->batch; line++)
        offsets.push_back(static_cast<int>(line * problem->shape[0]));
    PEER_TRY(cudaMalloc, &state->marks, offsets.size() * sizeof(int));
    return peer_status(
        cudaMemcpy(state->marks, offsets.data(), offsets.size() * sizeof(int), cudaMemcpyHostToDevice),
        "cudaMemcpy");
}

clnum_status prepare(cn_entry *entry) {
    CN_TRY(create_state(entry, sizeof(cub_state)));
    auto *state = static_cast<cub_state *>(entry->state);
    CN_TRY(make_marks(entry, state));
    PEER_TRY(cudaMalloc, &state->extreme, sizeof(double));
    CN_TRY(run(entry));
    return peer_status(cudaMalloc(&state->scratch, state->bytes), "cudaMalloc");
}

void release(cn_entry *entry) {
    auto *state = static_cast<cub_state *>(entry->state);
    if (state)
        for (void *array : {state->scratch, state->marks, state->extreme})
            cudaFree(array);
    std::free(state);
}

} // namespace

const cn_library cub_library = {"cub", &cuda_space, version, serves, prepare, run, release, CN_COMPUTES};
