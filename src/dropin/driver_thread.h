/* Keeps OpenCL drivers apart from the program. They need deep stacks, and change errno, the floating-point
 * flags, alternate stacks and signal handlers; so all their code runs on threads of ours. */
#ifndef CN_DRIVER_THREAD_H
#define CN_DRIVER_THREAD_H

/* Threads inherit their names, so those that a driver starts have this one too. */
#define CN_DRIVER_THREAD_NAME "clnum-driver"

/* Runs `task` on such a thread, and waits for it. Returns false if it could not be run. */
bool cn_on_driver_thread(void (*task)(void *), void *argument);

/* signals.c. On a driver thread: runs `task`, and lets neither it nor its threads set a signal handler. */
void cn_keeping_handlers(void (*task)(void *), void *argument);

#endif
