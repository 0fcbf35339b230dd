/* A program that knows nothing of the drop-ins, and looks at itself while it calls BLAS and FFTW.
 * Usage: dropin_manners SCENARIO [LIBRARY], where the library is opened, if the drop-ins are not preloaded.
 */
#include "clnum.h"
#include "runtime/util.h"

#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <fftw3.h>
#include <malloc.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>
#ifdef __SSE2__
#include <xmmintrin.h>
#endif

#define REQUIRE(condition)                                                                                   \
    ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s is false\n", __LINE__, #condition), _exit(1)))
#define FUNCTION(library, name) (__extension__(typeof(&(name))) dlsym(library, #name))

void cblas_dgemm(int, int, int, int, int, int, double, const double *, int, const double *, int, double,
                 double *, int);

/* Large enough for `auto` to consider. */
enum { ORDER = 160, POINTS = 256, LINES = 512 };

static const char *library_name;
static void *library = RTLD_DEFAULT;
static bool is_refusing;
static int fft_plans, products;
static thread_local bool is_clock_racing;

/* Stand-ins for functions that the drop-ins call. */

clnum_status clnum_fft_plan(clnum_context *context, const clnum_fft_desc *desc, clnum_plan **plan) {
    fft_plans++;
    return is_refusing ? CLNUM_ERROR_UNSUPPORTED
                       : FUNCTION(library ? library : RTLD_NEXT, clnum_fft_plan)(context, desc, plan);
}

clnum_status clnum_gemm(clnum_context *context, clnum_type type, clnum_scalar alpha, clnum_matrix a,
                        clnum_matrix b, clnum_scalar beta, clnum_matrix c, const clnum_events *events) {
    products++;
    return is_refusing ? CLNUM_ERROR_UNSUPPORTED
                       : FUNCTION(library ? library : RTLD_NEXT, clnum_gemm)(context, type, alpha, a, b, beta,
                                                                             c, events);
}

/* A racing clock gains a second at each reading, so that the host seems slow on any machine. */
CLNUM_API int clock_gettime(clockid_t clock, struct timespec *time) {
    static thread_local time_t gained;
    const int status = (int)syscall(SYS_clock_gettime, clock, time);
    if (is_clock_racing && clock == CLOCK_MONOTONIC)
        time->tv_sec += ++gained;
    return status;
}

/* It is exact, so a host raises no flag. */
static void *multiply(void *unused) {
    static double a[ORDER * ORDER], c[ORDER * ORDER];
    for (size_t i = 0; i < CN_COUNT(a); i++)
        a[i] = c[i] = 2;
    FUNCTION(library, cblas_dgemm)(102, 111, 111, ORDER, ORDER, ORDER, 1, a, ORDER, a, ORDER, 1, c, ORDER);
    for (size_t i = 0; i < CN_COUNT(c); i++)
        REQUIRE(c[i] == 4 * ORDER + 2);
    return unused;
}

static void *transform(void *unused) {
    static fftw_complex lines[LINES][POINTS];
    static fftw_plan plan;
    if (!plan)
        plan = FUNCTION(library, fftw_plan_many_dft)(1, &(int){POINTS}, LINES, *lines, nullptr, 1, POINTS,
                                                     *lines, nullptr, 1, POINTS, -1, FFTW_ESTIMATE);
    memset(lines, 0, sizeof lines);
    for (int i = 0; i < LINES; i++)
        lines[i][0][0] = i;
    FUNCTION(library, fftw_execute)(plan);
    for (int i = 0; i < LINES * POINTS; i++) {
        const int line = i / POINTS;
        REQUIRE(lines[line][i % POINTS][0] == line && lines[line][i % POINTS][1] == 0);
    }
    return unused;
}

static void call_both(void) {
    multiply(nullptr);
    transform(nullptr);
}

static void on_a_small_stack(void *(*function)(void *)) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    REQUIRE(pthread_attr_setstacksize(&attributes, cn_max(64 * CN_KIB, (size_t)PTHREAD_STACK_MIN)) == 0);
    REQUIRE(pthread_create(&thread, &attributes, function, nullptr) == 0);
    pthread_join(thread, nullptr);
}

static void small_stacks(void) {
    on_a_small_stack(multiply);
    on_a_small_stack(transform);
}

static sigjmp_buf after_trap;
static atomic_int received[NSIG];
static atomic_bool is_watching;
static bool is_handled[NSIG];

static void handle(int number) {
    received[number]++;
    if (number == SIGFPE)
        siglongjmp(after_trap, 1);
    if (number == SIGSEGV)
        _exit(3);
}

static void set_handlers(void) {
    for (int number = 1; number < NSIG; number++)
        is_handled[number] = signal(number, handle) != SIG_ERR;
    REQUIRE(is_handled[SIGUSR1]);
}

static void require_handlers(void) {
    struct sigaction action;
    for (int number = 1; number < NSIG; number++)
        REQUIRE(!is_handled[number] ||
                (sigaction(number, nullptr, &action) == 0 && action.sa_handler == handle));
}

static void *watch(void *unused) {
    for (; is_watching; usleep(1000))
        require_handlers();
    return unused;
}

/* Not every processor traps. */
static void require_trap(void) {
#ifdef __x86_64__
    static volatile int seven = 7, zero;
    if (sigsetjmp(after_trap, 1) == 0)
        REQUIRE(seven / zero < 0);
    REQUIRE(received[SIGFPE] == 1);
#endif
}

/* Once this thread blocks a signal, no thread takes it, and it stays pending. */
static void require_no_other_receiver(int number) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    pthread_sigmask(SIG_BLOCK, &set, nullptr);
    kill(getpid(), number);
    usleep(20000);
    REQUIRE(received[number] == 0);
    pthread_sigmask(SIG_UNBLOCK, &set, nullptr);
    REQUIRE(received[number] == 1);
}

static void signals(void) {
    static char room[1 << 14]; /* less than LLVM wants */
    stack_t stack = {.ss_sp = room, .ss_size = sizeof room};
    sigset_t mask, mask_after;
    pthread_t watcher;
    REQUIRE(sigaltstack(&stack, nullptr) == 0);
    set_handlers();
    sigemptyset(&mask);
    sigaddset(&mask, SIGWINCH);
    pthread_sigmask(SIG_SETMASK, &mask, nullptr);
    is_watching = true;
    REQUIRE(pthread_create(&watcher, nullptr, watch, nullptr) == 0);
    multiply(nullptr);
    on_a_small_stack(transform);
    is_watching = false;
    pthread_join(watcher, nullptr);

    require_handlers();
    REQUIRE(sigaltstack(nullptr, &stack) == 0 && stack.ss_sp == room);
    pthread_sigmask(SIG_SETMASK, nullptr, &mask_after);
    for (int number = 1; number < NSIG; number++)
        REQUIRE(sigismember(&mask, number) == sigismember(&mask_after, number));
    const int numbers[] = {SIGUSR1, SIGINT, SIGTERM, SIGALRM, SIGPROF, SIGRTMIN};
    for (size_t i = 0; i < CN_COUNT(numbers); i++)
        require_no_other_receiver(numbers[i]);
    require_trap();
}

static void opened(void) {
    set_handlers();
    library = dlopen(library_name, RTLD_NOW);
    REQUIRE(library);
    multiply(nullptr);
    require_handlers();
    require_trap();
}

static void no_zombies(void) {
    signal(SIGCHLD, SIG_IGN);
    multiply(nullptr);
}

static void require_environment_kept(void) {
    femode_t before = {}, after = {};
    feclearexcept(FE_ALL_EXCEPT);
    fegetmode(&before);
    errno = EDOM;
    multiply(nullptr);
    REQUIRE(fetestexcept(FE_ALL_EXCEPT) == 0);
    transform(nullptr);
    REQUIRE(fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT) == 0); /* FFTW computes some twiddles as it goes */
    REQUIRE(errno == EDOM);
    feclearexcept(FE_ALL_EXCEPT);
    fegetmode(&after);
    REQUIRE(memcmp(&before, &after, sizeof before) == 0);
    fesetenv(FE_DFL_ENV);
}

/* Each function is called twice in the default modes. */
static void floating_point(void) {
    transform(nullptr); /* to plan */
    require_environment_kept();
    multiply(nullptr);
    const int roundings[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    for (size_t i = 0; i < CN_COUNT(roundings); i++) {
        fesetround(roundings[i]);
        require_environment_kept();
    }
    if (feenableexcept(FE_INVALID | FE_DIVBYZERO) != -1)
        require_environment_kept();
#ifdef __SSE2__
    /* Flush to zero, denormals are zero, upward, and a trap on overflow; none of them for the x87. */
    const unsigned bits[] = {0x8000, 0x40, 0x4000, 0x400};
    for (size_t i = 0; i < CN_COUNT(bits); i++) {
        _mm_setcsr(_mm_getcsr() ^ bits[i]);
        require_environment_kept();
    }
#endif
}

/* The process lives until its last thread ends. */
static void last_thread(void) {
    call_both();
    pthread_exit(nullptr);
}

static void slow_host(void) {
    is_clock_racing = true;
    for (int i = 0; i < 3; i++)
        call_both();
}

static void refused(void) {
    is_refusing = true;
    call_both();
    const int so_far = fft_plans;
    transform(nullptr);
    REQUIRE(products > 0 && so_far > 0 && fft_plans == so_far);
}

static void count_pieces(void) {
    multiply(nullptr);
    printf("%d pieces\n", products);
}

static void reloaded(void) {
    size_t after_first = 0;
    for (int i = 0; i < 10; i++) {
        library = dlopen(library_name, RTLD_NOW);
        REQUIRE(library);
        (strstr(library_name, "blas") ? multiply : transform)(nullptr);
        dlclose(library);
        const struct mallinfo2 heap = mallinfo2();
        after_first = i == 0 ? heap.uordblks + heap.hblkhd : after_first;
        REQUIRE(heap.uordblks + heap.hblkhd < after_first + 256 * CN_KIB);
    }
}

/* dropin_manners.sh builds a plug-in whose constructor calls this. */
CLNUM_API void while_loading(void); // NOLINT(misc-use-internal-linkage)
void while_loading(void) {
    call_both();
}

static void plug_in(void) {
    REQUIRE(dlopen(library_name, RTLD_NOW));
    usleep(100000);
    call_both();
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {
        {"plain", call_both},     {"small-stacks", small_stacks}, {"signals", signals},
        {"opened", opened},       {"no-zombies", no_zombies},     {"floating-point", floating_point},
        {"slow-host", slow_host}, {"refused", refused},           {"reloaded", reloaded},
        {"plug-in", plug_in},     {"pieces", count_pieces},       {"last-thread", last_thread}};
    library_name = argc > 2 ? argv[2] : nullptr;
    for (size_t i = 0; i < CN_COUNT(scenarios) && argc > 1; i++)
        if (strcmp(argv[1], scenarios[i].name) == 0) {
            scenarios[i].run();
            return 0;
        }
    return 2;
}
