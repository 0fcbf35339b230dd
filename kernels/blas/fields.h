/* The type of the fields that the host and the kernels share; both C and OpenCL C. */
#if defined __OPENCL_VERSION__ || defined __OPENCL_C_VERSION__ /* an offline compiler has only the second */
#define int64_t long
#else
#include <stdint.h>
#endif
