/* For a kernel from a matrix `a` to a matrix `b`. If BATCHED, its last argument has the groups of one item
 * and the two strides. */
#if BATCHED
#define AND_BATCH , long4 batch
#define GROUP_OF_ITEM(a_offset, b_offset) enter_item(batch, &(a_offset), &(b_offset))

INLINE uint enter_item(long4 batch, long *a_offset, long *b_offset) {
    const uint groups = max((uint)batch.x, 1U), item = (uint)get_group_id(0) / groups;
    *a_offset += item * batch.y;
    *b_offset += item * batch.z;
    return (uint)get_group_id(0) % groups;
}
#else
#define AND_BATCH
#define GROUP_OF_ITEM(a_offset, b_offset) (uint) get_group_id(0)
#endif
