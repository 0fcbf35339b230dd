/* Times DGEMM and a 3-D double FFT on host arrays, through the drop-ins and in the host's libraries, from the
 * largest size down so that the device is started first; then BLAS calls that do nothing, for the cost of
 * forwarding. Usage: dropin LARGEST_GEMM LARGEST_FFT */
#include <cblas.h>
#include <dlfcn.h>
#include <fftw3.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

typedef void function(void);
#define HOST(library, name) ((typeof(&(name)))host_function(library, #name))

static function *host_function(const char *library, const char *name) {
    const void *address = dlsym(dlopen(library, RTLD_LAZY), name);
    function *found;
    memcpy(&found, &address, sizeof found);
    return found;
}

typedef struct call {
    typeof(&cblas_dgemm) multiply;
    typeof(&fftw_execute) execute;
    fftw_plan plan;
    int n;
    double *arrays;
    typeof(&cblas_ddot) dot;
} call;

static double seconds_of(const call *own, long repeats) {
    const size_t elements = (size_t)own->n * (size_t)own->n;
    const int leading = own->n ? own->n : 1;
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (long i = 0; i < repeats; i++)
        if (own->plan)
            own->execute(own->plan);
        else if (own->dot)
            own->dot(own->n, own->arrays, 1, own->arrays, 1);
        else
            own->multiply(CblasColMajor, CblasNoTrans, CblasNoTrans, own->n, own->n, own->n, 1, own->arrays,
                          leading, own->arrays + elements, leading, 0, own->arrays + 2 * elements, leading);
    clock_gettime(CLOCK_MONOTONIC, &end);
    return ((double)(end.tv_sec - start.tv_sec) + 1e-9 * (double)(end.tv_nsec - start.tv_nsec)) /
           (double)repeats;
}

/* The least of five rounds, or of enough for the drop-in to find that starting the device pays. */
static void compare(const char *problem, const call *host, const call *dropin) {
    double least[2] = {seconds_of(host, 1), INFINITY};
    const long repeats = 1 + (long)(0.01 / fmax(least[0], 1e-6));
    for (int round = 0; round < (least[0] > 0.1 && least[0] < 1 ? 20 : 5); round++) {
        least[0] = least[0] < 1 && round < 5 ? fmin(least[0], seconds_of(host, repeats)) : least[0];
        least[1] = fmin(least[1], seconds_of(dropin, repeats));
    }
    printf("%s,host,%.4g\n%s,clnum,%.4g\n", problem, least[0], problem, least[1]);
    fflush(stdout);
}

int main(int argc, char **argv) {
    const size_t side = argc == 3 ? strtoul(argv[1], nullptr, 10) : 0,
                 edge = argc == 3 ? strtoul(argv[2], nullptr, 10) : 0;
    const size_t count = 3 * side * side > 4 * edge * edge * edge ? 3 * side * side : 4 * edge * edge * edge;
    double *arrays = count ? fftw_alloc_real(count) : nullptr;
    if (!arrays)
        return fputs("usage: dropin LARGEST_GEMM LARGEST_FFT\n", stderr), 2;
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
    compare("gemm:f64:0x0x0", &(call){HOST("libopenblas.so.0", cblas_dgemm), .arrays = arrays},
            &(call){cblas_dgemm, .arrays = arrays});
    compare("dot:f64:0", &(call){.dot = HOST("libopenblas.so.0", cblas_ddot)}, &(call){.dot = cblas_ddot});
    fftw_free(arrays);
}
