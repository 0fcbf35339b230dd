/* The type of the fields that the host and the kernels share; both C and OpenCL C. */
#ifdef __OPENCL_VERSION__
#define int64_t long
#else
#include <stdint.h>
#endif
