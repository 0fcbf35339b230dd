/* Copies from global to local memory that bypass registers where the device can do that. A copy is complete
 * for the whole group after await_copies() and a barrier. */

/* Copies `valid` of `bytes` bytes, which is 4, 8 or 16, and fills the rest with zeros. Both ends are aligned.
 */
INLINE void copy_async(local void *to, global const void *from, int bytes, int valid) {
#if CLNUM_PTX
    const uint address = (uint)(ulong)to;
    if (bytes == 16)
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(address), "l"(from), "r"(valid));
    else if (bytes == 8)
        asm volatile("cp.async.ca.shared.global [%0], [%1], 8, %2;" ::"r"(address), "l"(from), "r"(valid));
    else
        asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;" ::"r"(address), "l"(from), "r"(valid));
#else
    typedef uint __attribute__((may_alias)) word;
    typedef uint4 __attribute__((may_alias)) words;
    if (valid == 16) {
        *(local words *)to = *(global const words *)from;
        return;
    }
    for (int i = 0; i < bytes / 4; i++)
        ((local word *)to)[i] = 4 * i < valid ? ((global const word *)from)[i] : 0;
#endif
}

/* Closes a batch of copies; await_copies() waits for all but the latest `pending` batches. */
#if CLNUM_PTX
#define commit_copies() asm volatile("cp.async.commit_group;")
#define await_copies(pending) asm volatile("cp.async.wait_group %0;" ::"n"(pending) : "memory")
#else
#define commit_copies()
#define await_copies(pending)
#endif

/* A hint, by the whole group, to bring these bytes into the last level of cache. */
INLINE void prefetch_to_cache(global const void *from, size_t bytes) {
#if CLNUM_PTX
    for (uint at = thread_index() * 128; at < bytes; at += THREADS * 128)
        asm volatile("prefetch.global.L2 [%0];" ::"l"((global const char *)from + at));
#endif
}
