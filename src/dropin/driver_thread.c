#include "dropin/driver_thread.h"

#include "runtime/util.h"

#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <time.h>

enum { STACK_BYTES = 16 << 20, PATIENCE_SECONDS = 2 };

/* Whichever claims it first, the thread runs it or the caller withdraws it. The thread frees a withdrawn one.
 */
typedef struct errand {
    void (*task)(void *);
    void *argument;
    atomic_bool is_claimed;
} errand;

/* Threads whose errand was withdrawn, and that still wait for the dynamic linker. */
static atomic_int stalled;

static void *serve(void *argument) {
    errand *own = argument;
    prctl(PR_SET_NAME, CN_DRIVER_THREAD_NAME);
    fesetenv(FE_DFL_ENV);
    /* Drivers load libraries. A caller in a plug-in's constructor holds the linker's lock, and would wait for
     * them for ever; so wait for that lock here, while the errand can still be withdrawn. */
    dladdr(nullptr, &(Dl_info){});
    if (atomic_exchange(&own->is_claimed, true)) {
        free(own);
        stalled--;
    } else {
        cn_keeping_handlers(own->task, own->argument);
    }
    return nullptr;
}

/* The thread takes no signal but its own faults, for which the program's handlers run, as they would in a
 * thread of the host's library. */
static bool start(pthread_t *thread, errand *own) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < CN_COUNT(faults); i++)
        sigdelset(&blocked, faults[i]);
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    const bool started = pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0 &&
                         pthread_attr_setsigmask_np(&attributes, &blocked) == 0 &&
                         pthread_create(thread, &attributes, serve, own) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

/* Returns false if it withdrew the errand. */
static bool await(pthread_t thread, errand *own) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += PATIENCE_SECONDS;
    if (pthread_timedjoin_np(thread, nullptr, &deadline) == 0)
        return true;
    if (atomic_exchange(&own->is_claimed, true)) {
        pthread_join(thread, nullptr);
        return true;
    }
    stalled++;
    pthread_detach(thread);
    return false;
}

static bool run(void (*task)(void *), void *argument) {
    errand *own = stalled > 0 ? nullptr : malloc(sizeof *own);
    if (!own)
        return false;
    *own = (errand){task, argument, false};
    pthread_t thread;
    const bool started = start(&thread, own);
    if (started && !await(thread, own))
        return false;
    free(own);
    return started;
}

bool cn_on_driver_thread(void (*task)(void *), void *argument) {
    const int error = errno;
    int cancellation; /* a join is a point of cancellation, which the host's routines are not */
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    const bool has_run = run(task, argument);
    pthread_setcancelstate(cancellation, nullptr);
    errno = error;
    return has_run;
}
