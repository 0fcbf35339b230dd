/* Decides whether a call goes to the device, from estimates that measurements then replace. */
#include "dropin/driver_thread.h"
#include "dropin/transfer.h"

#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Estimates favour the host, and the device must promise this much. */
static const double margin = 1.15, starting_seconds = 0.7, round_trip_seconds = 2e-4, launch_seconds = 4e-6,
                    host_core_operations = 1.6e11;

/* How much longer the kernel of quick plans takes than a specialised one. */
static const double quick_slowdown = 15;

static const char no_thread[] = "No thread could be started, or the dynamic linker is busy.";

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static clnum_context *_Atomic context;
static bool was_started, is_child;
static atomic_bool has_no_device;
static double missed_savings;
static atomic_uint warm_ups; /* calls that started the device, or compiled for it */
static _Atomic double bytes_a_second = 45e9;
static char trouble[512];
static int host_cores = 1;

static void note_fork(void) {
    is_child = true;
    pthread_mutex_init(&lock, nullptr);
}

[[gnu::constructor]] static void inspect_process(void) {
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0)
        host_cores = CPU_COUNT(&cores);
    pthread_atfork(nullptr, nullptr, note_fork);
}

bool cn_is_child(void) {
    return is_child;
}

const char *cn_device_trouble(void) {
    return is_child ? "OpenCL does not survive fork()." : trouble;
}

static void note_trouble(const char *cause) {
    snprintf(trouble, sizeof trouble, "%s", cause);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* The first upload sets the staging memory up, and any may be disturbed. */
static void time_transfers(void) {
    const cn_host_array array = {malloc(256 << 20), .run = 256 << 20};
    cl_mem buffer;
    double least = INFINITY;
    if (array.origin && cn_slot(context, 0, array.run, &buffer) == CLNUM_OK) {
        memset(array.origin, 1, array.run);
        for (int trial = 0; trial < 4; trial++) {
            const double start = now();
            least = cn_upload(context, &array, buffer) == CLNUM_OK ? fmin(least, now() - start) : least;
        }
    }
    if (isfinite(least))
        bytes_a_second = (double)array.run / least;
    free(array.origin);
}

/* Until a device is known, that of a good GPU. */
static double estimate_on_device(const cn_workload *work) {
    const clnum_device_info *device = clnum_context_device(context);
    const bool cpu = device && device->type & CL_DEVICE_TYPE_CPU;
    const double peak = device ? 1e6 * device->compute_units * device->clock_mhz *
                                     (cpu ? 2 * device->vector_floats * work->host_efficiency : 128)
                               : 3e13;
    return round_trip_seconds + launch_seconds * (double)work->launches +
           (cpu ? 0 : work->bytes / bytes_a_second) +
           work->operations / peak * (work->is_quick ? quick_slowdown : 1) *
               (!work->is_double ? 1
                : cpu            ? 2
                                 : 4);
}

/* What the device is expected to save; not positive if nothing. A size that the host has not been timed on
 * counts as fast. */
static double savings_of(const cn_workload *work, double on_host, double on_device) {
    const double best = work->operations * (1 + work->is_double) /
                        (host_core_operations * host_cores * work->host_efficiency);
    return (on_host > 0 ? on_host * work->operations : best) -
           margin * (on_device > 0 ? on_device * work->operations : estimate_on_device(work));
}

/* Threads take their default stack from `ulimit -s`, and PoCL's compile on theirs. */
static clnum_status create_with_deep_stacks(clnum_context **created) {
    constexpr size_t least = 2 << 20;
    pthread_attr_t defaults;
    size_t bytes = 0;
    if (pthread_getattr_default_np(&defaults) != 0)
        return clnum_context_create(nullptr, created);
    pthread_attr_getstacksize(&defaults, &bytes);
    const bool deepened = bytes < least && pthread_attr_setstacksize(&defaults, 4 * least) == 0 &&
                          pthread_setattr_default_np(&defaults) == 0;
    const clnum_status status = clnum_context_create(nullptr, created);
    if (deepened && pthread_attr_setstacksize(&defaults, bytes) == 0)
        pthread_setattr_default_np(&defaults);
    pthread_attr_destroy(&defaults);
    return status;
}

static bool is_cpu(void) {
    return context && clnum_context_device(context)->type & CL_DEVICE_TYPE_CPU;
}

static double compiling_seconds(const cn_workload *work) {
    return (double)work->programs * (is_cpu() ? 1.5 : 0.1);
}

static void start_device(void *is_forced) {
    warm_ups++;
    was_started = true;
    is_child = false;
    clnum_context *created;
    const clnum_status status = create_with_deep_stacks(&created);
    const char *wanted = getenv("CLNUM_DEVICE");
    context = created;
    has_no_device = !created;
    if (created && !*(const bool *)is_forced && !is_cpu())
        time_transfers();
    if (created)
        return;
    note_trouble(clnum_error_message());
    if (status != CLNUM_ERROR_NO_DEVICE || (wanted && *wanted))
        cn_complain(CN_ABOUT_DEVICE, "no device is used: %s", trouble);
    cn_dismiss_driver_thread();
}

/* PoCL runs the linker as a child, and ends the program if it cannot wait for it. */
static bool can_link(void) {
    struct sigaction action;
    return !is_cpu() || sigaction(SIGCHLD, nullptr, &action) != 0 ||
           (action.sa_handler != SIG_IGN && !(action.sa_flags & SA_NOCLDWAIT));
}

/* A cost that comes once, of starting or of compiling, is paid when as much could have been saved. */
static clnum_context *choose(const cn_workload *work, cn_history *history, bool has_host,
                             cn_decision *decision) {
    const size_t size = MIN((size_t)log2(1 + work->operations) / 2, CN_SIZE_CLASSES - 1);
    bool forced = cn_offload_mode() == CN_ALWAYS || !has_host;
    *decision = (cn_decision){&history->host[size], work->operations, now(), warm_ups};
    const double savings = forced ? INFINITY : savings_of(work, history->host[size], history->device[size]);
    /* Rather than wait for another thread's call, this one uses the host. */
    if (savings <= 0 || (forced ? pthread_mutex_lock(&lock) : pthread_mutex_trylock(&lock)) != 0)
        return nullptr;
    missed_savings += savings;
    history->missed_savings += savings;
    if (!was_started && missed_savings > starting_seconds + compiling_seconds(work) &&
        !cn_on_driver_thread(start_device, &forced))
        note_trouble(no_thread);
    decision->start = now();
    decision->warm_ups = warm_ups;
    const bool is_compiled = history->device[size] != 0;
    if (context && (forced || savings_of(work, history->host[size], history->device[size]) > 0) &&
        (is_compiled || history->missed_savings > compiling_seconds(work)) && (!has_host || can_link())) {
        history->missed_savings = is_compiled ? history->missed_savings : 0;
        decision->record = &history->device[size];
        return context;
    }
    pthread_mutex_unlock(&lock);
    return nullptr;
}

/* Saves the caller's floating-point environment and sets the default one, so that our own arithmetic neither
 * traps nor leaves a flag. Returns whether the caller's modes are those of a device: rounding to nearest,
 * gradual underflow and no traps. */
static bool set_aside(fenv_t *callers) {
    femode_t given = {}, usual = {};
    fegetenv(callers);
    fegetmode(&given);
    fesetmode(FE_DFL_MODE);
    fegetmode(&usual);
    return memcmp(&given, &usual, sizeof given) == 0;
}

clnum_context *cn_choose_device(const cn_workload *work, cn_history *history, bool has_host,
                                cn_decision *decision) {
    decision->record = nullptr;
    if (has_no_device || (has_host && cn_offload_mode() == CN_NEVER) ||
        (is_child && (has_host || was_started)))
        return nullptr;
    fenv_t callers;
    const bool is_ordinary = set_aside(&callers);
    clnum_context *chosen = is_ordinary || !has_host ? choose(work, history, has_host, decision) : nullptr;
    fesetenv(&callers);
    return chosen;
}

static double seconds_an_operation(const cn_decision *decision) {
    return (now() - decision->start) / fmax(1, decision->operations);
}

typedef struct device_call {
    const cn_decision *decision;
    cn_device_task *task;
    void *argument;
    bool succeeded;
} device_call;

/* The first time includes compiling, so it is only noted, as a negative number. */
static void run_and_record(void *argument) {
    device_call *call = argument;
    call->succeeded = call->task(context, call->argument) == CLNUM_OK;
    if (!call->succeeded)
        note_trouble(clnum_error_message());
    const double before = *call->decision->record, each = seconds_an_operation(call->decision);
    warm_ups += before == 0;
    *call->decision->record = !call->succeeded ? INFINITY
                              : before == 0    ? -1
                              : before < 0     ? each
                                               : fmin(each, 2 * before);
}

bool cn_run_on_device(cn_decision *decision, cn_device_task *task, void *argument) {
    device_call call = {decision, task, argument, false};
    if (!cn_on_driver_thread(run_and_record, &call))
        note_trouble(no_thread);
    decision->record = nullptr;
    pthread_mutex_unlock(&lock);
    return call.succeeded;
}

/* LAPACK calls BLAS, so the host's time may hold a warm-up. */
void cn_host_finished(const cn_decision *decision) {
    if (!decision->record || decision->warm_ups != warm_ups)
        return;
    fenv_t callers;
    set_aside(&callers);
    const double before = *decision->record, each = seconds_an_operation(decision);
    *decision->record = before > 0 ? fmin(before, each) : each;
    fesetenv(&callers);
}
