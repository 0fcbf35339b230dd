/* A group multiplies both by a square of TILE lines of a symmetric or Hermitian matrix and by its mirror
 * image, without the diagonal. LANES neighbouring work-items share a line, and load from TOGETHER lines at a
 * time. */
#include "blas/lines.cl"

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

/* Tiles follow each other along the lines. A long strip of tiles and a short one make blocks + 1. */
INLINE corner corner_of(const blas_lines *lines, uint tile) {
    const uint blocks = DIVIDE_UP(lines->count, TILE), last = blocks - 1;
    const uint pair = tile / (blocks + 1), at = pair + tile % (blocks + 1);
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

INLINE void multiply_either_tile(global const element *a, const blas_lines *lines, global const element *x,
                                 long stride, corner first, local tile_sums *shared) {
    if (first.place != first.line && max(first.place, first.line) + TILE <= lines->count)
        multiply_tile(a, lines, x, stride, first, true, shared);
    else
        multiply_tile(a, lines, x, stride, first, false, shared);
}

INLINE element total(local const element *terms, int count, int stride) {
    element sums[2] = {NO_TERMS, NO_TERMS};
    UNROLL for (int i = 0; i < count; i++) {
        sums[i % 2] += terms[i * stride];
    }
    return sums[0] + sums[1];
}
