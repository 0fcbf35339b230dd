/* Finds the lowest states of the 3-D harmonic oscillator, H = -laplace / 2 + r^2 / 2, and checks their
 * energies. Each iteration damps the higher states in a block of vectors, by a Chebyshev polynomial of H, and
 * then takes the best vectors in the block's span, by Rayleigh-Ritz. The host never waits inside the loop. */
#include <clnum.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 16, POINTS = N * N * N, ROW = N / 2 + 1, TERMS = N * N * ROW };
enum { STATES = 10, BLOCK = STATES * POINTS, DEGREE = 8, ITERATIONS = 20 };

static const double pi = 3.14159265358979323846, spacing = 0.625;
static const double exact[STATES] = {1.5, 2.5, 2.5, 2.5, 3.5, 3.5, 3.5, 3.5, 3.5, 3.5};

/* The kinetic energy is a convolution, by FFTs. As that is stored, this adds the potential times the input.
 */
static const char hook_format[] =
    "real store_hook(real kinetic, long index, global void *input) {\n"
    "    const int n = %d, i = index;\n"
    "    const int x = i / n / n %% n - n / 2, y = i / n %% n - n / 2, z = i %% n - n / 2;\n"
    "    return kinetic + %#.9gf * (x * x + y * y + z * z) * ((global real *)input)[i];\n"
    "}";

static clnum_context *context;
static clnum_plan *hamiltonian;
static cl_mem filter;

static void require(clnum_status status) {
    if (status != CLNUM_OK) {
        fprintf(stderr, "schroedinger: %s\n", clnum_error_message());
        exit(EXIT_FAILURE);
    }
}

static cl_mem create(size_t bytes, const void *contents) {
    cl_mem buffer;
    require(clnum_buffer_create(context, bytes, contents, &buffer));
    return buffer;
}

static void plan_hamiltonian(void) {
    static cl_float2 kinetic[TERMS];
    for (int i = 0; i < TERMS; i++) {
        const int x = (i / ROW / N + N / 2) % N - N / 2, y = (i / ROW + N / 2) % N - N / 2, z = i % ROW;
        kinetic[i].s[0] = (float)(pow(2 * pi / (N * spacing), 2) * (x * x + y * y + z * z) / 2);
    }
    filter = create(sizeof kinetic, kinetic);
    char hook[sizeof hook_format + 32];
    snprintf(hook, sizeof hook, hook_format, N, spacing * spacing / 2);
    const clnum_convolution_desc desc = {
        .fft = {.shape = {N, N, N}, .batch = {STATES}, .kind = CLNUM_R2C, .store_hook = hook}};
    require(clnum_convolution_plan(context, &desc, &hamiltonian));
}

/* Y = H X */
static void apply(clnum_matrix x, clnum_matrix y) {
    const clnum_fft_arrays arrays = {
        .input = {x.buffer}, .output = {y.buffer}, .filter = {filter}, .hook_data = {x.buffer}};
    require(clnum_fft_run(hamiltonian, &arrays, NULL));
}

/* X = p(H) X, one root at a time. p is small from above the wanted energies to the top of H's spectrum. */
static void damp(clnum_matrix x, clnum_matrix work) {
    const double low = 4.5, high = 1.5 * (pow(pi / spacing, 2) + pow(N * spacing / 2, 2));
    for (int i = 0; i < DEGREE; i++) {
        const double root = low + (high - low) * (1 - cos(pi * (i + 0.5) / DEGREE)) / 2;
        apply(x, work);
        require(clnum_axpy(context, CLNUM_F32, clnum_real(-1 / root), clnum_vector_of(work.buffer, BLOCK),
                           clnum_vector_of(x.buffer, BLOCK), NULL));
    }
}

/* C = A B */
static void multiply(clnum_matrix a, clnum_matrix b, clnum_matrix c) {
    require(clnum_gemm(context, CLNUM_F32, clnum_real(1), a, b, clnum_real(0), c, NULL));
}

static clnum_matrix matrix_of(size_t rows, const float *contents) {
    return clnum_matrix_of(create(rows * STATES * sizeof(float), contents), 0, rows, STATES, rows);
}

int main(void) {
    static float guess[BLOCK];
    unsigned long long seed = 1;
    for (int i = 0; i < BLOCK; i++) {
        seed = seed * 6364136223846793005ULL + 1;
        guess[i] = (float)(seed >> 40) * 0x1p-24F - 0.5F;
    }
    float energies[STATES];
    cl_int infos[ITERATIONS];
    clnum_plan *solver;
    require(clnum_context_create(NULL, &context));
    require(clnum_solve_plan(context, &(clnum_solve_desc){.routine = CLNUM_SYGVD, .n = STATES}, &solver));
    plan_hamiltonian();
    const clnum_matrix blocks[2] = {matrix_of(POINTS, guess), matrix_of(POINTS, NULL)};
    const clnum_matrix a = matrix_of(STATES, NULL), b = matrix_of(STATES, NULL);
    cl_mem values = create(sizeof energies, NULL), info = create(sizeof infos, NULL);

    for (size_t i = 0; i < ITERATIONS; i++) {
        const clnum_matrix x = blocks[i % 2], y = blocks[(i + 1) % 2];
        damp(x, y);
        /* Solve (X^T H X) c = E (X^T X) c. The vectors c replace A, and X A is the next block. */
        apply(x, y);
        multiply(clnum_transposed(x), y, a);
        multiply(clnum_transposed(x), x, b);
        const clnum_solve_arrays arrays = {
            .a = {a.buffer}, .b = {b.buffer}, .values = {values}, .info = {info, i}};
        require(clnum_solve_run(solver, &arrays, NULL));
        multiply(x, a, y);
    }

    require(clnum_buffer_read(context, values, 0, sizeof energies, energies));
    require(clnum_buffer_read(context, info, 0, sizeof infos, infos));
    const cl_mem buffers[] = {blocks[0].buffer, blocks[1].buffer, a.buffer, b.buffer, values, info, filter};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++)
        clnum_buffer_release(buffers[i]);
    clnum_plan_release(solver);
    clnum_plan_release(hamiltonian);
    clnum_context_release(context);

    for (int i = 0; i < ITERATIONS; i++)
        if (infos[i] != 0) {
            fprintf(stderr, "schroedinger: the eigenproblem of iteration %d has info %d\n", i, infos[i]);
            return EXIT_FAILURE;
        }
    bool right = true;
    for (int i = 0; i < STATES; i++) {
        printf("state %d: energy %.6f, exactly %.1f\n", i, energies[i], exact[i]);
        right = right && fabs(energies[i] - exact[i]) < 1e-4;
    }
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
