// CUB's device-wide scans and reductions.
#include "peers.h"

#include <cstdlib>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/version.cuh>
#include <limits>

namespace {

struct cub_state {
    void *scratch;
    size_t bytes;
};

const char *version() {
    static char text[32];
    snprintf(text, sizeof text, "%d.%d.%d", CUB_MAJOR_VERSION, CUB_MINOR_VERSION, CUB_SUBMINOR_VERSION);
    return text;
}

// CUB is fastest with 32-bit lengths.
bool serves(const cn_problem *problem) {
    return is_scan_or_reduction(problem) && problem->shape[0] <= INT32_MAX;
}

template <typename T, typename Operator> cudaError_t combine(const cn_entry *entry, Operator op, T identity) {
    auto *state = static_cast<cub_state *>(entry->state);
    T *input = static_cast<T *>(entry->arrays[0]), *output = static_cast<T *>(entry->arrays[1]);
    const int length = static_cast<int>(entry->problem->shape[0]);
    if (entry->problem->operation == CN_REDUCE)
        return cub::DeviceReduce::Reduce(state->scratch, state->bytes, input, output, length, op, identity);
    if (entry->problem->exclusive)
        return cub::DeviceScan::ExclusiveScan(state->scratch, state->bytes, input, output, op, identity,
                                              length);
    return cub::DeviceScan::InclusiveScan(state->scratch, state->bytes, input, output, op, length);
}

template <typename T> cudaError_t run_as(const cn_entry *entry) {
    using limits = std::numeric_limits<T>;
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

clnum_status prepare(cn_entry *entry) {
    CN_TRY(create_state(entry, sizeof(cub_state)));
    CN_TRY(run(entry));
    auto *state = static_cast<cub_state *>(entry->state);
    return peer_status(cudaMalloc(&state->scratch, state->bytes), "cudaMalloc");
}

void release(cn_entry *entry) {
    if (entry->state)
        cudaFree(static_cast<cub_state *>(entry->state)->scratch);
    std::free(entry->state);
}

} // namespace

const cn_library cub_library = {"cub", &cuda_space, version, serves, prepare, run, release, CN_COMPUTES};
