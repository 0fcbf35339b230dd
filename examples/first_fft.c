/* Finds the frequency of a tone. Build: cc first_fft.c $(pkg-config --cflags --libs clnum) -lm */
#include <clnum.h>
#include <complex.h>
#include <stdio.h>

int main(void) {
    static float complex signal[1024], spectrum[1024];
    for (int i = 0; i < 1024; i++)
        signal[i] = cexpf(6.2831853F * I * 5 * (float)i / 1024);
    clnum_context *context = NULL;
    clnum_plan *plan = NULL;
    if (clnum_context_create(NULL, &context) ||
        clnum_fft_plan(context, &(clnum_fft_desc){.shape = {1024}}, &plan) ||
        clnum_run_host(plan, signal, spectrum))
        return fprintf(stderr, "%s\n", clnum_error_message()), 1;
    printf("bin 5 holds %.0f\n", (double)cabsf(spectrum[5]));
    clnum_plan_release(plan);
    clnum_context_release(context);
}
