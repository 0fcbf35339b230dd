/* Every kind is a sum of x[n] exp(-2 pi i (n + a)(k + b) / period), or its real or imaginary part. */
#include "reference/line.h"

#include <stdlib.h>

/* Twice a and twice b. */
static const struct {
    size_t input, output;
} shifts[] = {[CLNUM_DCT2] = {1, 0}, [CLNUM_DCT3] = {0, 1}, [CLNUM_DCT4] = {1, 1}, [CLNUM_DST1] = {2, 2},
              [CLNUM_DST2] = {1, 2}, [CLNUM_DST3] = {2, 1}, [CLNUM_DST4] = {1, 1}};

clnum_status cn_line_init(cn_line_transform *line, clnum_fft_kind kind, bool inverse, size_t length,
                          size_t wanted, uint64_t random) {
    const size_t period =
        kind < CLNUM_DCT1 ? length : 2 * (length + (kind == CLNUM_DST1) - (kind == CLNUM_DCT1));
    const size_t all = kind == CLNUM_R2C ? length / 2 + 1 : length;
    size_t terms = cn_min(period, cn_divide_up(period, all) * wanted);
    while (period % terms)
        terms++;
    const size_t step = period / terms, first = random % cn_min(step, all);
    *line = (cn_line_transform){.kind = kind,
                                .inverse = inverse || kind == CLNUM_C2R,
                                .length = length,
                                .inputs = kind == CLNUM_C2R ? length / 2 + 1 : length,
                                .outputs = cn_divide_up(all - first, step),
                                .period = period,
                                .first = first,
                                .step = step};
    CN_TRY(cn_roots_init(&line->roots, 4 * period));
    line->folded = calloc(terms, sizeof *line->folded);
    return line->folded ? CLNUM_OK : CN_OUT_OF_MEMORY();
}

void cn_line_free(cn_line_transform *line) {
    cn_roots_free(&line->roots);
    free(line->folded);
}

/* Elements that stand for a mirrored pair count twice. */
static bool counts_twice(const cn_line_transform *line, size_t n) {
    const bool first = n == 0, last = n == line->length - 1;
    switch (line->kind) {
    case CLNUM_C2C:
    case CLNUM_R2C: return false;
    case CLNUM_C2R: return !first && 2 * n != line->length;
    case CLNUM_DCT1: return !first && !last;
    case CLNUM_DCT3: return !first;
    case CLNUM_DST3: return !last;
    default: return true;
    }
}

static cn_complex turned(const cn_line_transform *line, cn_complex value, size_t a, size_t b) {
    const size_t exponent = (size_t)(__extension__(unsigned __int128) a * b % line->roots.order);
    return exponent ? cn_complex_product(value, cn_root(&line->roots, exponent)) : value;
}

void cn_line_give(cn_line_transform *line, size_t index, cn_complex value) {
    const long double weight = counts_twice(line, index) ? 2 : 1;
    value = turned(line, line->inverse ? cn_conjugate(value) : value, 2 * index,
                   2 * line->first + shifts[line->kind].output);
    cn_complex *sum = &line->folded[index % (line->period / line->step)];
    *sum = (cn_complex){sum->re + weight * value.re, sum->im + weight * value.im};
}

clnum_status cn_line_take(cn_line_transform *line, cn_complex *outputs, size_t stride) {
    const size_t terms = line->period / line->step;
    CN_TRY(cn_host_fft(line->folded, terms));
    for (size_t j = 0; j < line->outputs; j++) {
        const size_t k = line->first + j * line->step;
        const cn_complex sum =
            turned(line, line->folded[j], shifts[line->kind].input, 2 * k + shifts[line->kind].output);
        outputs[j * stride] = line->kind >= CLNUM_DST1  ? (cn_complex){-sum.im, 0}
                              : line->kind >= CLNUM_C2R ? (cn_complex){sum.re, 0}
                              : line->inverse           ? cn_conjugate(sum)
                                                        : sum;
    }
    for (size_t j = 0; j < terms; j++)
        line->folded[j] = (cn_complex){0, 0};
    return CLNUM_OK;
}
