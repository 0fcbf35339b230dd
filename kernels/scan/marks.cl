/* Finds the marks of up to 64 neighbouring elements, as bits.
 * Settings: those of scan/job.cl. */
#if MARKS == MARKS_OFFSETS
/* The last segment, from `lowest` on, that starts at or before `index`. The one after the end counts too. */
INLINE long segment_of(const scan_job *job, long index, long lowest) {
    long highest = job->shape.segments;
    if (lowest < highest && job->marks[lowest + 1] > index)
        return lowest;
    while (lowest < highest) {
        const long middle = (lowest + highest + 1) >> 1;
        if (job->marks[middle] <= index)
            lowest = middle;
        else
            highest = middle - 1;
    }
    return lowest;
}
#else
#define segment_of(job, index, lowest) 0
#endif

/* Of `size` elements from `first` on, `left` exist. A predicate's marks are not known yet. */
INLINE ulong marks_of(const scan_job *job, long first, int size, int left) {
    ulong bits = SEGMENTED && !FROM_STATES && first == 0;
    if (left <= 0)
        return 0;
#if MARKS == MARKS_FLAGS
    if (left >= size && size % 4 == 0 && (size_t)(job->marks + first) % 4 == 0) {
        UNROLL for (int i = 0; i < size / 4; i++) {
            /* Sets the top bit of each byte that is not zero, and gathers those four. */
            const uint word = ((global const uint *)(job->marks + first))[i],
                       tops = ((word & 0x7f7f7f7f) + 0x7f7f7f7f | word) & 0x80808080;
            bits |= (ulong)(tops * 0x204081 >> 28) << 4 * i;
        }
        return bits;
    }
    for (int i = 0; i < min(size, left); i++)
        bits |= (ulong)(job->marks[first + i] != 0) << i;
#elif MARKS == MARKS_KEYS
    MARK_TYPE previous = job->marks[max(first - 1, 0L)];
#pragma unroll 4
    for (int i = 0; i < min(size, left); i++) {
        const MARK_TYPE key = job->marks[first + i];
        bits |= (ulong)(key != previous) << i;
        previous = key;
    }
#elif MARKS == MARKS_ROWS
    for (long i = job->shape.length - 1 - position_of(job, first + job->shape.length - 1);
         i < min(size, left); i += job->shape.length)
        bits |= 1UL << i;
#elif MARKS == MARKS_OFFSETS
    for (long segment = first ? segment_of(job, first - 1, -1) : -1; segment < job->shape.segments;) {
        const ulong i = job->marks[segment + 1] - first;
        if (i >= min(size, left))
            break;
        bits |= 1UL << i;
        segment = segment_of(job, first + i, segment + 1);
    }
#endif
    return bits;
}

#if MARKS == MARKS_PREDICATE
#define KEEPS(x, index) keep(x, index)
#else
#define KEEPS(x, index) false
#endif
