/* The terms of alpha A x for a symmetric or Hermitian A, whose triangle is read once. A group takes a square
 * of TILE lines, and multiplies both by it and by its mirror image. What block j of x adds to the result goes
 * to slice j of `sums`, so each element there has one writer. LANES neighbouring work-items share a line, and
 * load from TOGETHER lines at a time. */
#include "blas/lines.cl"
#include "blas/ratio.cl"

#define PARTS (THREADS / LANES)
#define OWN_PLACES (TILE / LANES)
#define OWN_LINES (TILE / PARTS)

/* Its first place in a line, and its first line. */
typedef struct corner {
    long place, line;
} corner;

typedef struct tile_sums {
    element of_lines[TILE][LANES + 1], of_places[PARTS][TILE];
} tile_sums;

/* Groups follow each other along the lines. A long strip of tiles and a short one make blocks + 1. */
INLINE corner corner_of(const blas_lines *lines) {
    const uint blocks = DIVIDE_UP(lines->count, TILE), last = blocks - 1;
    const uint pair = (uint)get_group_id(0) / (blocks + 1), at = pair + (uint)get_group_id(0) % (blocks + 1);
    const long i = at < blocks ? at : at - pair - 1, j = at < blocks ? pair : last - pair;
    return lines->lowest == 0 ? (corner){i * TILE, j * TILE} : (corner){(last - i) * TILE, (last - j) * TILE};
}

/* Whether an element of the tile is stored, and off the diagonal. */
INLINE bool is_mirrored(const blas_lines *lines, corner first, int place, int line) {
    const int places = min(lines->length - first.place, (long)TILE),
              count = min(lines->count - first.line, (long)TILE);
    return (place < places) & (line < count) &
           ((first.place != first.line) | (lines->lowest == 0 ? place > line : place < line));
}

/* In a `whole` tile, all elements are mirrored. */
INLINE void multiply_tile(global const element *a, const blas_lines *lines, global const element *x,
                          long stride, corner first, bool whole, local tile_sums *shared) {
    const uint lane = thread_index() % LANES, part = thread_index() / LANES;
    const bool conjugate_image = lines->conjugate ^ (lines->diagonal == DIAGONAL_REAL);
    const long own_line = first.line + part * OWN_LINES;
    long step = line_start(lines, own_line + 1) - line_start(lines, own_line);
    a += line_start(lines, own_line) + first.place + lane;
    element sums[OWN_PLACES], x_of_places[OWN_PLACES];
    UNROLL for (int i = 0; i < OWN_PLACES; i++) {
        const long place = first.place + lane + i * LANES;
        x_of_places[i] = whole || place < lines->length ? x[place * stride] : 0;
        sums[i] = NO_TERMS;
    }
#pragma unroll 1
    for (uint done = 0; done < OWN_LINES; done += TOGETHER) {
        const uint line = part * OWN_LINES + done;
        element held[TOGETHER][OWN_PLACES], x_of_lines[TOGETHER];
        UNROLL for (int j = 0; j < TOGETHER; j++, a += step, step += lines->curve) {
            x_of_lines[j] =
                whole || first.line + line + j < lines->count ? x[(first.line + line + j) * stride] : 0;
            UNROLL for (int i = 0; i < OWN_PLACES; i++) {
                held[j][i] =
                    whole || is_mirrored(lines, first, lane + i * LANES, line + j) ? a[i * LANES] : 0;
            }
        }
        UNROLL for (int j = 0; j < TOGETHER; j++) {
            element sum = NO_TERMS;
            UNROLL for (int i = 0; i < OWN_PLACES; i++) {
                if (whole || is_mirrored(lines, first, lane + i * LANES, line + j)) {
                    sums[i] =
                        multiply_add(conjugate_if(lines->conjugate, held[j][i]), x_of_lines[j], sums[i]);
                    sum = multiply_add(conjugate_if(conjugate_image, held[j][i]), x_of_places[i], sum);
                }
            }
            shared->of_lines[line + j][lane] = sum;
        }
    }
    UNROLL for (int i = 0; i < OWN_PLACES; i++) {
        shared->of_places[part][lane + i * LANES] = sums[i];
    }
}

INLINE element total(local const element *terms, int count, int stride) {
    element sums[2] = {NO_TERMS, NO_TERMS};
    UNROLL for (int i = 0; i < count; i++) {
        sums[i % 2] += terms[i * stride];
    }
    return sums[0] + sums[1];
}

/* The lines are the columns of A. */
KERNEL void symv(global const element *a, long a_offset, global const element *x, long x_offset, long stride,
                 global element *sums, long sums_offset, element alpha, blas_lines lines AND_RATIOS) {
    local tile_sums shared ALIGNED;
    APPLY_RATIO(alpha, first);
    if (equals(alpha, 0))
        return;
    a += a_offset;
    x += x_offset;
    sums += sums_offset;
    const corner at = corner_of(&lines);
    const long n = lines.count;
    const uint thread = thread_index();
    if (at.place != at.line && max(at.place, at.line) + TILE <= n)
        multiply_tile(a, &lines, x, stride, at, true, &shared);
    else
        multiply_tile(a, &lines, x, stride, at, false, &shared);
    sync_local();
    const long place = at.place + thread, line = at.line + thread;
    if (thread < TILE) {
        const element of_place = total(&shared.of_places[0][thread], PARTS, TILE);
        element of_line = total(shared.of_lines[thread], LANES, 1);
        if (place == line && line < n)
            of_line = scaled_add(entry(a, &lines, line, line), x[line * stride], of_line + of_place);
        else if (place < n)
            sums[at.line / TILE * n + place] = scaled(alpha, of_place);
        if (line < n)
            sums[at.place / TILE * n + line] = scaled(alpha, of_line);
    }
    end_group();
}
