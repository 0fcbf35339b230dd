/* Runs the steps of a quick plan's pass from its table: STEP_COUNT rows of STEP_WORDS from FIRST_STEP on.
 * LOOP_DIGITS lists the loops over tiles. */
INLINE void run_pass(fft_job *job, int pass) {
    job->origin = place_in(job->pass + LOOP_DIGITS, job->member);
    for (int i = 0; i < STEP_COUNT; i++) {
        job->step = job->pass + FIRST_STEP + i * STEP_WORDS;
        run_step(job);
        end_step();
    }
}
