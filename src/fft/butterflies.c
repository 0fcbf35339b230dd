/* Writes straight-line forward transforms of up to 63 points. */
#include "fft/planner.h"
#include "reference/roots.h"

static void add_vector(cn_text *text, clnum_type precision, long double value) {
    cn_text_add(text, "(point)(");
    cn_text_add_real(text, precision, value);
    cn_text_add(text, ")");
}

/* The cosines of each output add up to -1/2, so the last sum can be taken out of the others at no cost. A
 * constant input then cancels exactly. */
static void add_centring(cn_text *text, clnum_type precision, size_t half) {
    cn_text_printf(text, "    first = point_fma(s%zu, ", half);
    add_vector(text, precision, -0.5L);
    cn_text_add(text, ", first);\n");
    for (size_t j = 1; j < half; j++)
        cn_text_printf(text, "    s%zu -= s%zu;\n", j, half);
}

/* Pairs the terms j and radix - j, so that cosines multiply sums and sines multiply differences. */
static void add_odd_prime(cn_text *text, clnum_type precision, size_t radix) {
    const size_t half = radix / 2;
    cn_text_add(text, "    point first = v[0], even, odd;\n");
    for (size_t j = 1; j <= half; j++)
        cn_text_printf(text,
                       "    point s%zu = v[%zu] + v[%zu], d%zu = point_times_minus_i(v[%zu] - v[%zu]);\n    "
                       "v[0] += s%zu;\n",
                       j, j, radix - j, j, j, radix - j, j);
    /* It adds 3% to the error of these, and more to that of larger primes; 3 cancels as it is. */
    const bool is_centred = radix == 5 || radix == 7;
    if (is_centred)
        add_centring(text, precision, half);
    for (size_t k = 1; k <= half; k++) {
        for (size_t j = 1; j <= half; j++) {
            const cn_complex root = cn_exact_root(j * k, radix);
            if (j < half || !is_centred) {
                cn_text_printf(text, "    even = point_fma(s%zu, ", j);
                add_vector(text, precision, root.re);
                cn_text_add(text, j == 1 ? ", first);\n" : ", even);\n");
            }
            cn_text_printf(text, j == 1 ? "    odd = (d%zu * " : "    odd = point_fma(d%zu, ", j);
            add_vector(text, precision, -root.im);
            cn_text_add(text, j == 1 ? ");\n" : ", odd);\n");
        }
        cn_text_printf(text, "    v[%zu] = even + odd, v[%zu] = even - odd;\n", k, radix - k);
    }
}

static void add_rotated(cn_text *text, clnum_type precision, size_t index, size_t turns, size_t radix) {
    if (4 * turns % radix == 0) {
        static const char *const quarters[] = {"(", "point_times_minus_i(", "-(", "-point_times_minus_i("};
        cn_text_printf(text, "%sa[%zu])", quarters[4 * turns / radix % 4], index);
        return;
    }
    const cn_complex root = cn_exact_root(turns, radix);
    cn_text_printf(text, "point_product(a[%zu], spread((real2)(", index);
    cn_text_add_real(text, precision, root.re);
    cn_text_add(text, ", ");
    cn_text_add_real(text, precision, root.im);
    cn_text_add(text, ")))");
}

/* Coprime factors need no twiddles between them (Good and Thomas); others do (Cooley and Tukey). */
static void add_composite(cn_text *text, clnum_type precision, size_t first, size_t second, bool coprime) {
    const size_t radix = first * second;
    cn_text_printf(text, "    point a[%zu], b[%zu];\n", radix, second);
    for (size_t j = 0; j < second; j++) {
        for (size_t i = 0; i < first; i++)
            cn_text_printf(text, "    a[%zu] = v[%zu];\n", j * first + i,
                           (i * second + j * (coprime ? first : 1)) % radix);
        cn_text_printf(text, "    dft%zu(a + %zu);\n", first, j * first);
    }
    for (size_t i = 0; i < first; i++) {
        for (size_t j = 0; j < second; j++) {
            cn_text_printf(text, "    b[%zu] = ", j);
            add_rotated(text, precision, j * first + i, coprime ? 0 : i * j, radix);
            cn_text_add(text, ";\n");
        }
        cn_text_printf(text, "    dft%zu(b);\n", second);
        for (size_t k = i; k < radix; k += first)
            cn_text_printf(text, "    v[%zu] = b[%zu];\n", k, coprime ? k % second : k / first);
    }
}

void cn_fft_add_butterfly(cn_text *text, clnum_type precision, size_t radix, uint64_t *defined) {
    if (*defined >> radix & 1)
        return;
    *defined |= (uint64_t)1 << radix;
    const size_t prime = cn_smallest_factor(radix);
    size_t power = prime;
    while (radix > 1 && radix % (power * prime) == 0)
        power *= prime;
    const size_t first = power < radix ? power : radix % 8 == 0 ? 4 : prime;
    if (first < radix) {
        cn_fft_add_butterfly(text, precision, first, defined);
        cn_fft_add_butterfly(text, precision, radix / first, defined);
    }
    cn_text_printf(text, "INLINE void dft%zu(point *v) {\n", radix);
    if (first < radix)
        add_composite(text, precision, first, radix / first, power < radix);
    else if (radix == 2)
        cn_text_add(text, "    const point first = v[0];\n    v[0] = first + v[1], v[1] = first - v[1];\n");
    else if (radix > 2)
        add_odd_prime(text, precision, radix);
    cn_text_add(text, "}\n");
}
