/* Writes the complex points of the core transform to a pass's output. The OUT_ settings mirror the IN_ ones.
 */

INLINE void write_complex(const fft_job *job, long line, long i, real2 value) {
    if (OUT_STORED && i >= OUT_STORED)
        return;
    const long index = line + i * OUT_STRIDE;
    if (OUT_SCALED)
        value *= job->scale;
#ifdef COMPLEX_STORE_HOOK
    if (OUT_OUTERMOST)
        value = store_hook(value, index + OUT_SHIFT, job->hook_data);
#endif
    const fft_array array = array_of(job, OUT_ARRAY);
    if (OUT_STORAGE == STORAGE_SPLIT) {
        *real_at(array, index) = value.x;
        *real_at(OUT_ARRAY == ARRAY_INPUT ? job->input_imaginary : job->output_imaginary, index) = value.y;
    } else {
        store_complex(complex_at(array, index), value, OUT_STREAMING);
    }
}

INLINE void write_real(const fft_job *job, long line, long i, real value) {
    if (OUT_STORED && i >= OUT_STORED)
        return;
    const long index = line + (OUT_FLIP == FLIP_ORDER ? OUT_LENGTH - 1 - i : i) * OUT_STRIDE;
    if (OUT_WEIGHTED_ENDS && (i == 0 || (OUT_SYMMETRY == SYMMETRY_EVEN && i == OUT_LENGTH - 1)))
        value *= SQRT_TWO / 2;
    if (OUT_FLIP == FLIP_SIGNS && i & 1)
        value = -value;
    if (OUT_SCALED)
        value *= job->scale;
#ifdef REAL_STORE_HOOK
    if (OUT_OUTERMOST)
        value = store_hook(value, index + OUT_SHIFT, job->hook_data);
#endif
    *real_at(array_of(job, OUT_ARRAY), index) = value;
}

INLINE void write_sample(const fft_job *job, long line, long n, real value) {
    const long shifted = 2 * n < OUT_PERIOD ? 2 * n : 2 * (OUT_PERIOD - n) - 1;
    write_real(job, line, OUT_SYMMETRY == SYMMETRY_NONE ? n : shifted, value);
}

INLINE void write_sample_pair(const fft_job *job, long line, long n, real2 value) {
#ifndef REAL_STORE_HOOK
    /* One store where the line's address, known only now, allows it. */
    const fft_array array = array_of(job, OUT_ARRAY);
    if (OUT_SYMMETRY == SYMMETRY_NONE && OUT_STRIDE == 1 && !OUT_STORED &&
        (size_t)real_at(array, line) % sizeof(real2) == 0) {
        store_complex((global real2 *)real_at(array, line) + n, OUT_SCALED ? value * job->scale : value,
                      OUT_STREAMING);
        return;
    }
#endif
    write_sample(job, line, 2 * n, value.x);
    write_sample(job, line, 2 * n + 1, value.y);
}

/* Term k, at most OUT_PERIOD / 2. */
INLINE void write_spectrum(const fft_job *job, long line, long k, real2 term) {
    if (OUT_SYMMETRY == SYMMETRY_NONE) {
        write_complex(job, line, k, term);
    } else if (OUT_SYMMETRY == SYMMETRY_EVEN) {
        write_real(job, line, k, term.x);
    } else if (OUT_SYMMETRY == SYMMETRY_ODD) {
        if (k > 0 && k <= OUT_LENGTH)
            write_real(job, line, k - 1, -term.y);
    } else if (OUT_SYMMETRY == SYMMETRY_SHIFTED || k & 1) {
        const int halving = OUT_SYMMETRY == SYMMETRY_SHIFTED_PADDED;
        const real2 pair =
            2 * complex_product(term, root_of_unity(job->tables + OUT_ROOTS, OUT_ROOT_BITS, k));
        write_real(job, line, k >> halving, pair.x);
        if (k > 0 && 2 * k < OUT_PERIOD)
            write_real(job, line, (OUT_PERIOD - k) >> halving, -pair.y);
    }
}

INLINE void write_point(const fft_job *job, long line, long n, real2 value) {
    if (OUT_VIEW == VIEW_COMPLEX) {
        write_complex(job, line, n, value);
    } else if (OUT_VIEW == VIEW_REALS) {
        write_sample(job, line, n, value.x);
    } else if (OUT_VIEW == VIEW_REAL_PAIRS) {
        write_sample_pair(job, line, n, value);
    } else if (OUT_VIEW == VIEW_SPECTRUM) {
        const bool mirrored = OUT_FOLD && 2 * n > OUT_PERIOD;
        if (!mirrored || stands_for_two(n, OUT_PERIOD, OUT_FOLD))
            write_spectrum(job, line, mirrored ? OUT_PERIOD - n : n, mirrored ? conjugate(value) : value);
    } else {
        const real2 pair =
            2 * complex_product(value, root_of_unity(job->tables + OUT_ROOTS, OUT_ROOT_BITS, n));
        write_real(job, line, 2 * n, pair.x);
        write_real(job, line, OUT_LENGTH - 1 - 2 * n, -pair.y);
    }
}
