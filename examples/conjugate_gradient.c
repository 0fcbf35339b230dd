/* Solves A x = b for a banded, positive definite A by conjugate gradients. The step lengths are quotients of
 * dots that stay on the device, so the host never waits inside the loop. */
#include <clnum.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 10000, ITERATIONS = 30 };

static clnum_context *context;

static void require(clnum_status status) {
    if (status != CLNUM_OK) {
        fprintf(stderr, "conjugate_gradient: %s\n", clnum_error_message());
        exit(EXIT_FAILURE);
    }
}

static cl_mem upload(const float *values, size_t count) {
    cl_mem buffer;
    require(clnum_buffer_create(context, count * sizeof *values, values, &buffer));
    return buffer;
}

int main(void) {
    /* A has 3 on its diagonal and -1 beside it, and the solution is all ones. */
    static float band[2 * N], values[N], zeros[N];
    for (size_t i = 0; i < N; i++) {
        band[2 * i] = 3;
        band[2 * i + 1] = -1;
        values[i] = i == 0 || i == N - 1 ? 2 : 1;
    }
    require(clnum_context_create(NULL, &context));
    const clnum_matrix a = {upload(band, 2 * (size_t)N), 0,         N, N, 2, .structure = CLNUM_SYMMETRIC,
                            .storage = CLNUM_BANDED,     .below = 1};
    const clnum_vector x = clnum_vector_of(upload(zeros, N), N),
                       residual = clnum_vector_of(upload(values, N), N);
    const clnum_vector direction = clnum_vector_of(upload(values, N), N),
                       image = clnum_vector_of(upload(zeros, N), N);

    cl_mem scalars = upload(zeros, 3);
    const clnum_array curvature = clnum_at(scalars, 2);
    require(clnum_dot(context, CLNUM_F32, residual, residual, clnum_at(scalars, 0), NULL));
    for (size_t i = 0; i < ITERATIONS; i++) {
        const clnum_array squares = clnum_at(scalars, i % 2), next_squares = clnum_at(scalars, (i + 1) % 2);
        clnum_run_options step = {.alpha = {squares, curvature}}, turn = {.alpha = {next_squares, squares}};
        require(clnum_gemv(context, CLNUM_F32, clnum_real(1), a, direction, clnum_real(0), image, NULL));
        require(clnum_dot(context, CLNUM_F32, direction, image, curvature, NULL));
        require(clnum_axpy(context, CLNUM_F32, clnum_real(1), direction, x, clnum_with(&step)));
        require(clnum_axpy(context, CLNUM_F32, clnum_real(-1), image, residual, clnum_with(&step)));
        require(clnum_dot(context, CLNUM_F32, residual, residual, next_squares, NULL));
        require(clnum_scal(context, CLNUM_F32, clnum_real(1), direction, clnum_with(&turn)));
        require(clnum_axpy(context, CLNUM_F32, clnum_real(1), residual, direction, NULL));
    }

    require(clnum_buffer_read(context, x.buffer, 0, sizeof values, values));
    const cl_mem buffers[] = {scalars, a.buffer, x.buffer, residual.buffer, direction.buffer, image.buffer};
    for (size_t i = 0; i < 6; i++)
        clnum_buffer_release(buffers[i]);
    clnum_context_release(context);
    double squares = 0;
    for (size_t i = 0; i < N; i++)
        squares += pow(values[i] - 1, 2);
    printf("root mean square error %.1e\n", sqrt(squares / N));
    return sqrt(squares / N) < 1e-6 ? EXIT_SUCCESS : EXIT_FAILURE;
}
