/* Keeps OpenCL drivers apart from the program. They need deep stacks, and change errno, the floating-point
 * flags, alternate stacks and signal handlers; so all their code runs on a thread of ours. */
#ifndef CN_DRIVER_THREAD_H
#define CN_DRIVER_THREAD_H

/* Threads inherit their names, so those that a driver starts have this one too. */
#define CN_DRIVER_THREAD_NAME "clnum-driver"

/* Runs `task` on that thread, and waits for it. Returns false if it could not be run. */
bool cn_on_driver_thread(void (*task)(void *), void *argument);

/* From a task: lets the thread end after it, so that it does not keep the process alive. */
void cn_dismiss_driver_thread(void);

/* signals.c. On the driver thread: runs `task`, and lets neither it nor its threads set a signal handler. */
void cn_keeping_handlers(void (*task)(void *), void *argument);

#endif
