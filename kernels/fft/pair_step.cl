/* The step between the half spectrum of 2 HALF real samples and the transform of their HALF pairs, on points
 * k and HALF - k at once. R2C_POST goes to the half spectrum; C2R_PRE comes from it and leaves conjugates,
 * which a forward transform then inverts. In a pass of its own, a vector's lanes may be neighbouring k.
 * Also reads ITEMS, FROM_ARRAY, TO_ARRAY, OUTPUT_FILTER, PERMUTED, ROOTS and ROOT_BITS. */
#define K_BESIDE BESIDE(FORM_IN_POSITION)
#define OWN_K (k + lane * K_BESIDE)
#define HAS_MIRROR(k) (2 * (k) != HALF && ((k) > 0 || !C2R_PRE))
#define LINE_OF(form) (place.of[form] + lane * BESIDE(form))
#define POINT_AT(k) (PERMUTED ? RADER_POINT_AT(k) : FLAT_AT(k))

STEP_FUNCTION void STEP(const fft_job *job, int phase, real *kept) {
    BEGIN_STEP;
    OUTER_LOOPS UNROLL_ROUNDS for (uint first = 0; first < ITEMS; first += THREADS) {
        TAKE_ITEM;
        const long k = place.of[FORM_IN_POSITION], mirror = HALF - k;
        const long source = R2C_POST && k == 0 ? 0 : mirror;
        const int lane = 0, live = LIVE_AT(place);
        local tile_slot *line = job->tile + (uint)place.of[FORM_TILE];
        const uint held = first / THREADS * 2;
        if (HALVED && phase != WORKS) {
            EXCHANGE_PART(line[POINT_AT((uint)k)], held);
            if (phase == TAKES || HAS_MIRROR(k))
                EXCHANGE_PART(line[POINT_AT((uint)(phase == TAKES ? source : mirror))], held + 1);
            continue;
        }
        point low, high;
        if (FROM_ARRAY) {
            GATHER(low, read_point(job, LINE_OF(FORM_IN_LINE), OWN_K));
            GATHER(high, read_point(job, LINE_OF(FORM_IN_LINE), lane * K_BESIDE ? HALF - OWN_K : source));
        } else {
            low = LOAD_POINT(line[POINT_AT((uint)k)], held);
            high = LOAD_POINT(line[POINT_AT((uint)source)], held + 1);
        }
        point root = spread(root_of_unity(job->tables + ROOTS, ROOT_BITS, k));
        if (K_BESIDE)
            GATHER(root, root_of_unity(job->tables + ROOTS, ROOT_BITS, OWN_K));
        if (R2C_POST) {
            const point even = (real)0.5f * (low + point_conjugate(high));
            const point odd =
                point_product((real)0.5f * point_times_minus_i(low - point_conjugate(high)), root);
            low = even + odd;
            high = point_conjugate(even - odd);
        }
        if (OUTPUT_FILTER) {
            global const real2 *filter = job->filter + place.of[FORM_FILTER_LINE];
            low = times_entry(low, filter + k, BESIDE(FORM_FILTER_LINE) + K_BESIDE, live,
                              OUTPUT_FILTER == FILTER_CALLER_CONJUGATE);
            high = times_entry(high, filter + mirror, BESIDE(FORM_FILTER_LINE) - K_BESIDE, live,
                               OUTPUT_FILTER == FILTER_CALLER_CONJUGATE);
        }
        if (C2R_PRE) {
            if (k == 0) {
                low = without_imaginary(low, K_BESIDE ? 1 : VECTOR_LANES);
                high = without_imaginary(high, K_BESIDE ? 1 : VECTOR_LANES);
            }
            const point even = point_conjugate(low) + high;
            const point odd = point_product(point_times_minus_i(point_conjugate(low) - high), root);
            low = even + odd;
            high = point_conjugate(even - odd);
        }
        if (TO_ARRAY) {
            SCATTER(low, write_point(job, LINE_OF(FORM_OUT_LINE), OWN_K, value));
            if (HAS_MIRROR(k) && HAS_MIRROR(k + (live - 1) * K_BESIDE))
                SCATTER(high, write_point(job, LINE_OF(FORM_OUT_LINE), HALF - OWN_K, value));
            else if (K_BESIDE)
                SCATTER(high,
                        if (HAS_MIRROR(OWN_K)) write_point(job, LINE_OF(FORM_OUT_LINE), HALF - OWN_K, value));
        } else {
            STORE_POINT(line[POINT_AT((uint)k)], held, low);
            if (HAS_MIRROR(k))
                STORE_POINT(line[POINT_AT((uint)mirror)], held + 1, high);
        }
    }
}

#undef K_BESIDE
#undef OWN_K
#undef HAS_MIRROR
#undef LINE_OF
#undef POINT_AT
