/* The methods for lengths with a prime factor that has no butterfly. Both make its transform a convolution:
 * Rader's of one point less, Bluestein's of any length from twice as many. */
#include "fft/planner.h"

size_t cn_rader_prime(const cn_fft_planner *planner, size_t length) {
    if (!planner->tuning.rader || length > planner->tuning.largest_tile)
        return 0;
    const size_t rest = cn_rough_part(length, planner->radix_rules.largest_prime);
    return rest > 1 && cn_smallest_factor(rest) == rest && cn_fft_is_smooth(planner, rest - 1) ? rest : 0;
}

size_t cn_bluestein_length(const cn_fft_planner *planner, size_t length) {
    return cn_padded_length(2 * length - 2, &planner->radix_rules);
}

void cn_pass_use_bluestein(cn_fft_planner *planner, cn_pass *pass, size_t length, size_t padded) {
    pass->work.convolve = true;
    pass->settings.filter = FILTER_BLUESTEIN;
    pass->settings.filter_table =
        cn_table_chirp_spectrum(&planner->tables, length, padded, pass->axes[0].length);
}

void cn_pass_pad_axis(cn_fft_planner *planner, cn_pass *pass, size_t padded) {
    pass->chirp_in = pass->chirp_out = pass->axes[0].length;
    pass->axes[0].length = padded;
    cn_pass_use_bluestein(planner, pass, pass->chirp_in, padded);
}

void cn_pass_meet_primes(cn_fft_planner *planner, cn_pass *pass) {
    cn_digit *axis = &pass->axes[0];
    const size_t length = axis->length, prime = cn_rader_prime(planner, length);
    if (cn_fft_is_smooth(planner, length))
        return;
    axis->weights[FORM_FREQUENCY] = 1;
    if (!prime) {
        cn_pass_pad_axis(planner, pass, cn_bluestein_length(planner, length));
        return;
    }
    pass->work.convolve = true;
    pass->settings.prime = (ptrdiff_t)prime;
    pass->settings.filter = FILTER_RADER;
    pass->settings.filter_table = cn_table_rader_spectrum(&planner->tables, prime);
    pass->settings.rader_order = cn_table_rader_order(&planner->tables, prime);
}
