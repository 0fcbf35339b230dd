/* Decides whether a call goes to the device, from estimates that measurements then replace. */
#include "dropin/transfer.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

/* Estimates favour the host, and the device must promise this much. */
static const double margin = 1.15, starting_seconds = 0.7, round_trip_seconds = 2e-4,
                    host_core_operations = 1.6e11;

/* How much longer the kernel of quick plans takes than a specialised one. */
static const double quick_slowdown = 15;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static clnum_context *_Atomic context;
static bool was_started, is_child;
static double missed_savings;
static _Atomic double bytes_a_second = 45e9;
static cn_mode mode;
static int host_cores = 1;

static void note_fork(void) {
    is_child = true;
    pthread_mutex_init(&lock, NULL);
}

__attribute__((constructor)) static void read_settings(void) {
    const char *value = getenv("CLNUM_OFFLOAD");
    mode = !value                             ? CN_AUTO
           : strcasecmp(value, "always") == 0 ? CN_ALWAYS
           : strcasecmp(value, "never") == 0  ? CN_NEVER
                                              : CN_AUTO;
    if (value && *value && mode == CN_AUTO && strcasecmp(value, "auto") != 0)
        fprintf(stderr, "clnum: CLNUM_OFFLOAD=%s is not auto, always or never; taking auto\n", value);
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0)
        host_cores = CPU_COUNT(&cores);
    pthread_atfork(NULL, NULL, note_fork);
}

cn_mode cn_offload_mode(void) {
    return mode;
}

bool cn_is_child(void) {
    return is_child;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* The first upload sets the staging memory up, and any may be disturbed. */
static void time_transfers(void) {
    const cn_host_array array = {malloc(256 * CN_MIB), .run = 256 * CN_MIB};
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
    return round_trip_seconds + (cpu ? 0 : work->bytes / bytes_a_second) +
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

clnum_context *cn_choose_device(const cn_workload *work, cn_history *history, bool has_host,
                                cn_decision *decision) {
    const size_t size = cn_min((size_t)log2(1 + work->operations) / 2, CN_SIZE_CLASSES - 1);
    const bool forced = mode == CN_ALWAYS || !has_host;
    *decision = (cn_decision){&history->host[size], work->operations, now()};
    if ((has_host && mode == CN_NEVER) || (is_child && (has_host || was_started)))
        return NULL;
    const double savings = forced ? INFINITY : savings_of(work, history->host[size], history->device[size]);
    /* Rather than wait for another thread's call, this one uses the host. */
    if (savings <= 0 || (forced ? pthread_mutex_lock(&lock) : pthread_mutex_trylock(&lock)) != 0)
        return NULL;
    missed_savings += savings;
    if (!was_started && missed_savings > starting_seconds) {
        clnum_context *created;
        clnum_context_create(NULL, &created);
        context = created;
        was_started = true;
        is_child = false;
        if (created && !forced && !(clnum_context_device(created)->type & CL_DEVICE_TYPE_CPU))
            time_transfers();
    }
    decision->start = now();
    if (context && (forced || savings_of(work, history->host[size], history->device[size]) > 0)) {
        decision->record = &history->device[size];
        return context;
    }
    pthread_mutex_unlock(&lock);
    return NULL;
}

/* The first time includes compiling, so it is only noted, as a negative number. */
void cn_device_finished(const cn_decision *decision, bool succeeded) {
    const double before = *decision->record, each = (now() - decision->start) / fmax(1, decision->operations);
    *decision->record = !succeeded ? INFINITY : before == 0 ? -1 : before < 0 ? each : fmin(each, 2 * before);
    pthread_mutex_unlock(&lock);
}

void cn_host_finished(const cn_decision *decision) {
    if (!decision->record)
        return;
    const double before = *decision->record, each = (now() - decision->start) / fmax(1, decision->operations);
    *decision->record = before > 0 ? fmin(before, each) : each;
}
