/* Checks and times libraries on a problem, all in the same way. */
#ifndef CN_CONTEST_H
#define CN_CONTEST_H

#include "problem/problem.h"
#include "trial/stopwatch.h"

/* Where a library keeps its arrays: OpenCL buffers, host memory or CUDA memory. */
typedef struct cn_space {
    clnum_status (*allocate)(clnum_context *context, size_t bytes, void **array);
    void (*release)(void *array);
    /* With the data's pattern, or with all bits set if it has no seed. */
    clnum_status (*fill)(clnum_context *context, const cn_data *data, void *array);
    cn_reader *read;
    clnum_status (*finish)(clnum_context *context);
} cn_space;

extern const cn_space cn_opencl_space;

/* A library's hold on one problem. In place, the output is the input's array. */
typedef struct cn_entry {
    const cn_problem *problem;
    clnum_context *context;
    void *arrays[CN_MAX_ARRAYS];
    void *state;
} cn_entry;

typedef enum cn_conduct { CN_COMPUTES, CN_COUNTS_FROM_ONE, CN_ONLY_COPIES } cn_conduct;

typedef struct cn_library {
    const char *name;
    const cn_space *space;
    const char *(*version)(void);
    bool (*serves)(const cn_problem *problem);
    clnum_status (*prepare)(cn_entry *entry); /* release() follows even if it fails */
    clnum_status (*run)(cn_entry *entry);
    void (*release)(cn_entry *entry);
    cn_conduct conduct;
} cn_library;

extern const cn_library cn_clnum_library;

enum { CN_MAX_LIBRARIES = 16 };

typedef struct cn_result {
    const cn_library *library;
    clnum_status status;
    char message[1024];
    bool right;
    double error, bound;
    double seconds, plan_seconds; /* a wrong result gets no time */
} cn_result;

/* Fills a result for each library that serves the problem, and returns their number. A timed round
 * lasts `round_seconds`, if that is longer than usual. */
size_t cn_contest(clnum_context *context, const cn_problem *problem, const cn_library *const *libraries,
                  size_t count, bool timed, double round_seconds, cn_result *results);

#endif
