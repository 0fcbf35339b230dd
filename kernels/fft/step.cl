/* One step of a pass: butterflies along one digit of the tile, each in place. An item loads RADIX points,
 * applies what comes BEFORE, the BUTTERFLY and what comes AFTER, and stores them. tile.cl explains `phase`
 * and `kept`.
 *
 * Reads the settings of the step and its pass (src/fft/settings.h), and from source.c or quick.cl:
 *   PLACE, ACROSS    the forms of an item's first point, and what each further point adds to them
 *   FLAT_AT          the tile address of a position, where the step does not see the axis as digits
 *   OUTER_LOOPS      on a CPU, loops over an item's slower digits; OUTER_ITEMS counts the items passed
 *   UNROLL_ROUNDS    the pragma of the loop over rounds
 *   REPEATS          as TAKE_ITEM explains
 *   FETCHES          the cache lines that an item prefetches, after the FETCHED of earlier steps */
#define AT(form) (place.of[form] + r * across.of[form] + lane * BESIDE(form))
#define IS_BELOW(limit, form) (!limit || AT(form) < limit)
#define IS_READ ((!INPUTS || r < INPUTS) && IS_BELOW(CHIRP_IN, FORM_IN_INDEX))
#define IS_WRITTEN                                                                                           \
    ((!OUTPUTS || r < OUTPUTS) && IS_BELOW(WRITE_LIMIT, FORM_OUT_POSITION) &&                                \
     IS_BELOW(CHIRP_OUT, FORM_OUT_INDEX))
#define FILTERED(value, kind, form)                                                                          \
    times_entry(value, job->filter + AT(FORM_FILTER_LINE) + AT(form) * FILTER_STRIDE,                        \
                BESIDE(FORM_FILTER_LINE) + BESIDE(form) * FILTER_STRIDE, lanes,                              \
                kind == FILTER_CALLER_CONJUGATE)
/* Positions rise from lane to lane, so a limit cuts off the last lanes. */
#define LANES_BELOW(limit, form)                                                                             \
    (limit && BESIDE(form) ? min(DIVIDE_UP(limit - AT(form), max(1L, BESIDE(form))), (long)live) : live)

STEP_FUNCTION void STEP(const fft_job *job, int phase, real *kept) {
    BEGIN_STEP;
    const fft_place across = ACROSS;
    OUTER_LOOPS UNROLL_ROUNDS for (uint first = 0; first < ITEMS; first += THREADS) {
        TAKE_ITEM;
        const int lane = 0, live = LIVE_AT(place);
        const uint position = PERMUTED ? RADER_SLOT(place.of[FORM_IN_INDEX]) : place.of[FORM_IN_INDEX];
        const uint start = (uint)place.of[FORM_TILE] + FLAT_AT(position), held = first / THREADS * RADIX;
        const int apart = across.of[FORM_TILE];
        if (HALVED && phase != WORKS) {
            UNROLL for (int r = 0; r < RADIX; r++) {
                if (phase == TAKES ? IS_READ : IS_WRITTEN)
                    EXCHANGE_PART(SLOT_AT(start, r * apart), held + r);
            }
            continue;
        }

#if FETCHES
        UNROLL for (uint i = 0; i < FETCHES; i++) {
            fetch_input(job, FETCHED + (OUTER_ITEMS + item) * FETCHES + i);
            if (!OUT_STREAMING)
                fetch_output(job, FETCHED + (OUTER_ITEMS + item) * FETCHES + i);
        }
#endif
        point v[RADIX];
        UNROLL for (int r = 0; r < RADIX; r++) {
            v[r] = 0;
            if (!IS_READ)
                continue;
            if (FROM_ARRAY)
                GATHER(v[r], IS_READ ? read_point(job, AT(FORM_IN_LINE), AT(FORM_IN_POSITION)) : 0);
            else
                v[r] = LOAD_POINT(SLOT_AT(start, r * apart), held + r);
            if (CONJUGATE_IN)
                v[r] = point_conjugate(v[r]);
            if (CHIRP_IN)
                v[r] = CHIRP_INPUT(v[r], LANES_BELOW(CHIRP_IN, FORM_IN_INDEX));
        }

        global const real2 *twiddles = job->tables + TWIDDLES + place.of[FORM_TWIDDLE];
        global const real2 *outer_twiddles = job->tables + OUTER_TWIDDLES + place.of[FORM_COLUMN];
        point outer_twiddle = 0;
        if (OUTER_TWIDDLE != NEVER)
            GATHER(outer_twiddle,
                   root_of_unity(job->tables + ROOTS, ROOT_BITS,
                                 place.of[FORM_ROW] * (place.of[FORM_COLUMN] + lane * BESIDE(FORM_COLUMN))));
        if (OUTER_TWIDDLE == BEFORE)
            rotate_points(v, RADIX, outer_twiddles, COLUMNS, BESIDE(FORM_COLUMN), live, true, outer_twiddle);
        if (TWIDDLE == BEFORE)
            twiddle_points(v, INPUTS ? INPUTS : RADIX, twiddles, SPAN);
        BUTTERFLY(v);
        if (CONVOLVE) {
            /* The inverse transform is a forward one on conjugates; Rader's method takes it reversed instead.
             */
            const point sum = v[0];
            const int lanes = live;
            UNROLL for (int r = 0; r < RADIX; r++) {
                v[r] = FILTER >= FILTER_BLUESTEIN
                           ? times_entry(v[r], job->tables + FILTER_TABLE + AT(FORM_FREQUENCY),
                                         BESIDE(FORM_FREQUENCY), live, false)
                           : FILTERED(v[r], FILTER, FORM_FREQUENCY);
                if (FILTER != FILTER_RADER)
                    v[r] = point_conjugate(v[r]);
            }
#if !HALVED
            if (FILTER == FILTER_RADER && place.of[FORM_FREQUENCY] == 0)
                RADER_ADD_FIRST(v[0], sum, SLOT_AT(start, SPARE_SLOT));
#endif
            BUTTERFLY(v);
        }
        if (TWIDDLE == AFTER)
            twiddle_points(v, OUTPUTS ? OUTPUTS : RADIX, twiddles, SPAN);
        if (OUTER_TWIDDLE == AFTER)
            rotate_points(v, RADIX, outer_twiddles, COLUMNS, BESIDE(FORM_COLUMN), live, true, outer_twiddle);

        UNROLL for (int r = 0; r < RADIX; r++) {
            if (!IS_WRITTEN)
                continue;
            const int lanes = min((int)LANES_BELOW(WRITE_LIMIT, FORM_OUT_POSITION),
                                  (int)LANES_BELOW(CHIRP_OUT, FORM_OUT_INDEX));
            if (CHIRP_OUT)
                v[r] = CHIRP_OUTPUT(v[r], lanes);
            if (CONJUGATE_OUT)
                v[r] = point_conjugate(v[r]);
            if (OUTPUT_FILTER)
                v[r] = FILTERED(v[r], OUTPUT_FILTER, FORM_OUT_POSITION);
            if (TO_ARRAY)
                SCATTER(v[r],
                        if (IS_WRITTEN) write_point(job, AT(FORM_OUT_LINE), AT(FORM_OUT_POSITION), value));
            else
                STORE_POINT(SLOT_AT(start, r * apart), held + r, v[r]);
        }
    }
}

#undef AT
#undef IS_BELOW
#undef IS_READ
#undef IS_WRITTEN
#undef FILTERED
#undef LANES_BELOW
