/* On a CPU, a move between the tile and lines that hold nothing but plain points, in runs of RUN items. It
 * takes a whole cache line of each line at once, since lines often compete for one set of the cache.
 * Also reads ITEMS, FROM_ARRAY, TO_ARRAY, CONJUGATE_IN, CONJUGATE_OUT and the format of that array. */
#define LINE (FROM_ARRAY ? FORM_IN_LINE : FORM_OUT_LINE)
#define FORMAT(setting) (FROM_ARRAY ? IN_##setting : OUT_##setting)
#define FORMAT_OFFSET(of)                                                                                    \
    ((of(LINE) + of(LINE + 1) * FORMAT(STRIDE) * (FORMAT(VIEW) == VIEW_REAL_PAIRS ? 2 : 1)) *                \
     (FORMAT(STORAGE) == STORAGE_REAL ? 1 : 2))
#define OF_PLACE(form) place.of[form]
#define SQUARES (RUN < LINE_SQUARES * SQUARE_POINTS ? 1 : LINE_SQUARES)
#define BLOCK (SQUARES * SQUARE_POINTS)

INLINE local point *JOIN(STEP, _point)(const fft_job *job, uint item) {
    const fft_place place = PLACE;
    return job->tile + (uint)place.of[FORM_TILE] + FLAT_AT((uint)place.of[FORM_IN_POSITION]);
}

INLINE void JOIN(STEP, _block)(const fft_job *job, uint item, global real *line, int live, bool streaming) {
    vector rows[SQUARES][SQUARE];
    UNROLL for (int e = 0; e < SQUARES * SQUARE * FROM_ARRAY; e++) {
        rows[e % SQUARES][e / SQUARES] =
            load_vector(line + min(e / SQUARES, live - 1) * FORMAT_OFFSET(BESIDE) + e % SQUARES * WIDTH);
    }
    UNROLL for (int square = 0; square < SQUARES; square++) {
        __private vector *parts = rows[square];
        if (FROM_ARRAY)
            transpose(parts);
        UNROLL for (int i = 0; i < SQUARE; i += 2) {
            local point *own = JOIN(STEP, _point)(job, item + square * SQUARE_POINTS + i / 2);
            const point value = FROM_ARRAY   ? (point)(parts[i], parts[i + 1])
                                : OUT_SCALED ? *own * job->scale
                                             : *own;
            const point moved = CONJUGATE_IN || CONJUGATE_OUT ? point_conjugate(value) : value;
            if (FROM_ARRAY)
                *own = moved;
            parts[i] = moved.lo;
            parts[i + 1] = moved.hi;
        }
        if (TO_ARRAY)
            transpose(parts);
    }
    UNROLL for (int e = 0; e < SQUARES * SQUARE * TO_ARRAY; e++) {
        global real *to = line + e / SQUARES * FORMAT_OFFSET(BESIDE) + e % SQUARES * WIDTH;
        if (e / SQUARES < live && streaming)
            STREAM(rows[e % SQUARES][e / SQUARES], (global vector *)to);
        else if (e / SQUARES < live)
            store_vector(to, rows[e % SQUARES][e / SQUARES]);
    }
}

INLINE void STEP(const fft_job *job, int phase, real *kept) {
    const fft_array array = array_of(job, FORMAT(ARRAY));
    for (uint item = 0; item < ITEMS; item += RUN) {
        const fft_place place = PLACE;
        if (IS_BEYOND(place))
            continue;
        global real *line =
            (FORMAT(STORAGE) == STORAGE_REAL ? real_at(array, 0) : (global real *)complex_at(array, 0)) +
            FORMAT_OFFSET(OF_PLACE);
        const bool streaming = TO_ARRAY && OUT_STREAMING && RUN % BLOCK == 0 &&
                               SQUARES * sizeof(vector) == 64 &&
                               ((size_t)line | FORMAT_OFFSET(BESIDE) * sizeof(real)) % 64 == 0;
        /* The last block may overlap the one before it. */
        ROLLED for (uint at = 0; at < RUN; at += BLOCK) {
            const uint first = RUN % BLOCK ? min(at, (uint)(RUN - BLOCK)) : at;
            JOIN(STEP, _block)(job, item + first, line + 2 * first, LIVE_AT(place), streaming);
        }
    }
    if (TO_ARRAY && OUT_STREAMING)
        end_streaming();
}

#undef LINE
#undef FORMAT
#undef FORMAT_OFFSET
#undef OF_PLACE
#undef SQUARES
#undef BLOCK
