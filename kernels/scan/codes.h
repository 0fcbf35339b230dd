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

#define FAN 8                    /* a carry grows as a tree, in which a node sums this many */
#define SERIAL_BLOCK (FAN * FAN) /* elements whose marks fill a ulong */
#define VECTOR_TILE 8192         /* elements, of scan/cpu.cl */
#define SHORT_LINE_COST 4        /* in scan/reduce_cpu.cl, of an element against one of a long line */

/* A board is a counter of tickets, and then the totals that tiles post. */
#define TICKET_BYTES 128
#define NOTICE_BYTES 16 /* the most of one total in scan/cpu_share.cl */
#define CHILD_BITS 5
#define CHILDREN (1 << CHILD_BITS) /* of a node in scan/look_back.cl: a warp's lanes */

#if defined __OPENCL_VERSION__ || defined __OPENCL_C_VERSION__
typedef long scan_long;
#else
typedef cl_long scan_long;
#endif

typedef struct scan_shape {
    scan_long length, lines;
    scan_long input_stride, input_line_stride, output_stride, output_line_stride;
    scan_long segments; /* by offsets */
    scan_long piece;    /* of one work-item: elements in scan/serial.cl, lines in scan/cpu.cl */
} scan_shape;

typedef struct reduce_shape {
    scan_long length, x_stride, y_stride, line_stride, output_stride;
    scan_long groups, rounds; /* for each line, and of each group */
} reduce_shape;

#endif
