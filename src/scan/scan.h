/* The planners of scans, reductions and selections. Each cn_schedule_ function appends its launches to any
 * schedule, and releases the scratch that it took. A place counts the elements that lie there. Only the
 * planner of the whole problem gives `options`; with nullptr, the device's defaults hold. */
#ifndef CN_SCAN_H
#define CN_SCAN_H

#include "runtime/plan.h"
#include "scan/codes.h"

/* Operands after CN_INPUT and CN_OUTPUT. */
enum { CN_MARKS = 2, CN_MARK_COUNT, CN_KEYS };

/* What is combined, and how. Its text defines the types `item`, `partial` and `result`, and nothing(),
 * merge(), term() and finish(), as scan/operator.cl does. */
typedef struct cn_operator {
    clnum_type type; /* the kernels' `element` */
    const char *text;
    size_t item_bytes, partial_bytes, result_bytes;
    const void *initial;
    bool ordered;      /* terms must stay in order */
    bool vectorisable; /* it works on vectors of the input's type */
    bool has_user_code;
} cn_operator;

/* plan.c: the planners of a clnum_scan_desc, and of a clnum_select_desc. */
cn_planner cn_plan_scan, cn_plan_reduction, cn_plan_selection;

/* The sizes and layouts that are meant: in the result, zero is zero. */
clnum_scan_desc cn_scan_without_defaults(const clnum_scan_desc *given, bool is_scan);

/* As in problem text. */
extern const char *const cn_operator_names[CLNUM_CUSTOM + 1];

/* OpenCL C's, of 1, 2, 4 or 8 bytes. */
static inline const char *cn_unsigned_type(size_t bytes) {
    return bytes == 1 ? "uchar" : bytes == 2 ? "ushort" : bytes == 4 ? "uint" : "ulong";
}

/* operator.c. Both check their part of a descriptor, and write the operator's text to `text`, which the
 * caller frees. */
clnum_status cn_read_operator(const cn_target *target, const clnum_scan_desc *desc, cn_text *text,
                              cn_operator *operation);
clnum_status cn_read_selection(const cn_target *target, const clnum_select_desc *desc, cn_text *text,
                               cn_operator *operation);
cn_source cn_operator_source(const cn_target *target, const cn_operator *operation, const char *kernel,
                             size_t threads);

typedef struct cn_reduction {
    cn_operator operation;
    size_t length, lines, input_count;
    cn_place inputs[2], output;
    ptrdiff_t strides[2], line_stride, output_stride;
} cn_reduction;

/* reduce.c */
[[nodiscard]] clnum_status cn_schedule_reduction(const cn_target *target, const cn_reduction *reduction,
                                                 const clnum_plan_options *options, cn_schedule *schedule);

/* A selection is one too: TASK_SELECT or TASK_PARTITION of a dense line, by flags or by a predicate. Its
 * output must not overlap its input, which a late group has yet to read. */
typedef struct cn_scan {
    cn_operator operation;
    int task, marking; /* a TASK_, and a MARKS_ */
    bool exclusive;
    scan_shape shape;
    cn_place input, output;
    size_t key_bytes;
    const cn_place *marks, *count, *keys; /* as in clnum_scan_arrays; nullptr for none */
} cn_scan;

static inline scan_shape cn_dense_line(size_t length) {
    return (scan_shape){(long)length, 1, .input_stride = 1, .output_stride = 1};
}

static inline size_t cn_mark_bytes(const cn_scan *scan) {
    return scan->marking == MARKS_OFFSETS ? sizeof(cl_ulong)
           : scan->marking == MARKS_KEYS  ? scan->key_bytes
                                          : 1;
}

/* Whether neighbours in memory belong to different lines. */
static inline bool cn_lines_lie_side_by_side(const scan_shape *shape) {
    return shape->lines > 1 && cn_magnitude(shape->input_line_stride) < cn_magnitude(shape->input_stride);
}

/* scan_cpu.c */
bool cn_suits_vectors(const cn_target *target, const cn_scan *scan);
[[nodiscard]] clnum_status cn_schedule_vector_scan(const cn_target *target, const cn_scan *scan,
                                                   cn_schedule *schedule);

/* scan.c */
[[nodiscard]] clnum_status cn_schedule_scan(const cn_target *target, const cn_scan *scan,
                                            const clnum_plan_options *options, cn_schedule *schedule);

#endif
