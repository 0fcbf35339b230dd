/* What the solvers' planners and kernels share; both C and OpenCL C. */
#ifndef CN_SOLVE_CODES_H
#define CN_SOLVE_CODES_H

/* What makes an element of a factor's diagonal bad, besides NaN. */
enum { BAD_IF_NAN, BAD_IF_ZERO, BAD_UNLESS_POSITIVE };

#endif
