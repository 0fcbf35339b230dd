/* A method is one way to compute a matrix product: a template, and all that the planner must know about it.
 */
#ifndef CN_GEMM_METHOD_H
#define CN_GEMM_METHOD_H

#include "blas/gemm.h"
#include "runtime/types.h"

typedef struct cn_gemm_method cn_gemm_method;

/* A tile of C and the part of it that one work-item, warp or inner loop keeps in registers. */
typedef struct cn_gemm_tiling {
    size_t tile_m, tile_n, tile_k, each_m, each_n;
    size_t registers, stages, mma_k;
    size_t threads, together;
    const cn_gemm_method *method;
} cn_gemm_tiling;

constexpr size_t CN_MOST_TILINGS = 9;

/* A product that is being planned, and what was chosen for it. */
typedef struct cn_gemm {
    const cn_target *target;
    cn_schedule *schedule;
    const cn_product *product;
    const cn_type *type;       /* of the arithmetic */
    clnum_type narrow_factors; /* the type of A and B if it is narrower; else unset */
    cn_gemm_tiling tiling;
    size_t slices;
    cn_gemm_tiling front; /* of a method with a fallback, if one suits */
    size_t split;         /* 1 if `front` runs first, and `tiling` takes only what that refuses */
    bool front_pays;      /* by the model; if it runs all the same, that was asked for */
    size_t panel;         /* the bound on its packed copies, in KiB */
} cn_gemm;

typedef struct cn_gemm_group {
    size_t threads, local_bytes;
} cn_gemm_group;

typedef struct cn_gemm_cost {
    double speed;    /* of its multiply-adds, with the plain kernel's as 1 */
    double fixed;    /* of other launches, in the unit of cn_costs; infinite rules the tiling out */
    double resident; /* work-items on a compute unit */
    double edge; /* bringing an element of A or B to a tile takes as long as this many of its multiply-adds */
} cn_gemm_cost;

typedef struct cn_gemm_launch {
    cn_gemm_tiling tiling;
    size_t slices;
    cn_place extra;
    size_t groups;             /* 0 for one to each tile and slice */
    const void *last_argument; /* of the method's own, if it has one */
    size_t last_bytes;
} cn_gemm_launch;

typedef enum cn_gemm_parameters : unsigned {
    CN_ALWAYS = 0, /* each_m, each_n and registers */
    CN_TOGETHER = 1,
    CN_TILES = 2, /* also slices, split and panel */
    CN_STAGES = 4,
    CN_POWERS_OF_TWO = 8
} cn_gemm_parameters;

struct cn_gemm_method {
    const char *template_name, *job;
    bool (*suits)(const cn_gemm *gemm);
    /* Lists them, largest first, and returns their number. The last is taken if none fits. */
    size_t (*tilings)(const cn_gemm *gemm, cn_gemm_tiling list[CN_MOST_TILINGS]);
    cn_gemm_group (*group)(const cn_gemm_tiling *tiling, size_t element_bytes);
    /* Null if the method has one tiling, and is the best wherever it suits. */
    cn_gemm_cost (*cost)(const cn_gemm *gemm, const cn_gemm_tiling *tiling);

    cn_gemm_parameters parameters;
    bool (*is_valid)(const cn_gemm *gemm); /* whether the template works with gemm->tiling */
    const char *changes;                   /* lines for the tuner to try */

    /* The rest is optional. */
    bool takes_bands;    /* the template can leave out the zeros of an expanded factor */
    bool ignores_layout; /* one program serves any orientation of A and B */
    bool is_unsliced;
    bool sums_in_c; /* it adds to C slab by slab, which a narrow C would round each time */
    size_t (*slices)(const cn_gemm *gemm); /* of a method without a cost */
    void (*list_changes)(const cn_gemm *gemm, cn_text *text);
    void (*define)(const cn_gemm *gemm, const cn_product *product, const cn_gemm_tiling *tiling,
                   cn_source *source);
    /* Shrinks the tile to suit one launch; the kernel then takes its size as an argument. */
    void (*cut_tiles)(const cn_target *target, const cn_product *product, size_t slices,
                      cn_gemm_tiling *tiling);

    /* For a method that works on packed copies and may refuse tiles: the tiling that then computes them, the
     * bound on the copies and their least size, and all launches for one panel. Others may have the last too.
     */
    cn_gemm_tiling (*fallback)(const cn_gemm *gemm, const cn_gemm_tiling *of_next_method);
    size_t most_scratch;
    size_t (*packed_bytes)(const cn_gemm *gemm, const cn_product *panel);
    clnum_status (*add_launches)(const cn_gemm *gemm, cn_product panel, size_t slices);
};

/* The table, in order of preference; gemm_NAME.c defines cn_gemm_NAME. The first that suits is taken, but one
 * with a fallback only if it costs less than the next. */
#define CN_GEMM_METHODS(row)                                                                                 \
    row(small) row(cpu) row(split) row(residues) row(16_bit_units) row(fp64_units) row(plain)
#define CN_DECLARE_METHOD(name) extern const cn_gemm_method cn_gemm_##name;
CN_GEMM_METHODS(CN_DECLARE_METHOD)

static inline size_t cn_gemm_tiles(const cn_product *product, const cn_gemm_tiling *tiling) {
    return cn_divide_up(product->m, tiling->tile_m) * cn_divide_up(product->n, tiling->tile_n) *
           product->batch;
}

/* How many parts of each_m x each_n a tile has. */
static inline size_t cn_gemm_owners(const cn_gemm_tiling *tiling) {
    return cn_divide_up(tiling->tile_m, tiling->each_m) * cn_divide_up(tiling->tile_n, tiling->each_n);
}

/* For a method whose one tiling takes no more local memory than its target has. */
static inline cn_gemm_group cn_gemm_fitted_group(const cn_gemm_tiling *tiling, size_t) {
    return (cn_gemm_group){tiling->threads, 0};
}

/* gemm_units.c, for the methods that multiply packed factors on the matrix units */
bool cn_gemm_has_units(const cn_gemm *gemm);
/* Gives the tile its threads and stages. It multiplies so many `lines`, of all planes of both factors. */
cn_gemm_tiling cn_gemm_fit_to_units(const cn_gemm *gemm, cn_gemm_tiling tile, size_t lines);
bool cn_gemm_uses_group_units(const cn_gemm *gemm);
void cn_gemm_define_units(const cn_gemm *gemm, const cn_gemm_tiling *tiling, cn_source *source);

/* gemm_tiling.c */
[[nodiscard]] clnum_status cn_gemm_choose(cn_gemm *gemm);
bool cn_gemm_fits(const cn_gemm *gemm, const cn_gemm_tiling *tiling);

/* product.c */
[[nodiscard]] clnum_status cn_gemm_add_launch(const cn_gemm *gemm, const cn_product *product,
                                              cn_gemm_launch own);

#endif
