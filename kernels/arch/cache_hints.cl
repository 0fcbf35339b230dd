/* Loads and stores of complex numbers. `streaming` data will not be used again, and should leave the cache
 * first; only under CLNUM_PTX is the device told so. */
INLINE real2 load_complex(global const real2 *address, bool streaming) {
#if CLNUM_PTX
    if (streaming) {
        real x, y;
        asm volatile("ld.global.cs.v2." PTX_REAL " {%0, %1}, [%2];"
                     : "=" REAL_REGISTER(x), "=" REAL_REGISTER(y)
                     : "l"(address));
        return (real2)(x, y);
    }
#endif
    return *address;
}

INLINE void store_complex(global real2 *address, real2 value, bool streaming) {
#if CLNUM_PTX
    if (streaming) {
        asm volatile("st.global.cs.v2." PTX_REAL " [%2], {%0, %1};" ::REAL_REGISTER(value.x),
                     REAL_REGISTER(value.y), "l"(address));
        return;
    }
#endif
    *address = value;
}
