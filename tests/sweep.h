/* Plans random valid problems for made-up devices, and works out what each launch would touch. */
#ifndef TESTS_SWEEP_H
#define TESTS_SWEEP_H

#include "runtime/schedule.h"
#include "support.h"

/* One problem on its way through a planner. */
typedef struct sweep {
    const cn_target *target;
    size_t number;
    cn_schedule schedule;
    size_t partial_bytes; /* of a reduction or scan */
} sweep;

/* Check's own assertions record each success, which would take most of the time. */
#define EXPECT(trial, condition) ((condition) ? (void)0 : fail_sweep(trial, "%s is false", #condition))
CN_PRINTF(2, 3) void fail_sweep(const sweep *trial, const char *format, ...);

/* Each plans one random problem, and checks the launches if that succeeds. */
typedef clnum_status sweeper(sweep *trial);
sweeper sweep_transform, sweep_gemm, sweep_routine, sweep_scan, sweep_selection;

/* Takes every length in turn, of each kind and precision, on each target. */
sweeper sweep_short_line;
enum { TARGETS = 11, SHORT_LINE_KINDS = 2 * (CLNUM_DST4 + 1) };

/* From 1 to about 2^bits: mostly small, and often next to a power of two. */
size_t random_size(size_t bits);
size_t random_size_or_zero(size_t bits);

/* Strides that keep all elements apart, in any order and direction, with gaps. */
void random_strides(size_t rank, const size_t *lengths, ptrdiff_t *strides);

/* sweep_launch.c: reads a step's arguments in order, as its kernel does. */
typedef struct launch {
    const sweep *trial;
    const cn_step *step;
    size_t taken;
} launch;

/* Checks what holds for any kernel. */
launch begin_launch(const sweep *trial, size_t index);
bool is_kernel(const launch *own, const char *name);
bool mentions(const launch *own, const char *text);
long defined_as(const launch *own, const char *name);

void skip_arguments(launch *own, size_t count);
void take_constant(launch *own, void *value, size_t bytes);
long take_long(launch *own);

/* The bytes of a table; 0 for a null pointer. */
size_t take_table(launch *own);

enum { NOWHERE = CN_IN_SCRATCH + 1 }; /* the operand of a null pointer */
cn_place take_place(launch *own);

/* The lowest and highest of a set of elements; by default, element 0 alone. */
typedef struct reach {
    long lowest, highest;
    bool empty;
} reach;

reach repeated(reach elements, long count, long stride);

static inline reach line_of(long count, long stride) {
    return repeated((reach){}, count, stride);
}

/* Fails unless the launch may do this. Elements have `bytes` in scratch, and the operand's size elsewhere. */
void touch(const launch *own, cn_access access, cn_place place, reach elements, size_t bytes);

/* sweep_scan.c; the sums of the BLAS use it too. */
void check_reduction(launch *own);

#endif
