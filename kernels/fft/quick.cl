/* A quick plan keeps in a table what other plans compile in. A list of digits there is a count, then for each
 * digit, fastest first, its length and its weight in every form. This defines a step's places from its lists,
 * which lie at ITEM_DIGITS, FLAT_DIGITS and ACROSS_DIGITS. */

INLINE fft_place add_digits(fft_place place, global const long *digits, uint index) {
    const int count = *digits++;
    for (int i = 0; i < count; i++, digits += DIGIT_WORDS) {
        const uint length = digits[0], rest = index / length, digit = index - rest * length;
        UNROLL for (int form = 0; form < FORM_COUNT; form++) {
            place.of[form] += digit * digits[1 + form];
        }
        index = rest;
    }
    return place;
}

INLINE fft_place place_in(global const long *digits, uint index) {
    const fft_place origin = {{0}};
    return add_digits(origin, digits, index);
}

#define FLAT_AT(position) ((uint)place_in(job->pass + FLAT_DIGITS, position).of[FORM_TILE])
#define COFACTOR_AT(position) 0 /* no quick plan uses Rader's method */
#define ACROSS place_in(job->pass + ACROSS_DIGITS, 1)
#define UNROLL_ROUNDS
#define REPEATS 0

#if CLNUM_CPU
/* A core takes the items in order, and so counts through their digits without dividing. */
INLINE fft_place next_place(fft_place *place, uint *counts, global const long *digits, uint item) {
    digits++;
    for (; item > 0; counts++, digits += DIGIT_WORDS) {
        if (++*counts < digits[0]) {
            UNROLL for (int form = 0; form < FORM_COUNT; form++) {
                place->of[form] += digits[1 + form];
            }
            break;
        }
        *counts = 0;
        UNROLL for (int form = 0; form < FORM_COUNT; form++) {
            place->of[form] -= (digits[0] - 1) * digits[1 + form];
        }
    }
    return *place;
}

#define OUTER_LOOPS                                                                                          \
    fft_place latest = job->origin;                                                                          \
    uint counts[MAX_TILE_DIGITS] = {0};
#define PLACE next_place(&latest, counts, job->pass + ITEM_DIGITS, item)
#else
#define OUTER_LOOPS
#define PLACE add_digits(job->origin, job->pass + ITEM_DIGITS, item)
#endif
