/* The start of every program, users' too: the one place that knows the element type.
 * Reads CLNUM_FP64 (a clnum_fp64), CLNUM_DOUBLE and CLNUM_ELEMENT, which cn_source_begin defines. */
#if CLNUM_FP64 == 1
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#elif CLNUM_FP64 == 2
#pragma OPENCL EXTENSION cl_amd_fp64 : enable
#endif

#if CLNUM_DOUBLE
typedef double real;
typedef double2 real2;
#else
typedef float real;
typedef float2 real2;
#endif
typedef CLNUM_ELEMENT element;
