// CUDA device memory as a space.
#include "peers.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <type_traits>

// The same generator again, for the device.
namespace device {
#undef CN_RANDOM_H
#undef RANDOM_FUNCTION
#define RANDOM_FUNCTION __device__ static inline
#include "trial/random.h"

template <typename T> __global__ void fill(T *numbers, size_t count, cn_pattern pattern, int width) {
    const size_t index = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
    if (index >= count)
        return;
    const int64_t number = device::cn_random_number(pattern, index, width);
    if constexpr (std::is_integral_v<T>)
        numbers[index] = static_cast<T>(number);
    else
        numbers[index] = static_cast<T>(
            ldexp(static_cast<double>(number), device::cn_random_exponent(pattern, index) + 1 - width));
}
} // namespace device

namespace {

clnum_status allocate(clnum_context *, size_t bytes, void **array) {
    return peer_status(cudaMalloc(array, bytes), "cudaMalloc");
}

void release(void *array) {
    cudaFree(array);
}

template <typename T> void fill_as(const cn_data *data, void *array) {
    const size_t count = data->count * cn_types[data->type].bytes / sizeof(T);
    device::cn_pattern pattern;
    memcpy(&pattern, &data->pattern, sizeof pattern);
    device::fill<<<cn_divide_up(count, 256), 256>>>(static_cast<T *>(array), count, pattern,
                                                    cn_random_width(data->type));
}

clnum_status fill(clnum_context *, const cn_data *data, void *array) {
    const cn_type &type = cn_types[data->type];
    if (!data->pattern.seed)
        return peer_status(cudaMemset(array, 0xff, data->count * type.bytes), "cudaMemset");
    if (type.widened)
        (data->type == CLNUM_F16 ? fill_as<__half> : fill_as<__nv_bfloat16>)(data, array);
    else if (type.floating)
        (cn_is_double(data->type) ? fill_as<double> : fill_as<float>)(data, array);
    else
        (type.bytes == 8   ? fill_as<int64_t>
         : type.bytes == 4 ? fill_as<int32_t>
         : type.bytes == 2 ? fill_as<int16_t>
                           : fill_as<int8_t>)(data, array);
    return peer_status(cudaGetLastError(), "the filling kernel");
}

clnum_status read_array(clnum_context *, void *array, size_t offset, size_t bytes, void *host) {
    return peer_status(cudaMemcpy(host, static_cast<char *>(array) + offset, bytes, cudaMemcpyDeviceToHost),
                       "cudaMemcpy");
}

clnum_status finish(clnum_context *) {
    return peer_status(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
}

} // namespace

const cn_space cuda_space = {allocate, release, fill, read_array, finish};
