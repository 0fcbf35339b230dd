/* One step of a pass: butterflies along one digit of the tile, each in place. Radix 1 only moves points.
 * PLACE locates the first point of an item and ACROSS the distance to its next; FLAT_AT gives the tile
 * address of a position where the step does not see the axis as digits. Settings are constants, except in a
 * quick plan. */
#define AT(form) (place.of[form] + r * across.of[form])

INLINE void STEP(const fft_job *job) {
    const uint thread = fresh_thread_index();
    const fft_place across = ACROSS;
    UNROLL_ROUNDS for (uint first = 0; first < ITEMS; first += THREADS) {
        const uint item = first + thread;
        if ((ITEMS % THREADS && item >= ITEMS) || (IDLES_IN_STEPS && !job->tables))
            continue;
        const fft_place place = PLACE;
        if ((LANES_0 && place.of[FORM_LANE_0] >= LANES_0) || (LANES_1 && place.of[FORM_LANE_1] >= LANES_1))
            continue;
        uint position = place.of[FORM_IN_POSITION];
        if (RADER_MOVE)
            position = ((global const uint *)(job->tables + RADER_ORDER))[position];
        local real2 *points = job->tile + (uint)place.of[FORM_TILE] + FLAT_AT(position);
        const int apart = across.of[FORM_TILE];

        real2 v[RADIX];
        UNROLL for (int r = 0; r < RADIX; r++) {
            v[r] = 0;
            if (READ_LIMIT && AT(FORM_IN_POSITION) >= READ_LIMIT)
                continue;
            v[r] = FROM_ARRAY ? read_point(job, AT(FORM_IN_LINE), AT(FORM_IN_POSITION)) : points[r * apart];
            if (CONJUGATE_IN)
                v[r] = conjugate(v[r]);
            if (CHIRP_IN)
                v[r] = complex_product(v[r], job->tables[CHIRP + AT(FORM_IN_POSITION)]);
        }

        global const real2 *twiddles = job->tables + TWIDDLES + place.of[FORM_TWIDDLE];
        global const real2 *twists = job->tables + TWISTS + place.of[FORM_TWIST_COLUMN];
        real2 twist = 0;
        if (TWIST != NEVER)
            twist = root_of_unity(job->tables + ROOTS, ROOT_BITS,
                                  place.of[FORM_TWIST_ROW] * place.of[FORM_TWIST_COLUMN]);
        if (TWIST == BEFORE)
            rotate_points(v, RADIX, twists, TWIST_COLUMNS, true, twist);
        if (TWIDDLE == BEFORE)
            rotate_points(v, RADIX, twiddles, SPAN, false, 0);
        BUTTERFLY(v);
        if (CONVOLVE) {
            /* The inverse transform is a forward one on conjugates. Rader's method takes its result reversed
             * instead, and keeps the line's first element in a spare slot. */
            const real2 sum = v[0];
            UNROLL for (int r = 0; r < RADIX; r++) {
                v[r] = FILTER >= FILTER_BLUESTEIN
                           ? complex_product(v[r], job->tables[FILTER_TABLE + AT(FORM_FREQUENCY)])
                           : apply_filter(job, FILTER,
                                          AT(FORM_FILTER_LINE) + AT(FORM_FREQUENCY) * FILTER_STRIDE, v[r]);
                if (FILTER != FILTER_RADER)
                    v[r] = conjugate(v[r]);
            }
            if (FILTER == FILTER_RADER && place.of[FORM_FREQUENCY] == 0) {
                v[0] += points[SPARE_SLOT];
                points[SPARE_SLOT] += sum;
            }
            BUTTERFLY(v);
        }
        if (TWIDDLE == AFTER)
            rotate_points(v, RADIX, twiddles, SPAN, false, 0);
        if (TWIST == AFTER)
            rotate_points(v, RADIX, twists, TWIST_COLUMNS, true, twist);

        UNROLL for (int r = 0; r < RADIX; r++) {
            if (WRITE_LIMIT && AT(FORM_OUT_POSITION) >= WRITE_LIMIT)
                continue;
            if (CHIRP_OUT)
                v[r] = complex_product(conjugate(v[r]), job->tables[CHIRP + AT(FORM_OUT_POSITION)]);
            if (CONJUGATE_OUT)
                v[r] = conjugate(v[r]);
            if (OUTPUT_FILTER)
                v[r] = apply_filter(job, OUTPUT_FILTER,
                                    AT(FORM_FILTER_LINE) + AT(FORM_OUT_POSITION) * FILTER_STRIDE, v[r]);
            if (TO_ARRAY)
                write_point(job, AT(FORM_OUT_LINE), AT(FORM_OUT_POSITION), v[r]);
            else
                points[r * apart] = v[r];
        }
    }
}

#undef AT
