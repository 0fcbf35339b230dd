/* Signal handlers belong to the whole process, and drivers set them: LLVM takes fifteen, and PoCL skips any
 * division by zero. The drop-ins come before libc, so they stand in for its functions, and ignore what a
 * driver's thread sets. */
#include "dropin/driver_thread.h"
#include "dropin/host.h"

#include <dlfcn.h>
#include <link.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>

/* ThreadSanitizer calls sigaction before it is ready itself. */
#define EARLY [[gnu::no_sanitize_thread]]

typedef int sigaction_function(int, const struct sigaction *, struct sigaction *);
typedef sighandler_t signal_function(int, sighandler_t);

static sigaction_function *_Atomic next_sigaction;
static signal_function *_Atomic next_signal;
static atomic_bool has_driver_threads;

/* Ahead of time, since a handler may call both and dlsym is not safe there. */
EARLY [[gnu::constructor]] static void find_next_functions(void) {
    next_sigaction = __extension__(sigaction_function *) dlsym(RTLD_NEXT, "sigaction");
    next_signal = __extension__(signal_function *) dlsym(RTLD_NEXT, "signal");
}

EARLY static bool is_driver_thread(void) {
    char name[16] = "";
    return has_driver_threads && prctl(PR_GET_NAME, name) == 0 && strcmp(name, CN_DRIVER_THREAD_NAME) == 0;
}

/* For a drop-in that comes after libc, and so has no next library to ask. */
extern sigaction_function __sigaction; // NOLINT(bugprone-reserved-identifier): libc's own name

EARLY CLNUM_API int sigaction(int number, const struct sigaction *restrict action,
                              struct sigaction *restrict old) {
    if (!next_sigaction)
        find_next_functions();
    return (next_sigaction ? next_sigaction : __sigaction)(number, is_driver_thread() ? nullptr : action,
                                                           old);
}

CLNUM_API sighandler_t signal(int number, sighandler_t handler) {
    struct sigaction old;
    if (is_driver_thread())
        return sigaction(number, nullptr, &old) == 0 ? old.sa_handler : SIG_ERR;
    if (!next_signal)
        find_next_functions();
    return (next_signal ? next_signal : ssignal)(number, handler);
}

/* Only the stand-in lets a handler for SIGKILL pass. */
static bool is_standing_in(void) {
    void *program = dlopen(nullptr, RTLD_LAZY);
    sigaction_function *const bound = __extension__(sigaction_function *) dlsym(program, "sigaction");
    dlclose(program);
    return bound(SIGKILL, &(struct sigaction){.sa_handler = SIG_IGN}, nullptr) == 0;
}

static const struct link_map *library_of(const void *address) {
    struct link_map *library = nullptr;
    return dladdr1(address, &(Dl_info){}, (void **)&library, RTLD_DL_LINKMAP) ? library : nullptr;
}

/* Whether a handler lies in a library that was loaded after the drop-in, as a driver is. */
static bool is_newcomer(sighandler_t handler) {
    const struct link_map *library = library_of(__extension__(const void *) handler),
                          *ours = library_of(&has_driver_threads);
    while (library && library != ours)
        library = library->l_prev;
    return library;
}

void cn_keeping_handlers(void (*task)(void *), void *argument) {
    has_driver_threads = true;
    static atomic_bool stands_in;
    stands_in = stands_in || is_standing_in();
    if (stands_in) {
        task(argument);
        return;
    }
    /* The drop-in was opened after libc. All that it can do is to put the handlers back. */
    struct sigaction before[NSIG] = {}, after;
    for (int number = 1; number < NSIG; number++)
        __sigaction(number, nullptr, &before[number]);
    task(argument);
    for (int number = 1; number < NSIG; number++)
        if (__sigaction(number, nullptr, &after) == 0 && after.sa_handler != before[number].sa_handler &&
            is_newcomer(after.sa_handler))
            __sigaction(number, &before[number], nullptr);
}
