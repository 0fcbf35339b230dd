/* Factors that lie on the device, in the trials of BLAS. */
#ifndef CN_TRIAL_RATIO_H
#define CN_TRIAL_RATIO_H

#include "blas/coefficient.h"
#include "trial/trial.h"

#include <complex.h>

/* `factor` times the ratio that the test data hold for CN_ALPHA or CN_BETA, if they hold one. */
static inline clnum_scalar cn_with_ratio(clnum_scalar factor, const cn_data *arrays, size_t which) {
    const cn_data *ratio = &arrays[CN_RATIOS + 2 * which];
    if (!ratio->count)
        return factor;
    const cn_complex times = cn_data_element(&ratio[0], 0), over = cn_data_element(&ratio[1], 0);
    const long double complex value =
        (factor.real + (cn_types[ratio->type].complex_valued ? factor.imaginary : 0) * (double complex)I) *
        (times.re + times.im * (double complex)I) / (over.re + over.im * (double complex)I);
    return (clnum_scalar){(double)creall(value), (double)cimagl(value)};
}

#endif
