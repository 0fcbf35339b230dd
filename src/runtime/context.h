/* The owner of all library state. */
#ifndef CN_CONTEXT_H
#define CN_CONTEXT_H

#include "runtime/disk_cache.h"
#include "runtime/program.h"
#include "runtime/target.h"

#include <pthread.h>
#include <stdatomic.h>

/* The latest run that used some scratch or state, which the next must follow. */
typedef struct cn_turn {
    cl_command_queue queue; /* retained; null for the context's own */
    cl_event event;         /* null where the queue's order is enough */
    bool is_taken;          /* there has been such a run */
} cn_turn;

void cn_turn_release(cn_turn *turn);

/* What one-call routines share in place of a plan's own resources. */
typedef struct cn_workspace {
    pthread_mutex_t lock;
    cl_mem scratch, counters;
    size_t scratch_bytes;
    cn_turn turn;
} cn_workspace;

void cn_workspace_free(cn_workspace *workspace);

struct clnum_context {
    atomic_size_t references;
    cl_context opencl;
    cl_command_queue queue;
    cl_command_queue planning_queue; /* planning never waits behind the caller's work */
    bool adopted, out_of_order;
    bool verifies; /* new programs are checked against the references */
    clnum_device_info *device;
    clnum_platform_info *platform;
    cn_target target;
    cn_disk_cache disk;
    cn_program_cache programs;
    cn_workspace workspace;
    cn_tuning tuning;
    /* Plans share kernels and reuse scratch: a run sets its arguments and enqueues all its steps under this.
     */
    pthread_mutex_t launch_lock;
};

/* A context with a queue on `device`, and with neither a target nor a disk cache. */
[[nodiscard]] clnum_status cn_context_open(cl_device_id device, clnum_context **context);

clnum_context *cn_context_retain(clnum_context *context);

/* What OpenCL knows about a buffer; a sub-buffer is located within its parent. */
typedef struct cn_buffer_facts {
    cl_mem root;
    size_t origin, bytes;
    cl_mem_flags flags;
} cn_buffer_facts;

/* Refuses a NULL buffer and one of another context; `name` is for the message. */
[[nodiscard]] clnum_status cn_buffer_inspect(const clnum_context *context, cl_mem buffer, const char *name,
                                             cn_buffer_facts *facts);

#endif
