#include "dropin/driver_thread.h"

#include "dropin/util.h"

#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>
#include <time.h>

enum { STACK_BYTES = 16 << 20, PATIENCE_SECONDS = 2 };

typedef struct errand {
    void (*task)(void *);
    void *argument;
    bool is_done;
} errand;

static struct mailbox {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    errand *posted; /* until the thread takes it, or the caller withdraws it */
    bool has_thread, is_dismissed;
    bool awaits_linker, is_stalled; /* the latter once a caller has lost patience */
} box = {PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};

static void forget_thread(void) {
    box = (struct mailbox){PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
}

[[gnu::constructor]] static void survive_forks(void) {
    pthread_atfork(nullptr, nullptr, forget_thread);
}

/* Drivers load libraries. A caller in a plug-in's constructor holds the dynamic linker's lock, and would wait
 * for them for ever; so wait for that lock here, while the errand can still be withdrawn. */
static void await_linker(void) {
    box.awaits_linker = true;
    pthread_mutex_unlock(&box.lock);
    dladdr(nullptr, &(Dl_info){});
    pthread_mutex_lock(&box.lock);
    box.awaits_linker = box.is_stalled = false;
}

static void run_posted(void) {
    errand *own = box.posted;
    box.posted = nullptr;
    pthread_mutex_unlock(&box.lock);
    cn_keeping_handlers(own->task, own->argument);
    pthread_mutex_lock(&box.lock);
    own->is_done = true;
    pthread_cond_broadcast(&box.changed);
}

static void *serve(void *unused) {
    prctl(PR_SET_NAME, CN_DRIVER_THREAD_NAME);
    fesetenv(FE_DFL_ENV);
    pthread_mutex_lock(&box.lock);
    while (box.posted || !box.is_dismissed) {
        while (!box.posted)
            pthread_cond_wait(&box.changed, &box.lock);
        await_linker();
        if (box.posted)
            run_posted();
    }
    box.has_thread = box.is_dismissed = false;
    pthread_mutex_unlock(&box.lock);
    return unused;
}

void cn_dismiss_driver_thread(void) {
    box.is_dismissed = true;
}

/* The thread takes no signal but its own faults, for which the program's handlers run, as they would in a
 * thread of the host's library. */
static bool start(void) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        sigdelset(&blocked, faults[i]);
    pthread_t thread;
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    const bool started = pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0 &&
                         pthread_attr_setsigmask_np(&attributes, &blocked) == 0 &&
                         pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED) == 0 &&
                         pthread_create(&thread, &attributes, serve, nullptr) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

static void post_and_wait(errand *own) {
    while (box.posted)
        pthread_cond_wait(&box.changed, &box.lock);
    box.has_thread = box.has_thread || start();
    if (!box.has_thread || box.is_stalled)
        return;
    box.posted = own;
    pthread_cond_broadcast(&box.changed);
    while (!own->is_done) {
        struct timespec deadline;
        clock_gettime(CLOCK_REALTIME, &deadline);
        deadline.tv_sec += PATIENCE_SECONDS;
        if (pthread_cond_timedwait(&box.changed, &box.lock, &deadline) == ETIMEDOUT && box.awaits_linker &&
            box.posted == own) {
            box.posted = nullptr;
            box.is_stalled = true;
            pthread_cond_broadcast(&box.changed);
            return;
        }
    }
}

bool cn_on_driver_thread(void (*task)(void *), void *argument) {
    const int error = errno;
    int cancellation; /* a wait is a point of cancellation, which the host's routines are not */
    errand own = {task, argument, false};
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    pthread_mutex_lock(&box.lock);
    post_and_wait(&own);
    pthread_mutex_unlock(&box.lock);
    pthread_setcancelstate(cancellation, nullptr);
    errno = error;
    return own.is_done;
}
