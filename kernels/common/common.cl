/* What all of the library's own kernels share. Reads THREADS, a group's size; REGISTERS, a work-item's
 * limit or 0; and the target's CLNUM_PTX, CLNUM_CPU, CLNUM_EMULATED_FMA and CLNUM_PINNED_WIDTH. */
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")
/* Stays a plain loop. Intel's compiler can crash where it vectorises one whose body is in vectors already. */
#define ROLLED _Pragma("clang loop unroll(disable) vectorize(disable)")
#define ALIGNED __attribute__((aligned(128)))
#define DIVIDE_UP(value, divisor) (((value) + (divisor) - 1) / (divisor))
#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

/* NVIDIA's compiler ignores a limit on registers if the group size is declared. */
#if REGISTERS
#define KERNEL kernel
#elif CLNUM_PINNED_WIDTH && defined cl_intel_required_subgroup_size
#define KERNEL                                                                                               \
    kernel __attribute__((reqd_work_group_size(THREADS, 1, 1), intel_reqd_sub_group_size(CLNUM_PINNED_WIDTH)))
#else
#define KERNEL kernel __attribute__((reqd_work_group_size(THREADS, 1, 1)))
#endif

/* a b + c, with one rounding or two: a device without the instruction spends dozens on fma(). Code that
 * relies on the single rounding calls fma() itself. */
#if CLNUM_EMULATED_FMA && !defined FP_FAST_FMAF && !CLNUM_DOUBLE && !CLNUM_CPU
#define fast_fma(a, b, c) ((a) * (b) + (c))
#else
#define fast_fma fma
#endif

/* The inline-PTX type and register constraint of `real`. */
#if CLNUM_DOUBLE
#define PTX_REAL "f64"
#define REAL_REGISTER "d"
#else
#define PTX_REAL "f32"
#define REAL_REGISTER "f"
#endif

/* Tells the compiler the range of a work-item's index. */
#define THREAD_MASK (THREADS & (THREADS - 1) ? 1023 : THREADS - 1)

INLINE uint thread_index(void) {
#if CLNUM_CPU
    return 0;
#else
    return (uint)get_local_id(0) & THREAD_MASK;
#endif
}

INLINE void sync_local(void) {
#if THREADS > 1
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

/* Ends a kernel that has barriers. Otherwise PoCL 3 takes a branch to the end for one that all work-items
 * take. */
INLINE void end_group(void) {
#if !CLNUM_PTX
    sync_local();
#endif
}

/* PoCL's prefetch() does nothing. Other compilers that run the cpu family may not know the built-in. */
INLINE void prefetch_line(global const void *address) {
#if defined __x86_64__ || defined __aarch64__
    __builtin_prefetch((const void *)(size_t)address, 0, 2);
#endif
}

INLINE real2 conjugate(real2 a) {
    return (real2)(a.x, -a.y);
}

INLINE real2 times_minus_i(real2 a) {
    return (real2)(a.y, -a.x);
}

INLINE real2 complex_product(real2 a, real2 b) {
    return (real2)(fast_fma(a.x, b.x, -(a.y * b.y)), fast_fma(a.x, b.y, a.y * b.x));
}

#if CLNUM_CPU
/* A core takes a run of groups. In a triangle, opposite ones make up one whole between them. */
INLINE uint paired_group(void) {
    const uint group = get_group_id(0);
    return group % 2 ? get_num_groups(0) - 1 - group / 2 : group / 2;
}
#endif
