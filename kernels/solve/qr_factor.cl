/* Householder QR of each leaf of a qr_job, held on the chip. `side` gets R in a stack of triangles, or with
 * FORMS_T the triangle T for which Q = I - V T V^H. Follows solve/qr_tile.cl or its form for a CPU. */

/* Fills in the upper triangle, by larft's recurrence. */
INLINE void form_t(local findings *found, int reflectors, int member) {
    for (int at = member; at < COLUMNS * COLUMNS; at += MEMBERS) {
        const int i = at % COLUMNS, j = at / COLUMNS;
        if (i <= j && j < reflectors)
            found->t[i][j] = i == j ? found->tau[j] : 0;
    }
    sync_local();
    int l = 0;
    do {
        for (int at = member; at < COLUMNS * COLUMNS; at += MEMBERS) {
            const int i = at % COLUMNS, j = at / COLUMNS;
            if (i <= l && l < j && j < reflectors)
                found->t[i][j] = multiply_add(found->t[i][l], found->t[j][l], found->t[i][j]);
        }
        sync_local();
    } while (++l < reflectors - 1);
}

KERNEL void qr_factor(global element *a, long a_offset, long4 a_strides, global element *top, long top_offset,
                      long4 top_strides, global element *side, long side_offset, long4 side_strides,
                      global element *tau, long tau_offset, global int *info, long info_offset, qr_job job) {
    local tile_room room;
    local findings all_found[TOGETHER];
    local findings *found = &all_found[thread_index() / MEMBERS];
    const tile_place at = place_of(get_group_id(0) * TOGETHER + thread_index() / MEMBERS, &job);
    const int member = thread_index() % MEMBERS, reflectors = job.reflectors, top_rows = job.top_rows;
    const bool gives_t = FORMS_T && job.flags & QR_GIVES_T;
    const view head = view_of(top + top_offset, top_strides, at.item, 0, 0),
               body = view_of(a + a_offset, a_strides, at.item, at.row - top_rows, 0),
               triangle = view_of(side + side_offset, side_strides, at.item, at.leaf * reflectors, 0);
#define IS_STORED (row < top_rows + at.rows && column < at.columns)
#define STORED *(row < COLUMNS && row < top_rows ? &AT(head, row, column) : &AT(body, row, column))

    tile own = begin_tile(&room, top_rows + job.leaf_rows);
    FOR_HELD(own, at.columns, HELD(own) = IS_STORED ? STORED : 0)
    factor_tile(&own, reflectors, at.columns, gives_t, found);
    FOR_HELD(own, at.columns, if (IS_STORED) STORED = HELD(own))
    if (job.flags & QR_GIVES_R)
        FOR_HELD(own, at.columns,
                 if (row < COLUMNS && row < reflectors && column < at.columns) AT(triangle, row, column) =
                     row <= column ? HELD(own) : 0)
    sync_local();

#if FORMS_T
    const int order = gives_t ? reflectors : 0;
    form_t(found, order, member);
    for (int place = member; place < COLUMNS * min(order, at.columns); place += MEMBERS) {
        const int i = place % COLUMNS, j = place / COLUMNS;
        if (i < order)
            AT(triangle, i, j) = i <= j ? found->t[i][j] : 0;
    }
#endif
    for (int j = member; j < min(reflectors, at.columns); j += MEMBERS)
        tau[tau_offset + at.item * job.tau_stride + at.leaf * reflectors + j] = found->tau[j];
    if (job.flags & QR_GIVES_INFO && member == 0 && at.columns) {
        int first = 0;
        for (int j = reflectors; j > 0; j--)
            first = has_nan(found->tau[j - 1]) ? j : first;
        info[info_offset + at.item] = first;
    }
    end_group();
}
