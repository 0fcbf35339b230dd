/* A trial is a job's descriptor on the library's own test data, whose right results the references know. */
#ifndef CN_TRIAL_H
#define CN_TRIAL_H

#include "reference/blas.h"
#include "trial/data.h"

struct cn_target;
struct cn_schedule;
typedef struct cn_trial cn_trial;

enum { CN_MOST_SIZES = 32, CN_TRIAL_ARRAYS = 10 };

/* Where a run has left its arrays. */
typedef struct cn_results {
    clnum_context *context;
    cn_reader *read;
    void *arrays[CN_TRIAL_ARRAYS];
} cn_results;

/* In each, `arrays` are indexed as the schedule's operands. */
typedef struct cn_trial_class {
    /* The job's planner; `trial` is a cn_trial. */
    clnum_status (*plan)(const struct cn_target *target, const void *trial, struct cn_schedule *schedule);
    /* Replaces what the references cannot follow, such as the caller's OpenCL C, by the nearest that they
     * can. May be null. */
    void (*stand_in)(cn_trial *trial);
    /* Lists the lengths and strides that may shrink without changing the kernels, and returns their number.
     */
    size_t (*list_sizes)(cn_trial *trial, ptrdiff_t *sizes[CN_MOST_SIZES]);
    /* Changes the arrays for which random numbers will not do. May be null. */
    void (*shape_data)(const cn_trial *trial, cn_data *arrays);
    clnum_status (*expect)(const cn_trial *trial, const cn_data *arrays, cn_expectation *expected);
    size_t options_offset; /* in a cn_trial; 0 if the job has no options */
    /* Measures results that cannot be foretold element by element. May be null. */
    clnum_status (*judge)(const cn_trial *trial, const cn_data *arrays, const cn_results *results,
                          cn_deviation *deviation);
} cn_trial_class;

extern const cn_trial_class cn_fft_trials, cn_convolution_trials, cn_gemm_trials, cn_routine_trials,
    cn_scan_trials, cn_reduction_trials, cn_selection_trials, cn_solve_trials;

struct cn_trial {
    const cn_trial_class *methods;
    union {
        clnum_fft_desc fft; /* also the start of `convolution` */
        clnum_convolution_desc convolution;
        clnum_gemm_desc gemm;
        cn_blas_job routine;
        clnum_scan_desc scan;
        clnum_select_desc select;
        clnum_solve_desc solve;
    };
    clnum_scalar alpha, beta; /* of a planned product */
    size_t mean_segment;      /* of a scan's data; 0 for the default */
};

/* Null if the job has none. */
clnum_plan_options *cn_trial_options(cn_trial *trial);

/* The trial that is run for a caller's descriptor. */
cn_trial cn_trial_stand_in(const cn_trial *given);

/* A sum of `element`s as a custom operator. */
const char *cn_custom_sum(clnum_type type);

/* Makes the data of a triangular view well conditioned. */
void cn_condition_triangle(const clnum_matrix *matrix, cn_data *data);

/* A trial's arrays on a device, and what must come of them. */
typedef struct cn_testbed {
    clnum_context *context;
    const cn_trial *trial;
    cn_data arrays[CN_TRIAL_ARRAYS];
    cl_mem buffers[CN_TRIAL_ARRAYS];
    bool borrows[CN_TRIAL_ARRAYS]; /* in place, an output has its input's buffer */
    cn_expectation expected;
} cn_testbed;

/* For any plan of the trial, such as `plan`. cn_testbed_close follows whatever the outcome. */
[[nodiscard]] clnum_status cn_testbed_open(cn_testbed *bed, const cn_trial *trial, const clnum_plan *plan);
void cn_testbed_close(cn_testbed *bed);

/* Both enqueue, on the context's planning queue. */
[[nodiscard]] clnum_status cn_testbed_fill(const cn_testbed *bed);
[[nodiscard]] clnum_status cn_testbed_run(const cn_testbed *bed, clnum_plan *plan);

/* Runs the plan on fresh data, and measures its results. */
[[nodiscard]] clnum_status cn_testbed_judge(const cn_testbed *bed, clnum_plan *plan, cn_deviation *deviation);

#endif
