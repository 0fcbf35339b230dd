/* Chooses the level of a product by residues that takes the least time, with the tiles that it must refuse.
 * Each group comes to the same choice, and lists the served tiles of one panel; `job` has the first panel. */
#include "blas/residue_common.cl"

INLINE int level_of(int overlap, const gemm_shape *shape, int least) {
    int level = 0;
    UNROLL for (int i = 0; i < LEVELS; i++) {
        level += overlap < least_overlap(i) * whole_overlap(shape);
    }
    return max(level, least);
}

/* From the number of tiles that need each level: x is the level, or -1 for none, and y the tiles that it
 * serves.
 */
INLINE int2 best_level(local const int *tiles, const residue_job *job) {
    int2 best = (int2)(-1, 0);
    long most = 0;
    for (int level = 0, served = 0; level < LEVELS; level++) {
        served += tiles[level];
        const long saved = job->refusal_cost
                               ? served * job->refusal_cost - planes_of(level) * (served + job->packing_cost)
                               : served;
        best = saved > most ? (int2)(level, served) : best;
        most = max(most, saved);
    }
    return best;
}

INLINE uint panel_of(const gemm_tile *tile, const gemm_shape *shape, const residue_job *job) {
    return (uint)tile->row / (uint)job->a.lines * DIVIDE_UP((uint)shape->n, (uint)job->b.lines) +
           (uint)tile->column / (uint)job->b.lines;
}

KERNEL void gemm(RESIDUE_ARGUMENTS) {
    local int tiles[LEVELS + 1], listed[THREADS];
    TAKE_FACTORS;
    if (!c)
        return;
    /* A work-item takes a run of tiles, so that the list keeps their order. */
    const uint thread = thread_index(), panel = get_group_id(0), each = DIVIDE_UP(tiles_of(&shape), THREADS);
    const uint first = thread * each, end = min(first + each, tiles_of(&shape));
    global const int *overlaps = IN_SCRATCH(int, job.overlaps);
    const int least = VERDICT->least_level;
    if (thread <= LEVELS)
        tiles[thread] = 0;
    sync_local();
    for (uint index = first; index < end; index++)
        if (!TRIANGLE || LOCATE_TILE(index).is_wanted)
            atomic_inc(tiles + level_of(overlaps[index], &shape, least));
    sync_local();
    const int2 best = best_level(tiles, &job);
    global int *list =
        IN_SCRATCH(int, job.list) + panel * 2 * (1 + job.a.lines / TILE_M * (job.b.lines / TILE_N) / 2);
    /* The first pass counts, and the second writes. */
    int at = 0;
    ROLLED for (int pass = 0; pass < 2; pass++) {
        for (uint index = first; index < end; index++) {
            const gemm_tile tile = LOCATE_TILE(index);
            if (panel_of(&tile, &shape, &job) != panel)
                continue;
            const bool is_served = tile.is_wanted && level_of(overlaps[index], &shape, least) <= best.x;
            at += is_served;
            if (pass && is_served)
                list[at] = index;
            extra[extra_offset + refusal_index(&tile, &shape)] = is_served ? 0 : ULONG_MAX;
        }
        if (pass && thread == THREADS - 1)
            *list = at;
        listed[thread] = at;
        sync_local();
        at = 0;
        for (uint other = 0; other < (pass ? 0 : min(thread, DIVIDE_UP(tiles_of(&shape), each))); other++)
            at += listed[other];
        sync_local();
    }
    if (panel == 0 && thread == 0) {
        VERDICT->level = best.x;
        VERDICT->served = best.y;
    }
}
