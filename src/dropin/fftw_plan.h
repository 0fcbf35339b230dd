/* Plans of the FFTW drop-in. Every planner of FFTW's interface is a case of its guru64 one. */
#ifndef CN_FFTW_PLAN_H
#define CN_FFTW_PLAN_H

#include "dropin/transfer.h"

enum { CN_FFTW_UNALIGNED = 1 << 1, CN_FFTW_ESTIMATE = 1 << 6 };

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
    bool split;
    int sign;
    unsigned flags;
    cn_fftw_arrays arrays;
    int rank, batch_rank;
    cn_dimension *dimensions; /* the transform's, then the batch's */
    const int *kinds;
} cn_fftw_problem;

typedef struct cn_fftw_device_plan cn_fftw_device_plan;

typedef struct cn_fftw_plan {
    const void *mark; /* where a plan of FFTW's own has another pointer */
    cn_fftw_problem problem;
    void *_Atomic host;
    cn_workload work;
    cn_history history;
    cn_fftw_device_plan *device;
} cn_fftw_plan;

/* fftw_plan.c. The first takes over the problem's dimensions, and returns NULL for a problem that FFTW would
 * refuse. */
cn_fftw_plan *cn_fftw_create(cn_fftw_problem problem);
bool cn_fftw_is_ours(const void *plan);
void cn_fftw_destroy(cn_fftw_plan *plan);

/* `routine` is the function that was called, for the report. */
void cn_fftw_execute(cn_fftw_plan *plan, cn_fftw_arrays arrays, cn_routine *routine);

/* fftw_device.c. If the run fails, nothing was written. */
clnum_status cn_fftw_run(clnum_context *context, cn_fftw_plan *plan, cn_fftw_arrays arrays);
void cn_fftw_release(cn_fftw_device_plan *device);

/* The records of a function, indexed by precision. */
#define CN_FFTW_ROUTINES(name)                                                                               \
    {                                                                                                        \
        {"fftwf_" #name, .symbol = "fftwf_" #name}, {                                                        \
            "fftw_" #name, .symbol = "fftw_" #name                                                           \
        }                                                                                                    \
    }

#endif
