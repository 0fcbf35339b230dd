#include "runtime/defaults.h"

#include <math.h>

/* No array is this long. A meant amount of zero is -0.0, which is why the public functions are not inline: a
 * caller's -ffast-math would lose the sign. */
static constexpr ptrdiff_t MEANT_ZERO = PTRDIFF_MIN + 1;

size_t clnum_count(size_t count) {
    return count ? count : (size_t)MEANT_ZERO;
}

ptrdiff_t clnum_stride(ptrdiff_t stride) {
    return stride ? stride : MEANT_ZERO;
}

double clnum_amount(double amount) {
    return amount == 0 ? -0.0 : amount;
}

size_t cn_count_or(size_t field, size_t fallback) {
    return field == (size_t)MEANT_ZERO ? 0 : field ? field : fallback;
}

ptrdiff_t cn_stride_of(ptrdiff_t field) {
    return field == MEANT_ZERO ? 0 : field;
}

double cn_amount_or(double field, double fallback) {
    return field != 0 ? field : signbit(field) ? 0 : fallback;
}
