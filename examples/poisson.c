/* Solves laplace(u) = f on a periodic cube by a real 3-D transform, and checks u against the exact solution.
 * The division by -|k|^2 is a store hook, so it costs no pass of its own. */
#include <clnum.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 48, POINTS = N * N * N, TERMS = N * N * (N / 2 + 1) };

static const char hook_format[] =
    "real2 store_hook(real2 term, long index, global void *data) {\n"
    "    const int n = %d, row = n / 2 + 1, z = index %% row, y = index / row %% n, x = index / row / n;\n"
    "    const int kx = min(x, n - x), ky = min(y, n - y);\n"
    "    return index ? term / (real)-(kx * kx + ky * ky + z * z) : (real2)0;\n"
    "}";

static void require(clnum_status status) {
    if (status != CLNUM_OK) {
        fprintf(stderr, "poisson: %s\n", clnum_error_message());
        exit(EXIT_FAILURE);
    }
}

/* u = exp(sin x) sin 2y cos 3z, or its Laplacian. */
static double exact(int index, bool laplacian) {
    const int i = index / N / N, j = index / N % N, k = index % N;
    const double step = 8 * atan(1) / N, x = step * i;
    const double u = exp(sin(x)) * sin(2 * step * j) * cos(3 * step * k);
    return laplacian ? u * (cos(x) * cos(x) - sin(x) - 13) : u;
}

int main(void) {
    static float grid[POINTS];
    for (int i = 0; i < POINTS; i++)
        grid[i] = (float)exact(i, true);
    char hook[sizeof hook_format + 16];
    snprintf(hook, sizeof hook, hook_format, N);

    clnum_context *context;
    clnum_plan *forward, *inverse;
    cl_mem space, spectrum;
    require(clnum_context_create(NULL, &context));
    require(clnum_fft_plan(
        context, &(clnum_fft_desc){.shape = {N, N, N}, .kind = CLNUM_R2C, .store_hook = hook}, &forward));
    require(clnum_fft_plan(context,
                           &(clnum_fft_desc){.shape = {N, N, N}, .kind = CLNUM_C2R, .norm = CLNUM_NORMALISED},
                           &inverse));
    require(clnum_buffer_create(context, sizeof grid, grid, &space));
    require(clnum_buffer_create(context, TERMS * sizeof(cl_float2), NULL, &spectrum));
    require(clnum_run(forward, clnum_at(space, 0), clnum_at(spectrum, 0), NULL));
    require(clnum_run(inverse, clnum_at(spectrum, 0), clnum_at(space, 0), NULL));
    require(clnum_buffer_read(context, space, 0, sizeof grid, grid));
    clnum_buffer_release(space);
    clnum_buffer_release(spectrum);
    clnum_plan_release(forward);
    clnum_plan_release(inverse);
    clnum_context_release(context);

    double squares = 0;
    for (int i = 0; i < POINTS; i++)
        squares += pow(grid[i] - exact(i, false), 2);
    const double error = sqrt(squares / POINTS);
    printf("root mean square error %.1e\n", error);
    return error < 1e-6 ? EXIT_SUCCESS : EXIT_FAILURE;
}
