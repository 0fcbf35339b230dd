/* What the scan planner and its kernels share; both C and OpenCL C. */
#ifndef CN_SCAN_CODES_H
#define CN_SCAN_CODES_H

/* What marks an element as the first of a segment, or as selected. They are macros for the kernels' #if. */
#define MARKS_NONE 0
#define MARKS_FLAGS 1
#define MARKS_OFFSETS 2
#define MARKS_KEYS 3
#define MARKS_ROWS 4
#define MARKS_PREDICATE 5

/* What a launch leaves. */
#define TASK_SCAN 0
#define TASK_STATES 1 /* the state of each tile, for a later launch */
#define TASK_RESULT 2 /* the result of each line */
#define TASK_SEGMENT_RESULTS 3
#define TASK_SELECT 4
#define TASK_PARTITION 5

#define VECTOR_TILE 8192 /* elements, of scan/cpu.cl */
#define TICKET_BYTES 128 /* at the start of a board */

typedef struct scan_shape {
    long length, lines;
    long input_stride, input_line_stride, output_stride, output_line_stride;
    long segments; /* by offsets */
    long piece;    /* of one work-item: elements in scan/serial.cl, lines in scan/cpu.cl */
} scan_shape;

typedef struct reduce_shape {
    long length, x_stride, y_stride, line_stride, output_stride;
    long groups, rounds; /* for each line, and of each group */
} reduce_shape;

#endif
