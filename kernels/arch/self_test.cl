/* Tests what the nvidia family uses beyond the OpenCL specification. data[i] starts as i; each work-item that
 * gets the right answers leaves PASSED there. A TESTS_ setting selects the test. */
#define PATIENCE (1 << 22)

#if TESTS_FP64
#define MMA_K 8
#include "arch/matrix_units.cl"

/* With A[i][k] = i + 16 k and B[k][j] = k + 8 j. */
KERNEL void test_fp64_matrix_units(global uint *data) {
    local mma_exchange exchange;
    const uint g = data[thread_index()] % 32 / 4, t = thread_index() % 4;
    const double a[4] = {g + 16 * t, g + 8 + 16 * t, g + 16 * (t + 4), g + 8 + 16 * (t + 4)};
    const double b[2] = {t + 8 * g, t + 4 + 8 * g};
    double c[4] = {1, 1, 1, 1};
    mma(c, a, b, &exchange);
    bool right = true;
    UNROLL for (uint i = 0; i < 4; i++) {
        uint sum = 1;
        for (uint k = 0; k < 8; k++)
            sum += (g + i / 2 * 8 + 16 * k) * (k + 8 * (2 * t + i % 2));
        right &= c[i] == sum;
    }
    data[thread_index()] = right ? PASSED : 0;
}
#elif TESTS_WARP_UNITS
#define UNIT_INPUT (OF_INT8 ? UNIT_INT8 : UNIT_BF16)
#define WHOLE_LINES 128
#define LINE_CHUNKS 2
#define GROUP_UNITS 0
#include "arch/unit_sums.cl"

#include "arch/warp_units.cl"

/* A strip whose line i holds i + 1 in word i % 8, times itself. */
KERNEL void test_warp_matrix_units(global uint *data) {
    local uint4 strip[32] ALIGNED;
    const uint line = data[thread_index()] / 8, word = thread_index() % 8;
    const uint number = OF_INT8 ? line + 1 : as_uint(line + 1.0f);
    ((local uint *)strip)[packed_chunk(line, word / 4) * 4 + word % 4] = word == line % 8 ? number : 0;
    sync_local();
    const whole_strip whole = load_whole_strip(strip);
    const halved_strip halved = load_halved_strip(strip);
    unit_sum sums[8] = {0};
    add_strip_products(sums, &whole, &halved);
    bool right = true;
    UNROLL for (int i = 0; i < 8; i++) {
        const int2 at = sum_place(i) % 16;
        right &= sums[i] == (at.x % 8 == at.y % 8 ? (at.x + 1) * (at.y + 1) : 0);
    }
    data[thread_index()] = right ? PASSED : 0;
}
#elif TESTS_GROUP_UNITS
#define UNIT_INPUT UNIT_BF16
#define WHOLE_LINES 128
#define LINE_CHUNKS 4
#define GROUP_UNITS 1
#include "arch/unit_sums.cl"

#include "arch/group_units.cl"

/* A plane whose line i holds i + 1 at depth i % 16, times itself. */
KERNEL void test_group_matrix_units(global uint *data) {
    local uint4 plane[WHOLE_LINES * LINE_CHUNKS] ALIGNED;
    const uint line = data[thread_index()];
    local ushort *numbers = (local ushort *)plane;
    for (uint k = 0; k < 16; k++)
        numbers[packed_chunk(line, k / 8) * 8 + k % 8] = k == line % 16 ? as_uint(line + 1.0f) >> 16 : 0;
    publish_to_matrix_units();
    sync_local();
    float sums[SUMS];
    begin_products(sums);
    const ulong block = packed_block((uint)(ulong)plane, 0);
    add_products(sums, block, block, false, 0, 0);
    commit_products();
    end_products(sums);
    bool right = true;
    UNROLL for (int i = 0; i < SUMS; i++) {
        const int2 at = sum_place(i);
        right &= sums[i] == (at.x % 16 == at.y % 16 ? (at.x + 1) * (at.y + 1) : 0);
    }
    data[thread_index()] = right ? PASSED : 0;
}
#elif TESTS_BOXES
#define UNIT_INPUT UNIT_BF16
#define WHOLE_LINES 128
#define LINE_CHUNKS 4
#define CONSUMERS 32U
#define STAGES 1
#define STAGE_BYTES 8192
#define GROUP_UNITS 1
#include "arch/unit_sums.cl"

#include "arch/slab_ring.cl"

#include "arch/boxes.cl"

/* The data is a matrix of four rows, which a box overhangs. */
KERNEL void test_copy_engine(global uint *data) {
    local uint memory[(BOX_BYTES + 1024) / 4] ALIGNED, draft[MAP_WORDS] ALIGNED;
    local ulong barriers[2];
    local uint *box = memory + -(uint)(size_t)memory % 1024 / 4;
    const uint thread = thread_index();
    const slab_ring ring = open_ring((local uint4 *)box, barriers, 1);
    if (thread < 32)
        make_map(data + THREADS, draft, data, (uint4)(BOX_SIDE, 4, 1, 0), (ulong2)(128, 512));
    if (thread == 0) {
        begin_copies(&ring);
        copy_box_to_stage(&ring, 0, data + THREADS, 0, 0, 0);
    }
    await_stage(&ring, true);
    const bool right =
        box[box_index(thread / 32, thread % 32 * 2) / 2] == thread && box[THREADS + thread] == 0;
    data[thread] = right ? PASSED : 0;
}
#elif TESTS_PRIMITIVES
typedef uint state;
#define no_state() 0
#define join(a, b) ((a) + (b))
#include "arch/async_copy.cl"
#include "arch/progress.cl"
#include "arch/warp.cl"

/* Whether `count` groups finish, within a wait that is far longer than they need. */
INLINE bool sees_finished(global uint *finished, global uint *failures, uint count) {
    for (uint tries = 0; tries < PATIENCE; tries++)
        if (read_counter(finished) == count || read_counter(failures))
            return true;
    return false;
}

/* Copies to both ends of LOCAL_BYTES, and scans what arrives. With WAITS, there are more groups than the
 * device holds at once, and each waits for all that started before it. Three zeroed counters follow the data.
 */
KERNEL void test_primitives(global uint *data) {
    local uint memory[(LOCAL_BYTES - 128) / 4] ALIGNED;
    local group_exchange exchange;
    global uint *tickets = data + THREADS, *finished = tickets + 1, *failures = tickets + 2;
    const uint thread = thread_index(), ticket = draw_ticket(tickets, memory + THREADS);
    local uint *end = memory + (LOCAL_BYTES - 128) / 4 - THREADS;
    copy_async(end + thread, data + thread, 4, 4);
    if (thread < THREADS / 4)
        copy_async(memory + 4 * thread, data + 4 * thread, 16, 8);
    commit_copies();
    await_copies(0);
    sync_local();
    uint total;
    const uint before = scan_group(end[thread], &total, &exchange);
    const bool right = before == thread * (thread - 1) / 2 && total == THREADS * (THREADS - 1) / 2 &&
                       memory[thread] == (thread % 4 < 2 ? thread : 0);
    if (!right || (WAITS && thread == 0 && !sees_finished(finished, failures, ticket)))
        atomic_inc(failures);
    announce(finished);
    if (ticket == get_num_groups(0) - 1)
        data[thread] = read_counter(failures) ? 0 : PASSED;
}
#endif
