/* Applies each leaf's reflectors, one by one, to its tiles of C, held on the chip. A tile starts as C, as the
 * identity, or as its triangle of a stack above zeros; in the last two cases C may be V. Follows
 * solve/qr_tile.cl or its form for a CPU. */
KERNEL void qr_apply(global element *c, long c_offset, long4 c_strides, global element *v, long v_offset,
                     long4 v_strides, global element *stack, long stack_offset, long4 stack_strides,
                     global const element *tau, long tau_offset, qr_job job) {
    local tile_room room;
    const tile_place at = place_of(get_group_id(0) * TOGETHER + thread_index() / MEMBERS, &job);
    const bool from_stack = job.flags & QR_FROM_STACK, from_identity = job.flags & QR_FROM_IDENTITY;
    const view to = view_of(c + c_offset, c_strides, at.item, at.row, at.column),
               from = from_stack
                          ? view_of(stack + stack_offset, stack_strides, at.item, at.leaf * job.reflectors, 0)
                          : to;
    const int given_rows = from_identity ? 0 : from_stack ? job.reflectors : at.rows;
    const sequence all = {view_of(v + v_offset, v_strides, at.item, at.row, 0),
                          tau + tau_offset + at.item * job.tau_stride + at.leaf * job.reflectors, at.rows,
                          job.reflectors, job.flags};

    tile own = begin_tile(&room, job.leaf_rows);
    FOR_HELD(own, at.columns,
             HELD(own) = row < given_rows && column < at.columns ? AT(from, row, column)
                         : from_identity && row == column        ? ONE
                                                                 : 0)
    apply_to_tile(&own, &all, at.columns);
#if THREADS > 1
    barrier(CLK_GLOBAL_MEM_FENCE);
#endif
    FOR_HELD(own, at.columns, if (row < at.rows && column < at.columns) AT(to, row, column) = HELD(own))
    end_group();
}
