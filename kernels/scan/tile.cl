/* Scans a tile, staged in local memory so that each work-item gets a run of CHUNKS chunks of CHUNK elements;
 * an odd number avoids bank conflicts. The carry comes from a look-back over LEVELS levels, from an earlier
 * launch, or is none.
 * Settings: those of scan/job.cl; DENSE, if elements follow each other; AHEAD, the distance in tiles of a
 * prefetch, or 0; PATIENCE, of scan/look_back.cl; BACKWARDS, to take the tiles from last to first. */
#include "arch/async_copy.cl"
#include "scan/job.cl"
#include "arch/warp.cl"
#if LEVELS
#include "scan/look_back.cl"
#endif

#define RUN (CHUNKS * CHUNK)
#define TILE (THREADS * RUN)
#define WIDE_WORDS(type) (CHUNK * (int)sizeof(type) / 16)
#define OWN_OUTPUT_TILE (TASK == TASK_SCAN && sizeof(source) != sizeof(product))

typedef uint4 __attribute__((may_alias)) wide_word;
typedef source __attribute__((may_alias)) staged_source;
typedef product __attribute__((may_alias)) staged_product;

INLINE long address_of(const scan_job *job, long index, long stride, long line_stride) {
    return DENSE ? index
                 : position_of(job, index) * stride +
                       (MARKS == MARKS_ROWS ? index / job->shape.length * line_stride : 0);
}

/* A later tile then finds its input in the cache, and keeps its successors waiting less. */
INLINE void fetch_ahead(const scan_job *job, long first) {
    if (AHEAD && first + TILE <= job->shape.length * job->shape.lines)
        prefetch_to_cache(job->input + first, TILE * sizeof(source));
}

INLINE void start_loading(const scan_job *job, local wide_word *tile, long first, int count) {
    if (DENSE && count == TILE && (size_t)(job->input + first) % 16 == 0) {
        global const wide_word *from = (global const wide_word *)(job->input + first) + thread_index();
        UNROLL for (int at = 0; at < THREADS * CHUNKS * WIDE_WORDS(source); at += THREADS) {
            copy_async(tile + thread_index() + at, from + at, 16, 16);
        }
        commit_copies();
        fetch_ahead(job, first + (long)AHEAD * TILE);
        return;
    }
#pragma unroll 8
    for (int at = thread_index(); at < count; at += THREADS)
        ((local staged_source *)tile)[at] =
            job->input[address_of(job, first + at, job->shape.input_stride, job->shape.input_line_stride)];
}

INLINE void store_tile(const scan_job *job, local const wide_word *tile, int from, long first, int count) {
    if (TASK == TASK_SCAN && DENSE && count == TILE && (size_t)(job->output + first) % 16 == 0) {
#pragma unroll 5
        for (uint i = 0; i < CHUNKS * WIDE_WORDS(product); i++) {
            const uint at = i * THREADS + thread_index();
            ((global wide_word *)(job->output + first))[at] = tile[at];
        }
        return;
    }
#pragma unroll 4
    for (int at = thread_index(); at < count; at += THREADS)
        job->output[address_of(job, first + at, job->shape.output_stride, job->shape.output_line_stride)] =
            ((local const staged_product *)tile)[from + at];
}

typedef union source_chunk {
    uint4 bits[WIDE_WORDS(source)];
    source of[CHUNK];
} source_chunk;

INLINE void read_chunk(source_chunk *to, local const wide_word *tile, int number) {
    UNROLL for (int i = 0; i < WIDE_WORDS(source); i++) {
        to->bits[i] = tile[(thread_index() * CHUNKS + number) * WIDE_WORDS(source) + i];
    }
}

typedef union product_chunk {
    uint4 bits[DIVIDE_UP(CHUNK * sizeof(product), 16)];
    product of[CHUNK];
} product_chunk;

/* Read through the union, a chunk of small elements would stay in memory under Intel's compiler. */
INLINE uint4 bits_of(const product_chunk *chunk, int number) {
    const int bytes = sizeof(product);
    if (bytes > 2 || CLNUM_PTX)
        return chunk->bits[number];
    uint words[4] = {0};
    UNROLL for (int at = 0; at < 16; at += bytes) {
        const void *own = &chunk->of[(16 * number + at) / bytes];
        words[at / 4] |= (uint)(bytes == 1 ? *(const uchar *)own : *(const ushort *)own) << at % 4 * 8;
    }
    return (uint4)(words[0], words[1], words[2], words[3]);
}

INLINE state scan_run(const scan_job *job, local wide_word *tile, local wide_word *scanned, long first,
                      int left, ulong marks, state carry, bool emitting) {
    state total = no_state();
#pragma unroll 3
    for (int i = 0; i < CHUNKS; i++) {
        source_chunk x;
        product_chunk y;
        read_chunk(&x, tile, i);
        total = join(total, scan_chunk(job, x.of, y.of, CHUNK, left - i * CHUNK, first + i * CHUNK,
                                       MARKS ? marks >> i * CHUNK : 0, join(carry, total), emitting));
        UNROLL for (int j = 0; j < WIDE_WORDS(product); j++) {
            if (emitting && TASK == TASK_SCAN)
                scanned[(thread_index() * CHUNKS + i) * WIDE_WORDS(product) + j] = bits_of(&y, j);
        }
    }
    return total;
}

#if TASK >= TASK_SELECT
/* Moves the marked elements to the front of the tile and, for a partition, the others behind them. */
INLINE void gather_marked(const source_chunk *held, local wide_word *tile, ulong marks, uint before,
                          uint total) {
    uint other = total + thread_index() * RUN - before;
    UNROLL for (int i = 0; i < RUN; i++) {
        const bool marked = marks >> i & 1;
        if (marked || TASK == TASK_PARTITION)
            ((local staged_source *)tile)[marked ? before : other] = held[i / CHUNK].of[i % CHUNK];
        before += marked;
        other += !marked;
    }
}
#endif

/* A work-item's part of a tile. */
typedef struct run {
    long start, first; /* of the tile, and of the run */
    int in_tile, left; /* the elements from those on */
    ulong marks;
} run;

INLINE run load_run(const scan_job *job, local wide_word *tile, uint index, bool is_loaded) {
    run own = {(long)index * TILE};
    own.first = own.start + thread_index() * RUN;
    own.in_tile = min(job->shape.length * job->shape.lines - own.start, (long)TILE);
    own.left = own.in_tile - (int)thread_index() * RUN;
    if (READS_INPUT && !is_loaded)
        start_loading(job, tile, own.start, own.in_tile);
    own.marks = marks_of(job, own.first, RUN, own.left);
    await_copies(0);
    /* For needs_total(), the loads must be over. */
    barrier(CLK_LOCAL_MEM_FENCE | (PATIENCE ? CLK_GLOBAL_MEM_FENCE : 0));
    return own;
}

/* Also adds the marks of a predicate. */
INLINE state total_of_run(const scan_job *job, local wide_word *tile, run *own) {
#if SELECTING && !FROM_STATES
    source_chunk x;
    UNROLL for (int i = 0; i < (MARKS == MARKS_PREDICATE ? RUN : 0); i++) {
        if (i % CHUNK == 0)
            read_chunk(&x, tile, i / CHUNK);
        own->marks |= (ulong)(i < own->left && KEEPS(x.of[i % CHUNK], own->first + i)) << i;
    }
    return popcount(own->marks);
#else
    return scan_run(job, tile, tile, own->first, own->left, own->marks, no_state(), false);
#endif
}

KERNEL void scan(SCAN_ARGUMENTS) {
    local wide_word tile[THREADS * CHUNKS * WIDE_WORDS(source)] ALIGNED,
        output_tile[OWN_OUTPUT_TILE ? THREADS * CHUNKS * WIDE_WORDS(product) : 1] ALIGNED;
    local group_exchange exchange;
#if LEVELS
    local findings found;
    local uint ticket;
#endif
    if (!output)
        return;
    const scan_job job = SCAN_JOB;
    local wide_word *scanned = OWN_OUTPUT_TILE ? output_tile : tile;
    uint index = get_group_id(0);
#if LEVELS
    const bulletin posted = open_board(board, launch, &ticket, &index);
#endif
    if (BACKWARDS)
        index = get_num_groups(0) - 1 - index;
    state total, carry = no_state();
#if PATIENCE
    /* A round loads a tile, and looks back from it. After standing in for a late one, a group loads its own
     * again, which no other overwrites. The runs are scanned later, to keep the loop in few registers. */
    run own;
    state of_run;
    for (uint taken = index, loaded = NO_TILE, height = first_height(index);; height = LEVELS) {
        own = load_run(&job, tile, taken, taken == loaded);
        loaded = taken;
        const bool is_new = needs_total(posted, taken, taken != index, &found);
        own.left = is_new ? own.left : 0;
        of_run = total_of_run(&job, tile, &own);
        carry =
            look_back(posted, taken, height, total_of_group(of_run, &exchange), is_new, &found, &exchange);
        if (found.late == NO_TILE && taken == index && height == LEVELS)
            break;
        taken = min(found.late, index);
    }
#else
    run own = load_run(&job, tile, index, false);
    const state of_run = total_of_run(&job, tile, &own);
#endif
#if TASK >= TASK_SELECT
    source_chunk held[CHUNKS];
    UNROLL for (int i = 0; i < CHUNKS; i++) {
        read_chunk(&held[i], tile, i);
    }
#endif
    const state before = scan_group(of_run, &total, &exchange);
#if TASK >= TASK_SELECT
    gather_marked(held, tile, own.marks, before, total);
#endif
#if LEVELS && !PATIENCE
    carry = look_back(posted, index, LEVELS, total, true, &found, &exchange);
#elif !LEVELS && TASK != TASK_STATES
    if (index > 0)
        carry = job.carries[index - 1];
#endif
#if TASK == TASK_STATES
    if (thread_index() == 0)
        job.output[index] = total;
#else
    if (index == get_num_groups(0) - 1 && thread_index() == 0)
        end_line(&job, join(carry, total));
#if TASK >= TASK_SELECT
    sync_local();
    store_tile(&job, tile, 0, carry, total);
    if (TASK == TASK_PARTITION)
        store_tile(&job, tile, total, job.carries[get_num_groups(0) - 1] + own.start - carry,
                   own.in_tile - total);
#else
    scan_run(&job, tile, scanned, own.first, own.left, own.marks, join(carry, before), true);
    sync_local();
    if (TASK == TASK_SCAN)
        store_tile(&job, scanned, 0, own.start, own.in_tile);
#endif
#endif
    end_group();
}
