/* How a task of divide and conquer goes along its node: in runs of TREE_RUN neighbours, which fill a CPU's
 * vector and keep a GPU's dividers busy. If it is SHARED by a group, each work-item takes single elements. */
#include "solve/eigen_common.cl"

/* The pole of an index that has no weight. The others are at most 2 in magnitude. */
#define FAR ((real)64)

#define PLUS(a, b) ((a) + (b))
#define TIMES(a, b) ((a) * (b))

#if SHARED
typedef real run;
#define EACH_RUN(at, size) for (int at = thread_index(); at < (size); at += THREADS)
#define run_at(array, at, size, beyond) (array)[at]
#define FOLD(operation, r) (r)
#else
typedef real8 run;
#define STEPS_OF_RUN ((run)(0, 1, 2, 3, 4, 5, 6, 7))
#define EACH_RUN(at, size) for (int at = 0; at < (size); at += TREE_RUN)

/* With `beyond` in place of what lies past the end. */
INLINE run run_at(global const real *array, int at, int size, real beyond) {
    const run loaded = vload8(0, array + at);
    return at + TREE_RUN <= size ? loaded : STEPS_OF_RUN < (real)(size - at) ? loaded : (run)beyond;
}

#define FOLD(operation, r)                                                                                   \
    operation(operation(operation((r).s0, (r).s1), operation((r).s2, (r).s3)),                               \
              operation(operation((r).s4, (r).s5), operation((r).s6, (r).s7)))
#endif

typedef struct node {
    global real *arrays;
    long pitch;
    int size;
} node;

/* Of the node `own`. */
#define ARRAY(name) (own.arrays + TREE_##name * own.pitch)
#define RUN(name, at, beyond) run_at(ARRAY(name), at, own.size, beyond)
