/* What a device's sub-groups offer. Their width, and which work-items they hold, are the compiler's choice.
 * Settings: CLNUM_SUB_GROUPS, a cn_sub_group_calls, if it is defined. Some compilers define the macros of
 * extensions that the device lacks, so those are not enough. */
#if CLNUM_SUB_GROUPS && (defined cl_intel_subgroups || defined cl_khr_subgroups)
#define SUB_GROUPS 1
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

/* From here on, work-items are numbered by sub-group. All sub-groups but the last have the same size. With
 * THREAD_MASK on this, Intel's CPU compiler reads local memory at wrong addresses. */
#define thread_index() (get_sub_group_id() * get_max_sub_group_size() + get_sub_group_local_id())

/* The word of the work-item `distance` below, if the sub-group has one. */
#define LANE_BELOW(distance) sub_sat(get_sub_group_local_id(), distance)
#if CLNUM_SUB_GROUPS == 2 && defined cl_khr_subgroup_shuffle
#define word_from_below(word, distance) sub_group_shuffle(word, LANE_BELOW(distance))
#elif CLNUM_SUB_GROUPS == 3 && defined cl_khr_subgroup_shuffle_relative
#define word_from_below sub_group_shuffle_up
#elif CLNUM_SUB_GROUPS == 4
#define word_from_below(word, distance) intel_sub_group_shuffle(word, LANE_BELOW(distance))
#endif
#endif

/* Whether each `lanes` neighbouring work-items are of one sub-group. */
INLINE bool in_one_sub_group(uint lanes) {
#if SUB_GROUPS
    return get_max_sub_group_size() % lanes == 0;
#else
    return false;
#endif
}

/* A barrier among each `lanes` neighbouring work-items, which the whole group must reach. With shuffles,
 * those of one sub-group have no need of it. */
INLINE void sync_lanes(uint lanes) {
#if SUB_GROUPS && !defined word_from_below
    if (in_one_sub_group(lanes))
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    else
#endif
        sync_local();
}
