/* Plans of the FFTW drop-in. Every planner's problem is a case of guru64's. */
#ifndef CN_FFTW_PLAN_H
#define CN_FFTW_PLAN_H

#include "dropin/transfer.h"

enum { CN_FFTW_FORWARD = -1 };
enum : unsigned { CN_FFTW_PRESERVE_INPUT = 1 << 4, CN_FFTW_ESTIMATE = 1 << 6, CN_FFTW_WISDOM_ONLY = 1 << 21 };

/* FFTW's numbers for its real-to-real kinds. The cosine and sine kinds follow. */
enum { CN_R2HC, CN_HC2R, CN_DHT, CN_REDFT00, CN_R2R_KINDS = 11 };

typedef enum cn_fftw_kind { CN_DFT, CN_DFT_R2C, CN_DFT_C2R, CN_R2R } cn_fftw_kind;

/* As fftw_iodim64. */
typedef struct cn_dimension {
    ptrdiff_t n, strides[2];
} cn_dimension;

/* The real and, if split, the imaginary part of the input and of the output. */
typedef struct cn_fftw_arrays {
    void *of[2][2];
} cn_fftw_arrays;

typedef struct cn_fftw_problem {
    clnum_type precision;
    cn_fftw_kind kind;
    bool split, inverse;
    unsigned flags;
    cn_fftw_arrays arrays;
    int rank, batch_rank;
    cn_dimension *dimensions; /* the transform's, then the batch's */
    const int *kinds;
} cn_fftw_problem;

typedef struct cn_fftw_device_plan cn_fftw_device_plan;

/* What the device needs to stand in for a plan. Without a host, its address is the program's handle. */
typedef struct cn_fftw_plan {
    cn_fftw_problem problem;
    bool has_host;
    atomic_bool is_refused; /* by the library, which is not asked again */
    cn_workload work;
    cn_history history;
    cn_fftw_device_plan *device;
} cn_fftw_plan;

/* The host's planner, if there is one, its answer, and who called ours. */
typedef struct cn_fftw_origin {
    cn_function *planner;
    void *host_plan;
    const void *caller;
} cn_fftw_origin;

/* fftw_plan.c. Zeroed memory; without it the program ends, as in FFTW. */
[[gnu::returns_nonnull]] void *cn_fftw_allocate(size_t count, size_t bytes);

/* Takes over the problem's dimensions, and returns the program's handle. */
void *cn_fftw_create(cn_fftw_problem problem, const cn_fftw_origin *origin);

/* Copies are counted here, whether or not the host has fftw_copy_plan, and the last one destroys its plan. */
void *cn_fftw_copy(void *handle);
void cn_fftw_destroy(void *handle, cn_routine *destroyer);

/* Returns false if the execution is left to the host. Null `arrays` are the planner's. */
bool cn_fftw_offload(cn_fftw_plan *plan, const cn_fftw_arrays *arrays, cn_decision *decision);

/* fftw_device.c. If the run fails, the input is intact. */
clnum_status cn_fftw_run(clnum_context *context, cn_fftw_plan *plan, cn_fftw_arrays arrays);
void cn_fftw_release(cn_fftw_device_plan *device);

/* The records of a function, in float and in double. */
#define CN_FFTW_ROUTINES(name)                                                                               \
    {                                                                                                        \
        {"fftwf_" #name, .symbol = "fftwf_" #name}, {                                                        \
            "fftw_" #name, .symbol = "fftw_" #name                                                           \
        }                                                                                                    \
    }

#endif
