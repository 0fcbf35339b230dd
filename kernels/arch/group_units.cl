/* Products on the matrix units of sm_90a, from local memory. 128 work-items multiply one half of the halved
 * block by the whole one, over 32 bytes of depth. It follows arch/unit_sums.cl. */
#if UNIT_INPUT == UNIT_INT8
#define UNIT_TYPES "k32.s32.s8.s8"
#define UNIT_OPTIONS(halved_across, whole_across) ""
#else
#if UNIT_INPUT == UNIT_F16
#define UNIT_TYPES "k16.f32.f16.f16"
#else
#define UNIT_TYPES "k16.f32.bf16.bf16"
#endif
#define UNIT_OPTIONS(halved_across, whole_across) ", 1, 1, " halved_across ", " whole_across
#endif

#define SUMS_16(i) SUMS_4(i), SUMS_4(i + 4), SUMS_4(i + 8), SUMS_4(i + 12)
#define SUMS_64(i) SUMS_16(i), SUMS_16(i + 16), SUMS_16(i + 32), SUMS_16(i + 48)
#define FOUR(tens) "%" tens "0, %" tens "1, %" tens "2, %" tens "3"
#define EIGHT(tens) FOUR(tens) ", %" tens "4, %" tens "5, %" tens "6, %" tens "7"
#define TEN(tens) EIGHT(tens) ", %" tens "8, %" tens "9, "
#define SIXTY TEN("") TEN("1") TEN("2") TEN("3") TEN("4") TEN("5")
#if WHOLE_LINES == 128
#define ALL_SUMS SUMS_64(0)
#define UNIT_INSTRUCTION                                                                                     \
    "setp.ne.b32 p, %66, 0; wgmma.mma_async.sync.aligned.m64n128" UNIT_TYPES                                 \
    " {" SIXTY FOUR("6") "}, %64, %65, p" UNIT_OPTIONS("%67", "%68")
#else
#define ALL_SUMS SUMS_64(0), SUMS_64(64)
#define UNIT_INSTRUCTION                                                                                     \
    "setp.ne.b32 p, %130, 0; wgmma.mma_async.sync.aligned.m64n256" UNIT_TYPES " {" SIXTY TEN("6") TEN("7")   \
        TEN("8") TEN("9") TEN("10") TEN("11") EIGHT("12") "}, %128, %129, p" UNIT_OPTIONS("%131", "%132")
#endif

/* Tells the units where a packed block lies in local memory, from depth 32 `step` bytes on. */
INLINE ulong packed_block(uint address, int step) {
    return upsample(8U * LINE_CHUNKS, (address + step * 256) / 16 + (128U / 16 << 16));
}

/* Starts on two blocks. Unless `adding`, it replaces the sums. The last two arguments are constants, which
 * say that a block's chunks run across its lines. */
#define add_products(sums, whole, halved, adding, whole_across, halved_across)                               \
    asm volatile("//@@{.reg .pred p; " UNIT_INSTRUCTION ";}"                                                 \
                 : ALL_SUMS                                                                                  \
                 : "l"(halved), "l"(whole), "r"((uint)(adding)), "n"(halved_across), "n"(whole_across))

/* Which 128 work-items this one is among. The shuffle tells the compiler that a whole warp has the same: it
 * then keeps descriptors in uniform registers. */
INLINE uint half_of_group(void) {
    uint half_index;
    asm("shfl.sync.idx.b32 %0, %1, 0, 31, -1;" : "=r"(half_index) : "r"(thread_index() / 128));
    return half_index;
}

INLINE void publish_to_matrix_units(void) {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

INLINE void begin_products(unit_sum *sums) {
    asm volatile("//@@wgmma.fence.sync.aligned;" : ALL_SUMS::"memory");
}

/* Two floats, rounded to the input's type. */
#if UNIT_INPUT != UNIT_INT8
INLINE uint narrowed_pair(float2 values) {
    uint pair;
    if (UNIT_INPUT == UNIT_F16)
        asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(values.y), "f"(values.x));
    else
        asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(values.y), "f"(values.x));
    return pair;
}
#endif

/* Closes a batch of products. */
INLINE void commit_products(void) {
    asm volatile("//@@wgmma.commit_group.sync.aligned;" ::: "memory");
}

/* Waits for all batches but the latest. */
INLINE void await_earlier_products(void) {
    asm volatile("//@@wgmma.wait_group.sync.aligned 1;" ::: "memory");
}

INLINE void end_products(unit_sum *sums) {
    asm volatile("//@@wgmma.wait_group.sync.aligned 0;" : ALL_SUMS::"memory");
}
