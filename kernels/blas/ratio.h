/* What a kernel takes of a factor that lies on the device; both C and OpenCL C. */
#ifndef CN_BLAS_RATIO_H
#define CN_BLAS_RATIO_H

/* The last is 0 for a factor of zero, and 1 for any other. */
enum { FACTOR_WHOLE, FACTOR_REAL_PART, FACTOR_CONJUGATE, FACTOR_IS_NONZERO };

#endif
