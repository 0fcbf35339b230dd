/* The two ends of Bluestein's algorithm in a step, between which lies a plain convolution that leaves
 * conjugates; src/fft/bluestein.c has the mathematics. Reads CHIRP. */
#define CHIRPED(value, form, lanes)                                                                          \
    times_entry(value, job->tables + CHIRP + AT(form), BESIDE(form), lanes, false)
#define CHIRP_INPUT(value, lanes) CHIRPED(value, FORM_IN_INDEX, lanes)
#define CHIRP_OUTPUT(value, lanes) CHIRPED(point_conjugate(value), FORM_OUT_INDEX, lanes)
