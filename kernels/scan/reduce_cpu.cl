/* scan/reduce.cl for a CPU. A group takes `rounds` blocks of a line, or as many short lines as make up for
 * them, and joins the blocks as a binary tree. An operator may offer faster ways through a block of
 * neighbours: quick_block(), which may decline, or may_improve(), which tells whether it needs to be looked
 * at.
 * Settings: as there, and BLOCK, the elements of a block. */
typedef partial state, tree_node;
#define join merge
#define NEIGHBOURS (ORDERED ? BLOCK : 8)
#include "scan/forest.cl"
#include "common/pairwise.cl"
#include "scan/reduce_source.cl"
#include "scan/codes.h"

#define ROUND (LOADS * CHUNK)

#if ORDERED
#define reduce_block reduce_neighbours
#else
INLINE partial reduce_block(inputs in, long start, int count) {
    partial sums[CHUNK], rest = nothing();
    UNROLL for (int lane = 0; lane < CHUNK; lane++) {
        sums[lane] = nothing();
    }
    ROLLED for (; count >= ROUND; count -= ROUND, start += ROUND) {
        UNROLL for (int i = 0; i < ROUND; i += DIVIDE_UP(64, sizeof(source))) {
            prefetch_line((global const char *)(in.x + (start + i) * in.x_stride) + 2048);
        }
        UNROLL for (int lane = 0; lane < CHUNK; lane++) {
            partial terms[LOADS];
            UNROLL for (int i = 0; i < LOADS; i++) {
                terms[i] = TERM(in, start + i * CHUNK + lane);
            }
            join_pairwise(terms, LOADS);
            sums[lane] = merge(sums[lane], terms[0]);
        }
    }
    ROLLED for (; count >= CHUNK; count -= CHUNK, start += CHUNK) {
        UNROLL for (int lane = 0; lane < CHUNK; lane++) {
            sums[lane] = merge(sums[lane], TERM(in, start + lane));
        }
    }
    ROLLED for (int i = 0; i < count; i++) rest = merge(rest, TERM(in, start + i));
    UNROLL for (int lanes = CHUNK / 2; lanes > 0; lanes /= 2) {
        UNROLL for (int lane = 0; lane < CHUNK / 2; lane++) {
            if (lane < lanes)
                sums[lane] = merge(sums[lane], sums[lane + lanes]);
        }
    }
    return merge(sums[0], rest);
}
#endif

INLINE partial reduce_in_order(inputs in, long start, int count) {
    forest runs;
    runs.count = 0;
    for (int at = 0; at < count; at += NEIGHBOURS)
        plant(&runs, reduce_neighbours(in, start + at, count - at));
    return total_of_forest(&runs);
}

INLINE partial reduce_blocks(inputs in, long start, long end) {
    const bool dense = in.x_stride == 1 && (!TWO_INPUTS || in.y_stride == 1);
    forest blocks;
    blocks.count = 0;
    partial best = nothing();
    for (; start < end; start += BLOCK) {
        const int count = min(end - start, (long)BLOCK);
        partial own;
#if HAS_QUICK_BLOCK && !FROM_PARTIALS
        if (!dense || !quick_block(in.x + start, in.y + start, count, &own))
            own = reduce_block(in, start, count);
#elif HAS_MAY_IMPROVE && !FROM_PARTIALS
        for (long at = start; at < start + count; at += 64) {
            const int part = min(start + count - at, 64L);
            if (dense && part == 64 && !may_improve(best, in.x + at, 64))
                continue;
            ROLLED for (int i = 0; i < part; i++) best = merge(best, TERM(in, at + i));
        }
        own = best;
#else
        own = dense && (!ORDERED || count == BLOCK)
                  ? reduce_block((inputs){in.x, in.y, 1, 1}, start, ORDERED ? BLOCK : count)
                  : reduce_block(in, start, count);
#endif
#if defined IS_FINITE && !ORDERED
        if (!IS_FINITE(own))
            own = reduce_in_order(in, start, count);
#endif
        plant(&blocks, own);
    }
    return total_of_forest(&blocks);
}

KERNEL void reduce(global const source *x, long x_offset, global const source *y, long y_offset,
                   global result *output, long output_offset, global partial *partials, long partials_offset,
                   long lines, reduce_shape shape INITIAL_ARGUMENT) {
    if (!output)
        return;
    const long piece = shape.rounds * BLOCK,
               together = max(1L, piece / max(1L, shape.length) / SHORT_LINE_COST);
    const long first = get_group_id(0) / shape.groups * together,
               start = get_group_id(0) % shape.groups * piece;
    for (long line = first; line < min(lines, first + together); line++) {
        const inputs in = {x + x_offset + line * shape.line_stride, y + y_offset, shape.x_stride,
                           shape.y_stride};
        const partial total = reduce_blocks(in, start, min(start + piece, shape.length));
        if (shape.groups > 1) {
            partials[partials_offset + get_group_id(0)] = total;
            continue;
        }
        output[output_offset + line * shape.output_stride] = RESULT_OF(initial, total, shape.length == 0);
    }
}
