/* A library in front of a real LAPACK, whose dpotrf takes a second by its own clock. With -DCALLER, a program
 * that calls dpotrf as often as its argument says. */
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

// NOLINTNEXTLINE(misc-use-internal-linkage): a library's function
void dpotrf_(const char *triangle, const int *n, double *a, const int *leading, int *info, size_t length);

#ifdef CALLER
int main(int argc, char **argv) {
    enum { ORDER = 240 };
    static double a[ORDER][ORDER];
    for (long turn = argc > 1 ? strtol(argv[1], nullptr, 10) : 0; turn > 0; turn--) {
        int info = 77;
        for (int i = 0; i < ORDER; i++)
            a[i][i] = 4;
        dpotrf_("U", &(int){ORDER}, *a, &(int){ORDER}, &info, 1);
        if (info != 0 || a[ORDER - 1][ORDER - 1] != 2)
            return EXIT_FAILURE;
    }
}
#else
static atomic_long seconds_ahead;

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved
int clock_gettime(clockid_t clock, struct timespec *time) {
    const long status = syscall(SYS_clock_gettime, clock, time);
    time->tv_sec += clock == CLOCK_MONOTONIC ? seconds_ahead : 0;
    return (int)status;
}

void dpotrf_(const char *triangle, const int *n, double *a, const int *leading, int *info, size_t length) {
    typeof(dpotrf_) *next;
    const void *address = dlsym(RTLD_NEXT, "dpotrf_");
    memcpy((void *)&next, (const void *)&address, sizeof next);
    next(triangle, n, a, leading, info, length);
    seconds_ahead++;
}
#endif
