/* Copies matrices of `rows` rows of `length` numbers of 16 bits, so that each row has `pitch` chunks of
 * eight. `strides` are those of a number, a row and a matrix. A work-item takes one of the `count` chunks. */
KERNEL void gemm_align(global const ushort *from, long from_offset, global ushort *to, long to_offset,
                       long4 strides, uint length, uint pitch, uint rows, uint count) {
    const uint at = (uint)get_group_id(0) * THREADS + thread_index();
    if (at >= count)
        return;
    const uint column = at % pitch * 8, row = at / pitch;
    from += from_offset + column * strides.x + row % rows * strides.y + row / rows * strides.z;
    uint words[4] = {0};
    UNROLL for (uint i = 0; i < 8; i++) {
        words[i / 2] |= (column + i < length ? from[i * strides.x] : 0U) << i % 2 * 16;
    }
    ((global uint4 *)(to + to_offset))[at] = (uint4)(words[0], words[1], words[2], words[3]);
}
