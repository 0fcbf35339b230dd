/* The entry of every FFT kernel. With one pass, a group takes the tile of its index. A chain of PASSES passes
 * works through independent units of data, each pass LAG tiles behind the one before, whose output is then
 * still cached. */
#if PASSES > 1
#include "progress.cl"
#define COUNTER_SPACING 8

INLINE void run_chain(fft_job *job, global uint *counters, uint launch, uint units, local uint *shared) {
    const uint members[PASSES] = MEMBERS;
    const uint ticket = draw_ticket(counters, shared);
    const uint slot = ticket / PASSES - ticket % PASSES * LAG;
    job->unit = slot / MOST_MEMBERS;
    job->member = slot % MOST_MEMBERS;
    if (job->unit >= units)
        return;
    global uint *done = counters + (job->unit + 1) * COUNTER_SPACING;
    UNROLL for (int pass = 0; pass < PASSES; pass++) {
        if (pass != ticket % PASSES || job->member >= members[pass])
            continue;
        /* Counters are never reset: each launch adds the same amount. */
        if (pass > 0)
            await_count(done + pass - 1, (launch + 1) * members[pass - 1]);
        run_pass(job, pass);
        if (pass < PASSES - 1)
            announce(done + pass);
    }
}
#endif

KERNEL void fft(global real *input, long input_offset, global real *output, long output_offset,
                global real *held, long held_offset, global real *work, long work_offset,
                global real *input_imaginary, long input_imaginary_offset, global real *output_imaginary,
                long output_imaginary_offset, global const real2 *restrict filter, long filter_offset,
                global char *hook_data, long hook_data_offset, global const real2 *restrict tables,
                real scale, global uint *counters, uint launch, long units, long settings) {
    local real2 tile[TILE_POINTS] ALIGNED;
    local uint ticket;
    if (!tables)
        return;
    fft_job job = {{{input, input_offset}, {output, output_offset}, {held, held_offset}, {work, work_offset}},
                   {input_imaginary, input_imaginary_offset},
                   {output_imaginary, output_imaginary_offset},
                   tables,
                   filter + filter_offset,
                   hook_data + hook_data_offset,
                   scale,
                   tile,
                   0,
                   get_group_id(0),
                   (global const long *)(tables + settings)};
#if PASSES > 1
    run_chain(&job, counters, launch, units, &ticket);
#else
    run_pass(&job, 0);
#endif
    end_group();
}
