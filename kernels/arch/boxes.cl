/* Boxes of 64 rows of 64 numbers of 16 bits in local memory, as sm_90a's copy engine leaves them and its
 * matrix units read them. A box starts at a multiple of 1024 bytes. With PTX, this follows arch/slab_ring.cl.
 */
#define BOX_SIDE 64
#define BOX_BYTES (2 * BOX_SIDE * BOX_SIDE)

/* The exclusive or spreads a column over the banks. */
INLINE uint box_index(uint row, uint column) {
    return row * BOX_SIDE + (column ^ row % 8 * 8);
}

#if CLNUM_PTX
/* Tells the units where boxes lie that follow each other across the lines, from depth 16 `step` on. Their
 * rows are lines if `deep`, else depths. */
INLINE ulong boxed_block(uint address, int step, bool deep) {
    return upsample(1024U / 16 | 1U << 30,
                    (address + step * (deep ? 32 : 2048)) / 16 + ((deep ? 16U : BOX_BYTES) / 16 << 16));
}

#define MAP_WORDS 32

#define SET_IN_MAP(field, type, constraint, value)                                                           \
    asm volatile("//@@tensormap.replace.tile." field ".shared::cta.b1024." type " [%0], %1;" ::"r"(address), \
                 constraint(value)                                                                           \
                 : "memory")
#define SET_FOR_AXIS(field, type, constraint, axis, value)                                                   \
    asm volatile("//@@tensormap.replace.tile." field ".shared::cta.b1024." type " [%0], " #axis              \
                 ", %1;" ::"r"(address),                                                                     \
                 constraint(value)                                                                           \
                 : "memory")

/* By a whole warp: describes matrices to the copy engine. `sizes` are the columns, which are contiguous, the
 * rows and the matrices. The origin and the last two's `strides`, in bytes, are multiples of 16. The map is
 * drafted in `draft`; both are aligned to their size. */
INLINE void make_map(global uint *map, local uint *draft, global const void *origin, uint4 sizes,
                     ulong2 strides) {
    const uint address = (uint)(ulong)draft;
    draft[thread_index() % 32] = 0;
    asm volatile("bar.warp.sync -1;" ::: "memory");
    if (thread_index() % 32 == 0) {
        SET_IN_MAP("global_address", "b64", "l", origin);
        SET_IN_MAP("rank", "b32", "r", 3 - 1);
        SET_FOR_AXIS("box_dim", "b32", "r", 0, BOX_SIDE);
        SET_FOR_AXIS("box_dim", "b32", "r", 1, BOX_SIDE);
        SET_FOR_AXIS("box_dim", "b32", "r", 2, 1);
        SET_FOR_AXIS("global_dim", "b32", "r", 0, sizes.x);
        SET_FOR_AXIS("global_dim", "b32", "r", 1, sizes.y);
        SET_FOR_AXIS("global_dim", "b32", "r", 2, sizes.z);
        SET_FOR_AXIS("global_stride", "b64", "l", 0, strides.x);
        SET_FOR_AXIS("global_stride", "b64", "l", 1, strides.y);
        SET_FOR_AXIS("element_stride", "b32", "r", 0, 1);
        SET_FOR_AXIS("element_stride", "b32", "r", 1, 1);
        SET_FOR_AXIS("element_stride", "b32", "r", 2, 1);
        SET_IN_MAP("elemtype", "b32", "n", 1);     /* 16 bits */
        SET_IN_MAP("swizzle_mode", "b32", "n", 3); /* over 128 bytes */
    }
    /* Some assemblers let a copy overtake the last fence, unless a wait follows it. */
    asm volatile(
        "bar.warp.sync -1;\n"
        "tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned [%0], "
        "[%1], 128;\n"
        "fence.proxy.tensormap::generic.acquire.gpu [%0], 128;\n"
        "cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;" ::"l"(map),
        "r"(address)
        : "memory");
}

/* What lies outside the matrix arrives as zeros. */
INLINE void copy_box_to_stage(const slab_ring *ring, uint offset, global const uint *map, int column, int row,
                              int matrix) {
    asm volatile("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], "
                 "[%1, {%2, %3, %4}], [%5];" ::"r"(stage_of(ring) + offset),
                 "l"(map), "r"(column), "r"(row), "r"(matrix), "r"(barrier_of(ring, ring->turn, true))
                 : "memory");
}
#endif
