/* First launch of a product by residues: the norm of each line of A and B, and how even its magnitudes are.
 * The first SAMPLES groups each follow one element of C through a plain loop, to learn how accurate that
 * would be.
 */
#include "blas/residue_common.cl"

#define LANES (THREADS / MEASURED_LINES)
#define LOADS (16 / PARTS)

/* Within this range no square of a sum overflows, and no scale. */
INLINE bool is_moderate(double squares) {
    return squares > 0x1p-450 && squares < 0x1p450;
}

/* From a line's sum of squares and the sums of magnitudes of its two parts: x is its norm, and y the cosine
 * of the angle between its magnitudes and a line of ones, or less. Floating point is exact with a line of one
 * element, and keeps a part that is far smaller than the other. */
INLINE double2 judge_line(double squares, double2 sums, long depth) {
    if (squares == 0 && sums.x == 0 && sums.y == 0)
        return (double2)(0, 1);
    const double terms = (sums.x * sums.x + sums.y * sums.y) / squares, lesser = fmin(sums.x, sums.y);
    if (!is_moderate(squares) || terms < 1.001 || (lesser > 0 && 8 * lesser < fmax(sums.x, sums.y)))
        return (double2)(UNFIT, 0);
    return (double2)(sqrt(squares), fmin(sqrt(terms / (double)depth), 1.0));
}

INLINE void measure_lines(global const element *matrix, gemm_strides strides, bool deep, long first,
                          long lines, long depth, global double *norms, global double *evenness,
                          local double room[][THREADS]) {
    const uint thread = thread_index(), own = deep ? thread / LANES : thread % MEASURED_LINES,
               lane = deep ? thread % LANES : thread / MEASURED_LINES;
    global const element *from = matrix + (first + own) * strides.across + lane * strides.along;
    double squares = 0;
    double2 sums = 0;
    for (int left = first + own < lines ? (int)depth - (int)lane : 0; left > 0; left -= LOADS * LANES) {
        element values[LOADS];
        UNROLL for (int i = 0; i < LOADS; i++, from += LANES * strides.along) {
            values[i] = i * LANES < left ? *from : 0;
        }
        UNROLL for (int i = 0; i < LOADS; i++) {
            squares += square_of(values[i]);
            sums += fabs(parts_of(values[i]));
        }
    }
    room[0][lane * MEASURED_LINES + own] = squares;
    room[1][lane * MEASURED_LINES + own] = sums.x;
    room[2][lane * MEASURED_LINES + own] = sums.y;
    sync_local();
    if (thread < MEASURED_LINES) {
        squares = sums.x = sums.y = 0;
        for (int at = thread; at < THREADS; at += MEASURED_LINES) {
            squares += room[0][at];
            sums += (double2)(room[1][at], room[2][at]);
        }
        const double2 line = judge_line(squares, sums, depth);
        norms[thread] = line.x;
        room[3][thread] = line.y;
    }
    sync_local();
    if (thread == 0) {
        double least = 1;
        for (int line = 0; line < MEASURED_LINES; line++)
            least = fmin(least, room[3][line]);
        *evenness = least;
    }
}

/* A run of the terms of one element of C. */
typedef struct run {
    element sum, of_partial_sums;
    double partial_squares; /* of those partial sums */
    double magnitudes, a_squares, b_squares, terms;
} run;

INLINE run run_of(global const element *a, long a_step, global const element *b, long b_step, long start,
                  long end) {
    run own = {.terms = max(0L, end - start)};
#pragma unroll 8
    for (long k = start; k < end; k++) {
        const element x = conjugate_if(A_CONJUGATE, a[k * a_step]),
                      y = conjugate_if(B_CONJUGATE, b[k * b_step]);
        const element term = multiply(x, y);
        own.sum += term;
        own.of_partial_sums += own.sum;
        own.partial_squares += square_of(own.sum);
        own.magnitudes += CLNUM_COMPLEX ? sqrt(square_of(term)) : fabs(parts_of(term).x);
        own.a_squares += square_of(x);
        own.b_squares += square_of(y);
    }
    return own;
}

INLINE run joined(run first, run second) {
    const double2 crossed = parts_of(first.sum) * parts_of(second.of_partial_sums);
    first.partial_squares +=
        second.partial_squares + 2 * (crossed.x + crossed.y) + second.terms * square_of(first.sum);
    first.of_partial_sums += second.of_partial_sums + second.terms * first.sum;
    first.sum += second.sum;
    first.magnitudes += second.magnitudes;
    first.a_squares += second.a_squares;
    first.b_squares += second.b_squares;
    first.terms += second.terms;
    return first;
}

/* A loop rounds each partial sum, by 0.425 roundoffs in the mean. So where terms cancel early it is far more
 * accurate than the sum of magnitudes suggests. Rounding to an integer has a variance of 1 / 12. */
INLINE residue_sample sample_of(run all) {
    const double2 norms = sqrt((double2)(all.a_squares, all.b_squares));
    residue_sample sample = {0};
    if (norms.x == 0 || norms.y == 0)
        return sample;
    sample.of_loop = -1;
    if (!is_moderate(all.a_squares) || !is_moderate(all.b_squares) ||
        all.magnitudes < least_overlap(LEVELS - 1) * norms.x * norms.y)
        return sample;
    sample.of_loop = 0.425 * 0.425 * 0x1p-106 * (fabs(all.partial_squares) / all.magnitudes / all.magnitudes);
    for (int level = 0; level < LEVELS; level++) {
        const double2 errors = norms / all.magnitudes *
                               (double2)(power_of_two(-scale_exponent(norms.y, level)),
                                         power_of_two(-scale_exponent(norms.x, level)));
        sample.of_level[level] = (errors.x * errors.x + errors.y * errors.y) / 12;
    }
    return sample;
}

INLINE void take_sample(global const element *a, global const element *b, const gemm_shape *shape,
                        uint number, global residue_sample *sample, local run *runs) {
    /* These multiples spread evenly over the square. */
    const long row = mul_hi((number + 1) * 0xc13fa9a9U, (uint)shape->m),
               column = mul_hi((number + 1) * 0x91e10da5U, (uint)shape->n);
    const uint thread = thread_index();
    const long length = DIVIDE_UP(shape->k, THREADS);
    runs[thread] = run_of(a + row * shape->a.across, shape->a.along, b + column * shape->b.across,
                          shape->b.along, thread * length, min((thread + 1) * length, shape->k));
    ROLLED for (uint distance = 1; distance < THREADS; distance *= 2) {
        sync_local();
        if (thread % (2 * distance) == 0)
            runs[thread] = joined(runs[thread], runs[thread + distance]);
    }
    if (thread == 0)
        *sample = sample_of(runs[0]);
}

KERNEL void gemm(RESIDUE_ARGUMENTS) {
    local run runs[THREADS];
    local double room[4][THREADS];
    TAKE_FACTORS;
    if (equals(alpha, 0))
        return;
    const long group = get_group_id(0), line = (group - SAMPLES) * MEASURED_LINES;
    const bool of_a = line < padded_rows(&shape);
    if (group < SAMPLES)
        take_sample(a + a_offset, b + b_offset, &shape, group,
                    IN_SCRATCH(residue_sample, job.samples) + group, runs);
    else
        measure_lines(of_a ? a + a_offset : b + b_offset, of_a ? shape.a : shape.b, of_a ? A_DEEP : B_DEEP,
                      of_a ? line : line - padded_rows(&shape), of_a ? shape.m : shape.n, shape.k,
                      IN_SCRATCH(double, job.norms + line),
                      IN_SCRATCH(double, job.evenness + group - SAMPLES), room);
    end_group();
}
