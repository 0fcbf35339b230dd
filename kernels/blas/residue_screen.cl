/* Second launch of a product by residues, with one group. It finds the least level that the samples allow,
 * and a bound on all overlaps: the angle between two lines' magnitudes is at most the sum of their angles to
 * a line of ones. That settles dense data. For the rest it asks for the product of magnitudes. */
#include "blas/residue_common.cl"

/* Our error may be this many times a plain loop's. */
#define ALLOWANCE 1.3

/* LEVELS if none will do. With `gives_up`, also if most of C seems out of reach. */
INLINE int sampled_level(local const residue_sample *samples, bool gives_up) {
    residue_sample total = {0};
    int hopeless = 0;
    for (int i = 0; i < SAMPLES; i++) {
        hopeless += samples[i].of_loop < 0;
        total.of_loop += fmax(samples[i].of_loop, 0.0);
        UNROLL for (int level = 0; level < LEVELS; level++) {
            total.of_level[level] += samples[i].of_level[level];
        }
    }
    int least = 0;
    UNROLL for (int level = 0; level < LEVELS; level++) {
        least += total.of_level[level] > ALLOWANCE * ALLOWANCE * total.of_loop;
    }
    return gives_up && hopeless > SAMPLES / 2 ? LEVELS : least;
}

KERNEL void gemm(RESIDUE_ARGUMENTS) {
    local residue_sample samples[SAMPLES];
    local double2 cosines[THREADS];
    TAKE_FACTORS;
    if (!c)
        return;
    const uint thread = thread_index();
    const bool is_measured = !equals(alpha, 0);
    const long of_a = padded_rows(&shape) / MEASURED_LINES,
               of_both = of_a + DIVIDE_UP(shape.n, TILE_N) * TILE_N / MEASURED_LINES;
    double2 least = 1;
    for (long at = thread; at < of_both && is_measured; at += THREADS) {
        const double cosine = IN_SCRATCH(double, job.evenness)[at];
        least = fmin(least, at < of_a ? (double2)(cosine, 1) : (double2)(1, cosine));
    }
    cosines[thread] = least;
    if (thread < SAMPLES && is_measured)
        samples[thread] = IN_SCRATCH(residue_sample, job.samples)[thread];
    ROLLED for (uint distance = THREADS / 2; distance > 0; distance /= 2) {
        sync_local();
        if (thread < distance)
            cosines[thread] = fmin(cosines[thread], cosines[thread + distance]);
    }
    sync_local();
    least = cosines[0];
    const double overlap = least.x * least.y - sqrt((1 - least.x * least.x) * (1 - least.y * least.y));
    const int level = is_measured ? sampled_level(samples, job.refusal_cost) : LEVELS;
    /* One more modulus costs less than the product of magnitudes. */
    const bool has_magnitudes = level < LEVELS && overlap < least_overlap(max(level, 1));
    for (uint tile = thread; tile < tiles_of(&shape); tile += THREADS)
        IN_SCRATCH(int, job.overlaps)
    [tile] = has_magnitudes ? INT_MAX : (int)(overlap * whole_overlap(&shape));
    if (thread == 0)
        *VERDICT = (residue_verdict){.least_level = level, .has_magnitudes = has_magnitudes};
    end_group();
}
