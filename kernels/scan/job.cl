/* What the shapes of the scan core share: the state that is scanned, and what becomes of each element. A
 * segmented scan is one of states that also count the marks, and a selection one of the marks alone. A launch
 * with FROM_STATES scans the states of an earlier launch's tiles.
 * Settings: TASK and MARKS, from scan/codes.h; MARK_TYPE, of a flag, offset or key; EXCLUSIVE; SELECTING or
 * SEGMENTED, for the kind of state, with STATE_ALIGNMENT and the type MARK_COUNT; USES_FURTHER_ARRAYS, if
 * there are arguments for marks, count and keys. */
#include "scan/codes.h"

#define ADDS_INTEGERS (SELECTING || (SUMS_INTEGERS && !SEGMENTED))
#if SELECTING
typedef MARK_COUNT state;
#define no_state() ((state)0)
#define join(a, b) ((a) + (b))
#elif SEGMENTED
typedef struct __attribute__((aligned(STATE_ALIGNMENT))) state {
    partial value; /* since the last mark */
    MARK_COUNT marks;
} state;
#define no_state() ((state){nothing(), 0})
#define VALUE_OF(whole) (whole).value

/* A count of 32 bits only tells whether there is a mark. */
INLINE state join(state a, state b) {
    return (state){b.marks ? b.value : merge(a.value, b.value),
                   sizeof a.marks == 4 ? a.marks | b.marks : a.marks + b.marks};
}
#else
typedef partial state;
#define no_state nothing
#define join merge
#define VALUE_OF(whole) (whole)
#endif

#if FROM_STATES
typedef state source;
#else
typedef item source;
#endif
#if TASK == TASK_STATES || (FROM_STATES && TASK == TASK_SCAN)
typedef state product;
#elif SELECTING
typedef item product;
#else
typedef result product;
#endif

#define READS_INPUT (!SELECTING || TASK != TASK_STATES || MARKS != MARKS_FLAGS)
#define WRITES_EACH (TASK != TASK_STATES && TASK != TASK_RESULT)

typedef struct scan_job {
    global const source *input;
    global product *output;
    global const state *carries;
    scan_shape shape;
    global const MARK_TYPE *marks;
    global ulong *count;
    global MARK_TYPE *keys;
#if HAS_INITIAL
    result initial;
#endif
} scan_job;

#if HAS_INITIAL
#define INITIAL_FIELD , .initial = initial
#else
#define INITIAL_FIELD
#endif

#if USES_FURTHER_ARRAYS
#define FURTHER_ARGUMENTS                                                                                    \
    , global const MARK_TYPE *marks, long marks_offset, global ulong *count, long count_offset,              \
        global MARK_TYPE *keys, long keys_offset
#define FURTHER_FIELDS , marks + marks_offset, count ? count + count_offset : 0, keys ? keys + keys_offset : 0
#else
#define FURTHER_ARGUMENTS
#define FURTHER_FIELDS
#endif

#define SCAN_ARGUMENTS                                                                                       \
    global const source *input, long input_offset, global product *output, long output_offset,               \
        global const state *carries, long carries_offset, global uint *board, uint launch,                   \
        scan_shape shape FURTHER_ARGUMENTS INITIAL_ARGUMENT
#define SCAN_JOB                                                                                             \
    {input + input_offset, output + output_offset, carries + carries_offset,                                 \
     shape FURTHER_FIELDS INITIAL_FIELD}

/* Lines that are taken as segments of one long line. */
INLINE long position_of(const scan_job *job, long index) {
    return MARKS == MARKS_ROWS ? index % job->shape.length : index;
}

#include "scan/marks.cl"

INLINE state state_of(const scan_job *job, source x, long index, bool marked) {
#if FROM_STATES
    return x;
#elif SELECTING
    return marked;
#elif SEGMENTED
    return (state){term(x, x, position_of(job, index)), marked};
#else
    return term(x, x, index);
#endif
}

#if TASK == TASK_SEGMENT_RESULTS
/* `whole` covers the elements up to `last`, which ends a segment. */
INLINE void end_segment(const scan_job *job, long last, state whole) {
    const long segment = MARKS == MARKS_OFFSETS ? segment_of(job, last, -1) : whole.marks - 1;
    if (MARKS != MARKS_OFFSETS || (segment >= 0 && segment < job->shape.segments))
        job->output[segment * job->shape.output_stride] = RESULT_OF(job->initial, whole.value, false);
    if (MARKS == MARKS_KEYS && job->keys)
        job->keys[segment] = job->marks[last];
}
#endif

/* For the one work-item that knows the state of the whole line. */
INLINE void end_line(const scan_job *job, state whole) {
#if TASK == TASK_SEGMENT_RESULTS
    end_segment(job, job->shape.length - 1, whole);
    if (job->count)
        *job->count = whole.marks;
#elif TASK >= TASK_SELECT
    if (job->count)
        *job->count = whole;
#elif TASK == TASK_RESULT
    *job->output = RESULT_OF(job->initial, whole, job->shape.length == 0);
#endif
}

/* Returns the state of the first `left` of `size` elements. If `emitting`, it also gives each its outcome,
 * given the state `before` them: a scan's goes to `products`. Small terms meet before the carry. */
INLINE state scan_chunk(const scan_job *job, const source *x, product *products, int size, int left,
                        long index, uint marks, state before, bool emitting) {
    state within = no_state();
    UNROLL for (int i = 0; i < size; i++) {
        const bool marked = marks >> i & 1;
        const state earlier = within;
        if (i < left)
            within = join(within, state_of(job, x[i], index + i, marked));
        if (!emitting)
            continue;
#if TASK == TASK_SCAN && FROM_STATES
        products[i] = join(before, within);
#elif TASK == TASK_SCAN
        const state whole = join(before, EXCLUSIVE ? earlier : within);
        const bool is_empty = EXCLUSIVE && (SEGMENTED ? marked : i == 0 && index == 0);
        products[i] = RESULT_OF(job->initial, SEGMENTED && is_empty ? nothing() : VALUE_OF(whole), is_empty);
#elif TASK == TASK_SEGMENT_RESULTS
        if (i < left && marked && index + i > 0)
            end_segment(job, index + i - 1, join(before, earlier));
#endif
    }
    return within;
}
