/* Products on the bf16 matrix units of sm_90a. 128 work-items multiply 64 lines of one plane by the 128 lines
 * of another, over 16 depths. A plane is 128 lines of 32 numbers in local memory. */
#define PLANE_CHUNKS 512
#define SUMS 64

/* Chunks of 8 numbers form blocks of 8 lines. */
INLINE uint plane_chunk(uint line, uint chunk) {
    return line / 8 * 32 + chunk * 8 + line % 8;
}

/* The lines that a work-item's sum belongs to: x of the whole plane, and y of the other, whose second half
 * the second 128 work-items take. */
INLINE int2 sum_place(int sum) {
    const uint thread = thread_index();
    return (int2)(sum / 4 * 8 + thread % 4 * 2 + sum % 2,
                  thread / 32 * 16 + thread % 32 / 4 + sum / 2 % 2 * 8);
}

#if CLNUM_PTX
#define SUMS_4(i) "+f"(sums[i]), "+f"(sums[i + 1]), "+f"(sums[i + 2]), "+f"(sums[i + 3])
#define SUMS_16(i) SUMS_4(i), SUMS_4(i + 4), SUMS_4(i + 8), SUMS_4(i + 12)
#define ALL_SUMS SUMS_16(0), SUMS_16(16), SUMS_16(32), SUMS_16(48)

/* Blocks lie 128 bytes apart in depth, and 512 across the lines. */
INLINE ulong descriptor_of(uint address) {
    return upsample(512U / 16, address / 16 + (128U / 16 << 16));
}

/* The same in a whole warp, as the compiler is told by the shuffle: it then keeps descriptors in uniform
 * registers. */
INLINE uint half_of_group(void) {
    uint half_index;
    asm("shfl.sync.idx.b32 %0, %1, 0, 31, -1;" : "=r"(half_index) : "r"(thread_index() / 128));
    return half_index;
}

INLINE void publish_to_matrix_units(void) {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

INLINE void begin_products(float *sums) {
    asm volatile("//@@wgmma.fence.sync.aligned;" : ALL_SUMS::"memory");
}

/* Starts on depths 16 `step` and up, of a plane and half a plane at two local addresses. Unless `adding`, it
 * replaces the sums. */
INLINE void add_products(float *sums, uint whole, uint halved, int step, bool adding) {
    asm volatile(
        "//@@{.reg .pred p; setp.ne.b32 p, %66, 0; wgmma.mma_async.sync.aligned.m64n128k16.f32.bf16.bf16 "
        "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, %20, "
        "%21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, %36, %37, %38, %39, %40, "
        "%41, %42, %43, %44, %45, %46, %47, %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, "
        "%61, %62, %63}, %64, %65, p, 1, 1, 0, 0;}"
        : ALL_SUMS
        : "l"(descriptor_of(halved + step * 256)), "l"(descriptor_of(whole + step * 256)), "r"((uint)adding));
}

INLINE void end_products(float *sums) {
    asm volatile("//@@wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"
                 : ALL_SUMS::"memory");
}

INLINE bool any_in_warp(bool own, local uchar *votes) {
    uint any;
    asm volatile("{.reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.any.pred p, p, -1; selp.u32 %0, 1, 0, p;}"
                 : "=r"(any)
                 : "r"((uint)own));
    return any;
}
#else
/* Must be reached by the whole group. */
INLINE bool any_in_warp(bool own, local uchar *votes) {
    votes[thread_index()] = own;
    sync_local();
    for (int lane = 0; lane < 32; lane++)
        own |= votes[thread_index() / 32 * 32 + lane];
    return own;
}
#endif
