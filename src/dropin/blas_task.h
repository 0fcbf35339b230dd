/* A BLAS request with its host arrays, and its parts. */
#ifndef CN_BLAS_TASK_H
#define CN_BLAS_TASK_H

#include "dropin/blas_call.h"

/* Any special matrix is on the left. */
typedef struct cn_task {
    cn_request request;
    char *arrays[3];
} cn_task;

typedef struct cn_range {
    size_t first, count;
} cn_range;

/* Narrows an array to some of its rows, or of its columns. */
void cn_cut(cn_task *task, size_t array, bool of_columns, cn_range range);

/* Fills `parts` with tasks on smaller matrices that do the same when run in turn, and returns their number: 0
 * if no matrix exceeds `limit` bytes, or if the task cannot be divided. */
enum { CN_MOST_PARTS = 4 };
size_t cn_divide_task(const cn_task *task, size_t limit, cn_task parts[CN_MOST_PARTS]);

/* blas_transfer.c. If it fails, the host can still do the whole task. */
[[nodiscard]] clnum_status cn_run_on_host_arrays(clnum_context *context, cn_task task, clnum_scalar *result);

#endif
