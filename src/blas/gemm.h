/* The GEMM planner. */
#ifndef CN_GEMM_H
#define CN_GEMM_H

#include "gemm_shape.h"
#include "runtime/plan.h"

enum { CN_A, CN_B, CN_C };
enum { CN_ALPHA, CN_BETA };

/* Takes a clnum_gemm_desc. */
cn_planner cn_plan_gemm;

typedef enum cn_gemm_method { CN_GEMM_PLAIN, CN_GEMM_FP64_UNITS, CN_GEMM_CPU } cn_gemm_method;

/* A tile of C and the part of it that one work-item, warp or inner loop keeps in registers. */
typedef struct cn_gemm_tiling {
    cn_gemm_method method;
    size_t tile_m, tile_n, tile_k, each_m, each_n;
    size_t stages, mma_k;
    size_t threads, registers;
} cn_gemm_tiling;

clnum_status cn_gemm_choose_tiling(const cn_target *target, clnum_type type, const gemm_shape *shape,
                                   size_t batch, const clnum_plan_options *options, cn_schedule *schedule,
                                   cn_gemm_tiling *tiling);

#endif
