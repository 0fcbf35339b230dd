#include "reference/roots.h"

#include <math.h>
#include <stdlib.h>

cn_complex cn_exact_root(size_t k, size_t order) {
    k %= order;
    const size_t quarter = (4 * k + order / 2) / order;
    const long double angle =
        M_PI_2l * (long double)(ptrdiff_t)(4 * k - quarter * order) / (long double)order;
    cn_complex root = {cosl(angle), -sinl(angle)};
    for (size_t turn = 0; turn < quarter; turn++)
        root = (cn_complex){root.im, -root.re};
    return root;
}

clnum_status cn_roots_init(cn_roots *roots, size_t order) {
    size_t bits = 0;
    while (order >> bits > (size_t)1 << bits)
        bits++;
    const size_t fine = (size_t)1 << bits, coarse = cn_divide_up(order, fine);
    *roots = (cn_roots){order, bits, calloc(fine + coarse, sizeof(cn_complex))};
    if (!roots->steps)
        return CN_OUT_OF_MEMORY();
    for (size_t i = 0; i < fine + coarse; i++)
        roots->steps[i] = cn_exact_root(i < fine ? i : (i - fine) * fine, order);
    return CLNUM_OK;
}

void cn_roots_free(cn_roots *roots) {
    free(roots->steps);
}

cn_complex cn_chirp(const cn_roots *roots, size_t j) {
    return cn_root(roots, (size_t)(__extension__(unsigned __int128) j * j % roots->order));
}
