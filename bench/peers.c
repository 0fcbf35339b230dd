/* What several peers' adapters need, and host memory as a space. */
#include "peers.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

clnum_status create_state(cn_entry *entry, size_t bytes) {
    entry->state = calloc(1, bytes);
    return entry->state ? CLNUM_OK : CN_OUT_OF_MEMORY();
}

size_t item_elements(const cn_problem *problem, size_t array) {
    return problem->arrays[array].count / problem->batch;
}

size_t row_elements(const cn_problem *problem, size_t array) {
    size_t elements = item_elements(problem, array);
    for (size_t i = 0; i + 1 < problem->rank; i++)
        elements /= problem->shape[i];
    return elements;
}

size_t leading_dimension(const cn_problem *problem, size_t matrix) {
    static const size_t plain[] = {0, 2, 0}, transposed[] = {2, 1, 0};
    return cn_max(1, problem->shape[(problem->transposes[matrix] == 'n' ? plain : transposed)[matrix]]);
}

bool is_product(const cn_problem *problem) {
    return problem->operation == CN_GEMM;
}

bool is_scan_or_reduction(const cn_problem *problem) {
    const clnum_operator op = problem->op;
    return (problem->operation == CN_SCAN || problem->operation == CN_REDUCE) &&
           (op == CLNUM_SUM || op == CLNUM_MIN || op == CLNUM_MAX) && !problem->columns &&
           !(problem->operation == CN_REDUCE && problem->segment);
}

int host_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

static clnum_status allocate(clnum_context *context, size_t bytes, void **array) {
    (void)context;
    return posix_memalign(array, 4096, bytes) == 0 ? CLNUM_OK : CN_OUT_OF_MEMORY();
}

static clnum_status fill(clnum_context *context, const cn_data *data, void *array) {
    void *buffer = NULL;
    const size_t bytes = data->count * cn_types[data->type].bytes;
    CN_TRY(cn_opencl_space.allocate(context, bytes, &buffer));
    clnum_status status = cn_opencl_space.fill(context, data, buffer);
    if (status == CLNUM_OK)
        status = cn_opencl_space.read(context, buffer, 0, bytes, array);
    cn_opencl_space.release(buffer);
    return status;
}

static clnum_status read_array(clnum_context *context, void *array, size_t offset, size_t bytes, void *host) {
    (void)context;
    memcpy(host, (char *)array + offset, bytes);
    return CLNUM_OK;
}

static clnum_status finish(clnum_context *context) {
    (void)context;
    return CLNUM_OK;
}

const cn_space host_space = {allocate, free, fill, read_array, finish};
