/* Makes `info` of the generalised problem n more than that of B's factorisation, where that failed. */
KERNEL void eigen_info(global const int *of_b, long b_offset, global int *info, long info_offset, long items,
                       long n) {
    const long item = get_group_id(0) * THREADS + thread_index();
    if (item < items && of_b[b_offset + item])
        info[info_offset + item] = n + of_b[b_offset + item];
}
