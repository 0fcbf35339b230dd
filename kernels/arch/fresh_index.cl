/* The work-item's index. Under CLNUM_PTX the compiler cannot tell that it is the one of earlier calls, and so
 * does not keep the addresses that it derived from those in registers. */
INLINE uint fresh_thread_index(void) {
#if CLNUM_PTX
    uint thread;
    asm volatile("mov.u32 %0, %%tid.x;" : "=r"(thread));
    return thread & THREAD_MASK;
#else
    return thread_index();
#endif
}
