/* The step between the half spectrum of 2 HALF real samples and the transform of their HALF pairs, on points
 * k and HALF - k at once. UNTANGLE goes to the half spectrum; TANGLE comes from it and leaves conjugates,
 * which a forward transform then inverts. */
#define LINE_OF(form) (place.of[form] + lane * BESIDE(form))
/* Rader's prime is the lowest digit of a position before the transform, and the highest after it. */
#define SLOT_OF(k)                                                                                           \
    rader_slot(job->tables + RADER_ORDER,                                                                    \
               TANGLE ? k % max(1u, (uint)PRIME) : k / (uint)(HALF / max(1L, (long)PRIME)))
#define POINT_AT(k) (PERMUTED ? FLAT_AT(SLOT_OF(k)) + COFACTOR_AT(k) : FLAT_AT(k))

STEP_FUNCTION void STEP(const fft_job *job) {
    const uint thread = fresh_thread_index();
    OUTER_LOOPS UNROLL_ROUNDS for (uint first = 0; first < ITEMS; first += THREADS) {
        const uint item = first + thread;
        if ((ITEMS % THREADS && item >= ITEMS) || (IDLES_IN_STEPS && !job->tables))
            continue;
        const fft_place place = PLACE;
        if ((LANES_0 && place.of[FORM_LANE_0] >= LANES_0) || (LANES_1 && place.of[FORM_LANE_1] >= LANES_1))
            continue;
        const long k = place.of[FORM_IN_POSITION], mirror = HALF - k;
        const long source = UNTANGLE && k == 0 ? 0 : mirror;
        const int lane = 0, live = LIVE_AT(place);
        local point *line = job->tile + (uint)place.of[FORM_TILE];
        point low, high;
        if (FROM_ARRAY) {
            GATHER(low, read_point(job, LINE_OF(FORM_IN_LINE), k));
            GATHER(high, read_point(job, LINE_OF(FORM_IN_LINE), source));
        } else {
            low = line[POINT_AT((uint)k)];
            high = line[POINT_AT((uint)source)];
        }
        const point root = spread(root_of_unity(job->tables + ROOTS, ROOT_BITS, k));
        if (UNTANGLE) {
            const point even = (real)0.5f * (low + point_conjugate(high));
            const point odd =
                point_product((real)0.5f * point_times_minus_i(low - point_conjugate(high)), root);
            low = even + odd;
            high = point_conjugate(even - odd);
        }
        if (OUTPUT_FILTER) {
            global const real2 *filter = job->filter + place.of[FORM_FILTER_LINE];
            low = times_entry(low, filter + k, BESIDE(FORM_FILTER_LINE), live,
                              OUTPUT_FILTER == FILTER_CALLER_CONJUGATE);
            high = times_entry(high, filter + mirror, BESIDE(FORM_FILTER_LINE), live,
                               OUTPUT_FILTER == FILTER_CALLER_CONJUGATE);
        }
        if (TANGLE) {
            if (k == 0) {
                low = without_imaginary(low);
                high = without_imaginary(high);
            }
            const point even = point_conjugate(low) + high;
            const point odd = point_product(point_times_minus_i(point_conjugate(low) - high), root);
            low = even + odd;
            high = point_conjugate(even - odd);
        }
        const bool has_mirror = k != mirror && (k > 0 || !TANGLE);
        if (TO_ARRAY) {
            SCATTER(low, write_point(job, LINE_OF(FORM_OUT_LINE), k, value));
            if (has_mirror)
                SCATTER(high, write_point(job, LINE_OF(FORM_OUT_LINE), mirror, value));
        } else {
            line[POINT_AT((uint)k)] = low;
            if (has_mirror)
                line[POINT_AT((uint)mirror)] = high;
        }
    }
}

#undef LINE_OF
#undef SLOT_OF
#undef POINT_AT
