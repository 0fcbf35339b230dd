/* How steps keep their points in local memory, which has a slot for each. Reads HALVED and SWIZZLE.
 *
 * A slot of a HALVED tile holds one part of its point, and a work-item has `kept` the other in a register.
 * A step stores real parts and keeps imaginary ones. The next step then TAKES the real parts into its own
 * registers, the earlier one GIVES the imaginary parts, and the later one WORKS. */
enum { WORKS, TAKES, GIVES };

#if HALVED
typedef real tile_slot;
#define LOAD_POINT(at, index) ((point)(kept[index], at))
#define STORE_POINT(at, index, value) (at = (value).x, kept[index] = (value).y)
#define EXCHANGE_PART(at, index) (phase == TAKES ? (kept[index] = at) : (at = kept[index]))
#else
typedef point tile_slot;
#define LOAD_POINT(at, index) (at)
#define STORE_POINT(at, index, value) (at = (value))
#define EXCHANGE_PART(at, index) (void)0
#endif

/* Spreads a tile that has no room for padding over the banks, by the address bits from `shift` on. */
INLINE uint swizzled(uint address, int shift) {
    return address ^ (address >> shift & (BANK_BYTES / (uint)sizeof(tile_slot) - 1));
}

/* The digits of a swizzled tile are powers of two, so `start` and `offset` have no bit in common. */
#define SLOT_AT(start, offset)                                                                               \
    (*(SWIZZLE ? job->tile + (swizzled(start, SWIZZLE) ^ swizzled(offset, SWIZZLE))                          \
               : job->tile + (start) + (offset)))
