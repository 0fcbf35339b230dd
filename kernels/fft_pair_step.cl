/* The step between the half spectrum of 2 HALF real samples and the transform of their HALF pairs, on points
 * k and HALF - k at once. UNTANGLE goes to the half spectrum; TANGLE comes from it and leaves conjugates,
 * which a forward transform then inverts. */
INLINE void STEP(const fft_job *job) {
    const uint thread = fresh_thread_index();
    UNROLL_ROUNDS for (uint first = 0; first < ITEMS; first += THREADS) {
        const uint item = first + thread;
        if ((ITEMS % THREADS && item >= ITEMS) || (IDLES_IN_STEPS && !job->tables))
            continue;
        const fft_place place = PLACE;
        if ((LANES_0 && place.of[FORM_LANE_0] >= LANES_0) || (LANES_1 && place.of[FORM_LANE_1] >= LANES_1))
            continue;
        const long k = place.of[FORM_IN_POSITION], mirror = HALF - k;
        const long source = UNTANGLE && k == 0 ? 0 : mirror;
        local real2 *line = job->tile + (uint)place.of[FORM_TILE];
        real2 low = FROM_ARRAY ? read_point(job, place.of[FORM_IN_LINE], k) : line[FLAT_AT((uint)k)];
        real2 high =
            FROM_ARRAY ? read_point(job, place.of[FORM_IN_LINE], source) : line[FLAT_AT((uint)source)];
        const real2 root = root_of_unity(job->tables + ROOTS, ROOT_BITS, k);
        if (UNTANGLE) {
            const real2 even = (real)0.5f * (low + conjugate(high));
            const real2 odd = complex_product((real)0.5f * times_minus_i(low - conjugate(high)), root);
            low = even + odd;
            high = conjugate(even - odd);
        }
        if (OUTPUT_FILTER) {
            low = apply_filter(job, OUTPUT_FILTER, place.of[FORM_FILTER_LINE] + k, low);
            high = apply_filter(job, OUTPUT_FILTER, place.of[FORM_FILTER_LINE] + mirror, high);
        }
        if (TANGLE) {
            if (k == 0)
                low.y = high.y = 0;
            const real2 even = conjugate(low) + high;
            const real2 odd = complex_product(times_minus_i(conjugate(low) - high), root);
            low = even + odd;
            high = conjugate(even - odd);
        }
        const bool has_mirror = k != mirror && (k > 0 || !TANGLE);
        if (TO_ARRAY) {
            write_point(job, place.of[FORM_OUT_LINE], k, low);
            if (has_mirror)
                write_point(job, place.of[FORM_OUT_LINE], mirror, high);
        } else {
            line[FLAT_AT((uint)k)] = low;
            if (has_mirror)
                line[FLAT_AT((uint)mirror)] = high;
        }
    }
}
