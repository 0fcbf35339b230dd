/* Reads a pass's input as the complex points of the core transform, by the IN_ settings of its format. From
 * the bottom up: an element of the array, a sample or term of the real transform that the line stands for,
 * and a point. src/fft/cosine.c explains the symmetries. */

INLINE real2 read_complex(const fft_job *job, long line, long i) {
    if (IN_STORED && i >= IN_STORED)
        return 0;
    const long index = line + i * IN_STRIDE;
    const fft_array array = array_of(job, IN_ARRAY);
    real2 value;
    if (IN_STORAGE == STORAGE_SPLIT)
        value =
            (real2)(*real_at(array, index),
                    *real_at(IN_ARRAY == ARRAY_INPUT ? job->input_imaginary : job->output_imaginary, index));
    else
        value = load_complex(complex_at(array, index), IN_STREAMING);
#ifdef COMPLEX_LOAD_HOOK
    if (IN_OUTERMOST)
        value = load_hook(value, index + IN_SHIFT, job->hook_data);
#endif
    return value;
}

INLINE real read_real(const fft_job *job, long line, long i) {
    if (IN_STORED && i >= IN_STORED)
        return 0;
    const long index = line + (IN_FLIP == FLIP_ORDER ? IN_LENGTH - 1 - i : i) * IN_STRIDE;
    real value = *real_at(array_of(job, IN_ARRAY), index);
#ifdef REAL_LOAD_HOOK
    if (IN_OUTERMOST)
        value = load_hook(value, index + IN_SHIFT, job->hook_data);
#endif
    if (IN_WEIGHTED_ENDS && (i == 0 || (IN_SYMMETRY == SYMMETRY_EVEN && i == IN_LENGTH - 1)))
        value *= SQRT_TWO;
    return IN_FLIP == FLIP_SIGNS && i & 1 ? -value : value;
}

INLINE real read_sample(const fft_job *job, long line, long n) {
    long i = n;
    if (IN_SYMMETRY == SYMMETRY_EVEN)
        i = min(n, (long)IN_PERIOD - n);
    else if (IN_SYMMETRY == SYMMETRY_ODD)
        i = min(n, (long)IN_PERIOD - n) - 1;
    else if (IN_SYMMETRY != SYMMETRY_NONE)
        i = 2 * n < IN_PERIOD ? 2 * n : 2 * (IN_PERIOD - n) - 1;
    if ((IN_SYMMETRY == SYMMETRY_ODD || IN_SYMMETRY == SYMMETRY_SHIFTED_PADDED) && (i < 0 || i >= IN_LENGTH))
        return 0;
    const real value = read_real(job, line, i);
    return IN_SYMMETRY == SYMMETRY_ODD && 2 * n > IN_PERIOD ? -value : value;
}

/* Term k, at most IN_PERIOD / 2. */
INLINE real2 read_spectrum(const fft_job *job, long line, long k) {
    if (IN_SYMMETRY == SYMMETRY_NONE)
        return read_complex(job, line, k);
    const real2 pair = (real2)(read_real(job, line, k), k ? read_real(job, line, IN_PERIOD - k) : 0);
    return conjugate(complex_product(pair, root_of_unity(job->tables + IN_ROOTS, IN_ROOT_BITS, k)));
}

INLINE real2 read_point(const fft_job *job, long line, long n) {
    if (IN_VIEW == VIEW_COMPLEX)
        return read_complex(job, line, n);
    if (IN_VIEW == VIEW_REALS)
        return (real2)(read_sample(job, line, n), 0);
    if (IN_VIEW == VIEW_REAL_PAIRS)
        return (real2)(read_sample(job, line, 2 * n), read_sample(job, line, 2 * n + 1));
    if (IN_VIEW == VIEW_QUARTER)
        return complex_product(
            (real2)(read_real(job, line, 2 * n), read_real(job, line, IN_LENGTH - 1 - 2 * n)),
            root_of_unity(job->tables + IN_ROOTS, IN_ROOT_BITS, n));
    if (IN_PERIOD % 2 == 0 && !IN_FOLD)
        return read_spectrum(job, line, n);
    /* Without a pair step, the core takes the whole spectrum. */
    const real2 term = read_spectrum(job, line, min(n, (long)IN_PERIOD - n));
    const real2 whole = (real2)(term.x, n == 0 || 2 * n == IN_PERIOD ? 0
                                        : 2 * n > IN_PERIOD          ? -term.y
                                                                     : term.y);
    return IN_FOLD && stands_for_two(n, IN_PERIOD, IN_FOLD) ? 2 * whole : whole;
}
