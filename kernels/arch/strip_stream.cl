/* Brings packed blocks through local memory to arch/warp_units.cl, in steps of 32 bytes of depth, of which
 * STAGES are in flight. It follows arch/unit_sums.cl. The includer sets:
 * - PLANES: of each factor; SLAB_CHUNKS: how far a block of 128 lines lies from that of the next depths
 * - TERMS: the products of planes that are summed, with WHOLE_PLANE(term) and HALVED_PLANE(term) */
#include "arch/async_copy.cl"
#include "arch/warp_units.cl"

/* A step of 128 lines has one chunk for each work-item. */
#define STEP_CHUNKS 256
#define WHOLE_BLOCKS (PLANES * WHOLE_LINES / 128)
#define STAGE_CHUNKS ((WHOLE_BLOCKS + PLANES) * STEP_CHUNKS)
#define SLAB_STEPS (LINE_CHUNKS / 2)

typedef struct whole_planes {
    whole_strip of[PLANES];
} whole_planes;

typedef struct halved_planes {
    halved_strip of[PLANES][STRIPS];
} halved_planes;

typedef struct strip_stream {
    local uint4 *stages;
    global const uint4 *whole, *halved;
    uint spacing; /* of the whole factor's blocks of 128 lines; the other's planes are adjacent */
    uint steps, copied, stage;
    /* Loaded early, so that the units have work while the group meets at a barrier. */
    whole_planes next_whole;
    halved_planes next_halved;
} strip_stream;

INLINE void copy_step(strip_stream *stream, uint stage) {
    const uint step = stream->copied++, thread = thread_index();
    const size_t at = (size_t)(step / SLAB_STEPS) * SLAB_CHUNKS + step % SLAB_STEPS * 16 +
                      packed_chunk(thread / 16 * 8, 0) + thread % 16;
    if (step < stream->steps) {
        UNROLL for (int block = 0; block < WHOLE_BLOCKS + PLANES; block++) {
            copy_async(stream->stages + stage * STAGE_CHUNKS + block * STEP_CHUNKS + thread,
                       block < WHOLE_BLOCKS
                           ? stream->whole + at + block * stream->spacing
                           : stream->halved + at + (block - WHOLE_BLOCKS) * 128 * LINE_CHUNKS,
                       16, 16);
        }
    }
    commit_copies();
}

/* The strip that holds this line of a block of the current stage. */
INLINE local const uint4 *strip_at(const strip_stream *stream, int block, uint line) {
    return stream->stages + stream->stage * STAGE_CHUNKS + block * STEP_CHUNKS + line / 16 * 32;
}

INLINE void load_whole(strip_stream *stream, int strip) {
    UNROLL for (int plane = 0; plane < PLANES; plane++) {
        stream->next_whole.of[plane] = load_whole_strip(strip_at(stream, plane, sum_place(0).x) + strip * 32);
    }
}

INLINE void begin_step(strip_stream *stream) {
    load_whole(stream, 0);
    UNROLL for (int i = 0; i < PLANES * STRIPS; i++) {
        stream->next_halved.of[i / STRIPS][i % STRIPS] =
            load_halved_strip(strip_at(stream, WHOLE_BLOCKS + i / STRIPS, sum_place(0).y) + i % STRIPS * 32);
    }
}

/* The caller has set the fields up to `steps`, and the rest is zero. */
INLINE void open_stream(strip_stream *stream) {
    sync_local();
    UNROLL for (uint stage = 0; stage < STAGES; stage++) {
        copy_step(stream, stage);
    }
    await_copies(STAGES - 1);
    sync_local();
    begin_step(stream);
}

/* Refills the current stage, and goes on to the next. */
INLINE void advance(strip_stream *stream) {
    const uint used = stream->stage;
    stream->stage = used + 1 == STAGES ? 0 : used + 1;
#if STAGES == 1
    sync_local();
    copy_step(stream, used);
#endif
    await_copies(STAGES > 2 ? STAGES - 2 : 0);
    sync_local();
    begin_step(stream);
#if STAGES > 1
    copy_step(stream, used);
#endif
}

INLINE void add_terms(unit_sum *sums, const whole_planes *whole, const halved_planes *halved) {
    FOR_SUMS (int i = 0; i < TERMS * STRIPS; i++) {
        add_strip_products(sums + i % STRIPS * STRIP_SUMS, &whole->of[WHOLE_PLANE(i / STRIPS)],
                           &halved->of[HALVED_PLANE(i / STRIPS)][i % STRIPS]);
    }
}

/* Adds the products of the next step to all sums. */
INLINE void multiply_step(unit_sum *sums, strip_stream *stream) {
    const halved_planes halved = stream->next_halved;
    FOR_SUMS (int strip = 0; strip < STRIP_SUMS / 8 - 1; strip++) {
        const whole_planes whole = stream->next_whole;
        load_whole(stream, strip + 1);
        add_terms(sums + strip * 8, &whole, &halved);
    }
    const whole_planes last = stream->next_whole;
    advance(stream);
    add_terms(sums + STRIP_SUMS - 8, &last, &halved);
}
