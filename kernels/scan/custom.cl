/* The caller's operator, or the complex product, under the names that the cores use. Such an identity need
 * not be exact, as 0 times Inf shows, so a flag keeps it out of combine().
 * Settings: the type FLAG, and PARTIAL_ALIGNMENT; MAPPED(x, index), the accumulator of an item. */
typedef struct __attribute__((packed, aligned(PARTIAL_ALIGNMENT))) partial {
    accumulator value;
    FLAG present;
} partial;
typedef accumulator result;

INLINE partial nothing(void) {
    return (partial){identity(), false};
}

INLINE partial partial_of(accumulator value) {
    return (partial){value, true};
}

INLINE partial merge(partial a, partial b) {
    if (a.present && b.present)
        return partial_of(combine(a.value, b.value));
    return a.present ? a : b;
}

#define term(x, y, index) partial_of(MAPPED(x, index))
#define finish(total) ((total).value)
