/* The libraries that bench/compare can time; each is compiled only if configure finds it. */
#ifndef PEERS_H
#define PEERS_H

#ifdef __cplusplus
extern "C" {
#endif

#include "problem/contest.h"

extern const cn_space host_space, cuda_space;
extern const cn_library copy_library, vkfft_library, clfft_library, cufft_library, fftw_library,
    clblast_library, cublas_library, cusolver_library, openblas_library, cub_library, boost_library;

static inline clnum_status peer_status(long code, const char *call) {
    return code == 0 ? CLNUM_OK : CN_FAIL(CLNUM_ERROR_UNSUPPORTED, "%s returned %ld", call, code);
}

#define PEER_TRY(function, ...) CN_TRY(peer_status(function(__VA_ARGS__), #function))
#define QUOTED(text) #text
#define VERSION_TEXT(major, minor, patch) QUOTED(major) "." QUOTED(minor) "." QUOTED(patch)

/* Gives the entry a zeroed state, which free() releases. */
clnum_status create_state(cn_entry *entry, size_t bytes);

/* The elements between rows of a transform's input or output, and in one item of its batch. */
size_t row_elements(const cn_problem *problem, size_t array);
size_t item_elements(const cn_problem *problem, size_t array);

/* A column-major product's leading dimensions. */
size_t leading_dimension(const cn_problem *problem, size_t matrix);

bool is_product(const cn_problem *problem);

/* Of rows, by sum, min or max. */
bool is_scan_or_reduction(const cn_problem *problem);
int host_cores(void);

/* lapack.c: the solvers of the openblas library. */
bool lapack_serves(const cn_problem *problem);
clnum_status lapack_prepare(cn_entry *entry);
void lapack_run(const cn_entry *entry);

#ifdef __cplusplus
}
#endif
#endif
