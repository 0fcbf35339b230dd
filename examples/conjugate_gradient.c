/* Solves A x = b for a banded, positive definite A by conjugate gradients. The scalars stay on the device, so
 * the host never waits inside the loop: a vector times such a scalar is a product of an n x 1 matrix and a
 * vector of length 1. */
#include <clnum.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 10000, ITERATIONS = 30 };
enum { SQUARES, CURVATURE, NEXT_SQUARES, STEP, TURN, SCALARS };

static const char source[] = "kernel void divide(global real *s, int quotient, int dividend, int divisor) {\n"
                             "    s[quotient] = s[divisor] != 0 ? s[dividend] / s[divisor] : 0;\n"
                             "}";

static clnum_context *context;
static cl_kernel divider;
static cl_mem scalars;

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

static void dot(clnum_vector x, clnum_vector y, size_t scalar) {
    require(clnum_dot(context, CLNUM_F32, x, y, clnum_at(scalars, scalar), NULL));
}

static void divide(cl_int quotient, cl_int dividend, cl_int divisor) {
    const size_t one = 1;
    if (clSetKernelArg(divider, 0, sizeof(cl_mem), &scalars) ||
        clSetKernelArg(divider, 1, sizeof quotient, &quotient) ||
        clSetKernelArg(divider, 2, sizeof dividend, &dividend) ||
        clSetKernelArg(divider, 3, sizeof divisor, &divisor) ||
        clEnqueueNDRangeKernel(clnum_context_queue(context), divider, 1, NULL, &one, &one, 0, NULL, NULL)) {
        fputs("conjugate_gradient: cannot launch the division\n", stderr);
        exit(EXIT_FAILURE);
    }
}

/* y = sign * scalars[scalar] * x + beta y */
static void add_multiple(double sign, size_t scalar, clnum_vector x, double beta, clnum_vector y) {
    require(clnum_gemv(context, CLNUM_F32, clnum_real(sign), clnum_matrix_of(x.buffer, 0, N, 1, N),
                       (clnum_vector){scalars, scalar, 1, 1}, clnum_real(beta), y, NULL));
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
    require(clnum_kernel_build(context, CLNUM_F32, source, "divide", &divider));
    scalars = upload(zeros, SCALARS);
    const clnum_matrix a = {upload(band, 2 * (size_t)N), 0,         N, N, 2, .structure = CLNUM_SYMMETRIC,
                            .storage = CLNUM_BANDED,     .below = 1};
    const clnum_vector x = clnum_vector_of(upload(zeros, N), N),
                       residual = clnum_vector_of(upload(values, N), N);
    const clnum_vector direction = clnum_vector_of(upload(values, N), N),
                       image = clnum_vector_of(upload(zeros, N), N);

    for (int i = 0; i < ITERATIONS; i++) {
        require(clnum_gemv(context, CLNUM_F32, clnum_real(1), a, direction, clnum_real(0), image, NULL));
        dot(residual, residual, SQUARES);
        dot(direction, image, CURVATURE);
        divide(STEP, SQUARES, CURVATURE);
        add_multiple(1, STEP, direction, 1, x);
        add_multiple(-1, STEP, image, 1, residual);
        dot(residual, residual, NEXT_SQUARES);
        divide(TURN, NEXT_SQUARES, SQUARES);
        add_multiple(1, TURN, direction, 0, image);
        require(clnum_copy(context, CLNUM_F32, residual, direction, NULL));
        require(clnum_axpy(context, CLNUM_F32, clnum_real(1), image, direction, NULL));
    }

    require(clnum_buffer_read(context, x.buffer, 0, sizeof values, values));
    const cl_mem buffers[] = {scalars, a.buffer, x.buffer, residual.buffer, direction.buffer, image.buffer};
    for (size_t i = 0; i < 6; i++)
        clnum_buffer_release(buffers[i]);
    clReleaseKernel(divider);
    clnum_context_release(context);
    double squares = 0;
    for (size_t i = 0; i < N; i++)
        squares += pow(values[i] - 1, 2);
    printf("root mean square error %.1e\n", sqrt(squares / N));
    return sqrt(squares / N) < 1e-6 ? EXIT_SUCCESS : EXIT_FAILURE;
}
