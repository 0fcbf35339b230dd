/* The entry of every FFT kernel. With one pass, a group takes the tile of its index. A chain of PASSES passes
 * works through independent units of data, each pass LAG tiles behind the one before, whose output is then
 * still cached. A pass has MEMBERS tiles in a unit, at most MOST_MEMBERS. Also reads TILE_POINTS, QUICK,
 * TABLES_QUALIFIER, USES_SCRATCH and USES_FURTHER_ARRAYS. */
#if PASSES > 1 && CLNUM_CPU
/* One core does all the tiles of a unit. */
INLINE void run_chain(fft_job *job, global uint *counters, uint units, local uint *shared) {
    const uint members[PASSES] = MEMBERS;
    job->unit = get_group_id(0);
    UNROLL for (int pass = 0; pass < PASSES; pass++) {
        for (job->member = 0; job->member < members[pass]; job->member++)
            run_pass(job, pass);
    }
}
#elif PASSES > 1
#include "arch/progress.cl"

/* The counts of finished tiles are never reset: one launch counts up, and the next down again. */
#define COUNTS_DOWN (1u << 31)

INLINE void run_chain(fft_job *job, global uint *counters, uint units, local uint *shared) {
    const uint members[PASSES] = MEMBERS;
    const uint ticket = draw_marked_ticket(counters, shared, COUNTS_DOWN) & ~COUNTS_DOWN;
    const uint slot = ticket / PASSES - ticket % PASSES * LAG;
    job->unit = slot / MOST_MEMBERS;
    job->member = slot % MOST_MEMBERS;
    if (job->unit >= units)
        return;
    global uint *done = counters + (job->unit + 1) * COUNTER_SPACING;
    UNROLL for (int pass = 0; pass < PASSES; pass++) {
        if (pass != ticket % PASSES || job->member >= members[pass])
            continue;
        if (pass > 0)
            await_count(done + pass - 1, *shared & COUNTS_DOWN ? 0 : members[pass - 1]);
        run_pass(job, pass);
        if (pass < PASSES - 1)
            announce_by(done + pass, *shared & COUNTS_DOWN ? -1 : 1);
        else
            end_group();
    }
}
#endif

/* Each argument adds to the time of a launch, so a kernel has only the sets of them that it needs. */
KERNEL void fft(global real *input, long input_offset, global real *output, long output_offset,
#if USES_SCRATCH
                global real *scratch, long held_offset, long work_offset,
#endif
#if USES_FURTHER_ARRAYS
                global real *input_imaginary, long input_imaginary_offset, global real *output_imaginary,
                long output_imaginary_offset, global const real2 *restrict filter, long filter_offset,
                global char *hook_data, long hook_data_offset,
#endif
#if PASSES > 1
                global uint *counters, long units,
#elif QUICK
                long settings,
#endif
                global const real2 *TABLES_QUALIFIER tables, real scale) {
    local tile_slot tile[TILE_POINTS] ALIGNED;
    local uint ticket;
    if (!tables && !IDLES_IN_STEPS)
        return;
    fft_job job = {{{input, input_offset}, {output, output_offset}},
                   .tables = tables,
                   .scale = scale,
                   .tile = tile,
                   .member = get_group_id(0)};
#if USES_SCRATCH
    job.arrays[ARRAY_HELD] = (fft_array){scratch, held_offset};
    job.arrays[ARRAY_WORK] = (fft_array){scratch, work_offset};
#endif
#if USES_FURTHER_ARRAYS
    job.input_imaginary = (fft_array){input_imaginary, input_imaginary_offset};
    job.output_imaginary = (fft_array){output_imaginary, output_imaginary_offset};
    job.filter = filter + filter_offset;
    job.hook_data = hook_data + hook_data_offset;
#endif
#if QUICK
    job.pass = (global const long *)(tables + settings);
#endif
#if PASSES > 1
    run_chain(&job, counters, units, &ticket);
#else
    run_pass(&job, 0);
#endif
    end_group();
}
