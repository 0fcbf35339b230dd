/* The two loops on which a CPU's levels 1 and 2 rest. A run that is no whole number of vectors ends with one
 * that overlaps the one before. */
#include "blas/element_vector.cl"

#define LANE_NUMBER(lane, unused) (lane)

typedef struct product_sums {
    vector straight, crossed;
} product_sums;

INLINE void add_product(product_sums *sums, vector a, vector x) {
    sums->straight = fma(a, x, sums->straight);
    if (CLNUM_COMPLEX)
        sums->crossed = fma(a, SWAPPED(x), sums->crossed);
}

INLINE element total_of(product_sums sums, bool conjugated) {
    const element straight = sum_of_elements(sums.straight);
#if CLNUM_COMPLEX
    const element crossed = sum_of_elements(sums.crossed);
    return (element)(straight.x, crossed.x) + (real)(conjugated ? -1 : 1) * (element)(-straight.y, crossed.y);
#else
    return straight;
#endif
}

INLINE product_sums added(product_sums a, product_sums b) {
    return (product_sums){a.straight + b.straight, a.crossed + b.crossed};
}

/* The dot products of x with one line, or with four. Either way, four sums grow side by side. */
INLINE void dots_of_vectors(element *dots, global const element *const *a, int lines, bool conjugated,
                            global const element *x, long x_stride, long count) {
    const product_sums none = {(vector)-0.0f, (vector)-0.0f};
    product_sums sums[4] = {none, none, none, none};
    long at = 0;
    for (; lines == 1 && at + 4 * SQUARE <= count; at += 4 * SQUARE)
        UNROLL for (int i = 0; i < 4; i++) {
            add_product(&sums[i], load_vector(*a + at + i * SQUARE),
                        load_elements(x + (at + i * SQUARE) * x_stride, x_stride));
        }
    ROLLED for (; at + SQUARE <= count; at += SQUARE) UNROLL for (int i = 0; i < lines; i++) {
        add_product(&sums[i], load_vector(a[i] + at), load_elements(x + at * x_stride, x_stride));
    }
    const long last = count - SQUARE;
    const vector lanes = {JOIN(LIST_, WIDTH)(LANE_NUMBER, 0, 0)}, first_new = (at - last) * UNIT;
    UNROLL for (int i = 0; i < lines; i++) {
        if (at < count)
            add_product(&sums[i], lanes < first_new ? (vector)0 : load_vector(a[i] + last),
                        lanes < first_new ? (vector)-0.0f : load_elements(x + last * x_stride, x_stride));
        dots[i] = total_of(lines > 1 ? sums[i] : added(added(sums[0], sums[1]), added(sums[2], sums[3])),
                           conjugated);
    }
}

/* The sum of a[i] x[i], or of conj(a[i]) x[i]. */
INLINE element dot_run(global const element *a, bool conjugated, global const element *x, long x_stride,
                       long count) {
    element sum = NO_TERMS;
    if (count >= SQUARE && x_stride == 1)
        dots_of_vectors(&sum, &a, 1, conjugated, x, 1, count);
    else if (count >= SQUARE)
        dots_of_vectors(&sum, &a, 1, conjugated, x, x_stride, count);
    else
        ROLLED for (int i = 0; i < count; i++) sum =
            multiply_add(conjugate_if(conjugated, a[i]), x[i * x_stride], sum);
    return sum;
}

/* A term of add_runs(): a factor times x, or times its conjugate. */
typedef struct run_term {
    element factor;
    global const element *x;
} run_term;

INLINE vector plus_terms(global const element *y, const run_term *terms, int term_count, bool conjugated,
                         long at) {
    vector sum = load_vector(y + at);
    UNROLL for (int i = 0; i < term_count; i++) {
        sum = multiply_add_all(multiplier_of(terms[i].factor, conjugated), load_vector(terms[i].x + at), sum);
    }
    return sum;
}

/* Adds the terms to y. */
INLINE void add_runs(global element *y, long y_stride, const run_term *terms, int term_count, bool conjugated,
                     long x_stride, long count) {
    if (count >= SQUARE && x_stride == 1 && y_stride == 1) {
        const vector end = plus_terms(y, terms, term_count, conjugated, count - SQUARE);
        _Pragma("unroll 2") for (long at = 0; at < count - SQUARE; at += SQUARE)
            store_vector(y + at, plus_terms(y, terms, term_count, conjugated, at));
        store_vector(y + count - SQUARE, end);
        return;
    }
    ROLLED for (long at = 0; at < count; at++) {
        element sum = y[at * y_stride];
        UNROLL for (int i = 0; i < term_count; i++) {
            sum = multiply_add(terms[i].factor, conjugate_if(conjugated, terms[i].x[at * x_stride]), sum);
        }
        y[at * y_stride] = sum;
    }
}
