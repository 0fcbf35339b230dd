/* Times DGEMM, a 3-D double FFT and LAPACK's solvers on host arrays, through the drop-ins and in the host's
 * libraries, from the largest size down so that the device is started first; then calls that do nothing, for
 * the cost of forwarding. Usage: dropin LARGEST_GEMM LARGEST_FFT [LARGEST_SOLVER] */
#include <cblas.h>
#include <dlfcn.h>
#include <fftw3.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

typedef void function(void);
#define HOST(library, name) ((typeof(&(name)))host_function(library, #name))

/* The host's LAPACK must call its own BLAS. */
static function *host_function(const char *library, const char *name) {
    const void *address = dlsym(dlopen(library, RTLD_LAZY | RTLD_DEEPBIND), name);
    function *found;
    memcpy(&found, &address, sizeof found);
    return found;
}

void dpotrf_(const char *, const int *, double *, const int *, int *, size_t);
void dgesv_(const int *, const int *, double *, const int *, int *, double *, const int *, int *);
void dgeqrf_(const int *, const int *, double *, const int *, double *, double *, const int *, int *);
void dsyevd_(const char *, const char *, const int *, double *, const int *, double *, double *, const int *,
             int *, const int *, int *, size_t, size_t);

typedef struct call {
    typeof(&cblas_dgemm) multiply;
    typeof(&fftw_execute) execute;
    fftw_plan plan;
    int n;
    double *arrays;
    typeof(&cblas_ddot) dot;
    typeof(&dpotrf_) cholesky;
    typeof(&dgesv_) solve;
    typeof(&dgeqrf_) qr;
    typeof(&dsyevd_) diagonalise;
} call;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static bool is_solver(const call *own) {
    return own->cholesky || own->solve || own->qr || own->diagonalise;
}

/* Solvers have a matrix, a vector, and then their integers and workspace. */
static size_t solver_elements(size_t n) {
    return 3 * n * n + 80 * n + 8;
}

/* Random, and positive definite if that is needed. */
static void restore_matrix(const call *own) {
    const size_t n = (size_t)own->n;
    uint64_t seed = 1;
    for (size_t i = 0; i < n * n + n; i++)
        own->arrays[i] = (double)((seed = seed * 6364136223846793005 + 1) >> 40) * 0x1p-23 - 1;
    for (size_t i = 0; i < n && own->cholesky; i++)
        own->arrays[i * n + i] = (double)n;
}

static void run_solver(const call *own) {
    const size_t order = (size_t)own->n;
    const int *n = &own->n, leading = *n ? *n : 1, integer_length = 5 * *n + 3,
              length = 2 * *n * *n + 64 * *n + 1;
    double *a = own->arrays, *vector = a + order * order, *work = vector + 4 * order + 2;
    int *integers = (int *)(vector + order), info;
    if (own->cholesky)
        own->cholesky("L", n, a, &leading, &info, 1);
    else if (own->solve)
        own->solve(n, &(int){1}, a, &leading, integers, vector, &leading, &info);
    else if (own->qr)
        own->qr(n, n, a, &leading, vector, work, &length, &info);
    else
        own->diagonalise("V", "L", n, a, &leading, vector, work, &length, integers, &integer_length, &info, 1,
                         1);
    if (info != 0)
        fprintf(stderr, "dropin: info is %d\n", info), exit(EXIT_FAILURE);
}

static double seconds_of(const call *own, long repeats) {
    const size_t elements = (size_t)own->n * (size_t)own->n;
    const int leading = own->n ? own->n : 1;
    if (is_solver(own))
        restore_matrix(own);
    const double start = now();
    for (long i = 0; i < repeats; i++)
        if (own->plan)
            own->execute(own->plan);
        else if (is_solver(own))
            run_solver(own);
        else if (own->dot)
            own->dot(own->n, own->arrays, 1, own->arrays, 1);
        else
            own->multiply(CblasColMajor, CblasNoTrans, CblasNoTrans, own->n, own->n, own->n, 1, own->arrays,
                          leading, own->arrays + elements, leading, 0, own->arrays + 2 * elements, leading);
    return (now() - start) / (double)repeats;
}

/* The least of five rounds, or of enough for the drop-in to find that starting the device, and compiling a
 * solver, pays. A solver overwrites its input, so it is not repeated within a round. */
static void compare(const char *problem, const call *host, const call *dropin) {
    double least[2] = {seconds_of(host, 1), INFINITY};
    const bool factors = is_solver(host) && host->n > 0;
    const long repeats = factors ? 1 : 1 + (long)(0.01 / fmax(least[0], 1e-6));
    double spent = 0;
    for (int round = 0;
         round < (least[0] > 0.1 && least[0] < 1 ? 20 : 5) || (factors && least[0] > 0.03 && spent < 15);
         round++) {
        least[0] = least[0] < 1 && round < 5 ? fmin(least[0], seconds_of(host, repeats)) : least[0];
        const double seconds = seconds_of(dropin, repeats);
        least[1] = fmin(least[1], seconds);
        spent += fmax(seconds, least[0]);
    }
    printf("%s,host,%.4g\n%s,clnum,%.4g\n", problem, least[0], problem, least[1]);
    fflush(stdout);
}

static void compare_solver(const char *name, int n, double *arrays, call host, call dropin) {
    char problem[64];
    snprintf(problem, sizeof problem, "%s:f64:%d", name, n);
    host.n = dropin.n = n;
    host.arrays = dropin.arrays = arrays;
    compare(problem, &host, &dropin);
}
#define COMPARE_SOLVER(field, name, n)                                                                       \
    compare_solver(#name, n, arrays, (call){.field = HOST("libopenblas.so.0", d##name##_)},                  \
                   (call){.field = d##name##_})

/* An eigenproblem of half the order takes a host about as long as the others. */
static void compare_solvers(int largest, double *arrays) {
    for (int n = largest; n >= 64; n /= 4) {
        COMPARE_SOLVER(solve, gesv, n);
        COMPARE_SOLVER(cholesky, potrf, n);
        COMPARE_SOLVER(qr, geqrf, n);
        COMPARE_SOLVER(diagonalise, syevd, n / 2);
    }
    if (largest)
        COMPARE_SOLVER(solve, gesv, 0);
}

int main(int argc, char **argv) {
    const bool has_sizes = argc == 3 || argc == 4;
    const size_t side = has_sizes ? strtoul(argv[1], nullptr, 10) : 0,
                 edge = has_sizes ? strtoul(argv[2], nullptr, 10) : 0,
                 order = argc == 4 ? strtoul(argv[3], nullptr, 10) : 0;
    const size_t count =
        MAX(MAX(3 * side * side, 4 * edge * edge * edge), order ? solver_elements(order) : 0);
    /* The length of a workspace must fit 32 bits. */
    double *arrays = count && order <= 32000 ? fftw_alloc_real(count) : nullptr;
    if (!arrays)
        return fputs("usage: dropin LARGEST_GEMM LARGEST_FFT [LARGEST_SOLVER]\n", stderr), 2;
    fftw_init_threads();
    fftw_plan_with_nthreads((int)sysconf(_SC_NPROCESSORS_ONLN));
    char problem[64];
    puts("problem,library,seconds");
    for (size_t i = 0; i < count; i++)
        arrays[i] = (double)(i % 1009) / 1009;
    for (int n = (int)side; n > 0; n = n * 2 / 5) {
        snprintf(problem, sizeof problem, "gemm:f64:%dx%dx%d", n, n, n);
        compare(problem, &(call){HOST("libopenblas.so.0", cblas_dgemm), .n = n, arrays},
                &(call){cblas_dgemm, .n = n, arrays});
    }
    for (int n = (int)edge; n > 1; n /= 2) {
        fftw_complex *in = (fftw_complex *)arrays, *out = in + (size_t)n * (size_t)n * (size_t)n;
        fftw_plan ours = fftw_plan_dft_3d(n, n, n, in, out, -1, FFTW_MEASURE);
        fftw_plan theirs = HOST("libfftw3.so.3", fftw_plan_guru64_dft)(
            3, (fftw_iodim64[]){{n, n * n, n * n}, {n, n, n}, {n, 1, 1}}, 0, nullptr, in, out, -1,
            FFTW_MEASURE);
        snprintf(problem, sizeof problem, "fft:f64:c2c:%dx%dx%d", n, n, n);
        compare(problem, &(call){.execute = HOST("libfftw3.so.3", fftw_execute), theirs},
                &(call){.execute = fftw_execute, ours});
        fftw_destroy_plan(ours);
        fftw_destroy_plan(theirs);
    }
    compare_solvers((int)order, arrays);
    compare("gemm:f64:0x0x0", &(call){HOST("libopenblas.so.0", cblas_dgemm), .arrays = arrays},
            &(call){cblas_dgemm, .arrays = arrays});
    compare("dot:f64:0", &(call){.dot = HOST("libopenblas.so.0", cblas_ddot)}, &(call){.dot = cblas_ddot});
    fftw_free(arrays);
}
