/* The services of fftw_services.c in one precision. */

/* A function that the host's FFTW does if it has it and `possible` holds; `give` is `return` unless it has no result. */
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and keywords
#define FORWARDED(give, type, name, parameters, arguments, possible, otherwise)                              \
    EXPORT(type C_NAME(name) parameters) {                                                                   \
        static cn_routine routines[] = CN_FFTW_ROUTINES(name);                                               \
        cn_function *host = possible ? cn_find_host_function(&routines[IS_DOUBLE]) : nullptr;                   \
        if (host)                                                                                            \
            give ((type (*) parameters)host) arguments;                                                      \
        else                                                                                                 \
            give otherwise;                                                                                  \
    }
// NOLINTEND(bugprone-macro-parentheses)

FORWARDED(, void, cleanup, (void), (), true, (void)0)
FORWARDED(, void, cleanup_threads, (void), (), true, (void)0)
FORWARDED(, void, forget_wisdom, (void), (), true, (void)0)
FORWARDED(, void, make_planner_thread_safe, (void), (), true, (void)0)
FORWARDED(, void, set_timelimit, (double seconds), (seconds), true, (void)0)
FORWARDED(, void, plan_with_nthreads, (int threads), (threads), true, (void)0)
FORWARDED(return, int, init_threads, (void), (), true, 1)
FORWARDED(return, int, planner_nthreads, (void), (), true, 1)
FORWARDED(, void, threads_set_callback, (cn_function *loop, void *data), (loop, data), true, (void)0)
FORWARDED(return, int, export_wisdom_to_filename, (const char *path), (path), true, 0)
FORWARDED(, void, export_wisdom_to_file, (FILE *file), (file), true, fputs(no_wisdom, file))
FORWARDED(return, char *, export_wisdom_to_string, (void), (), true, strdup(no_wisdom))
FORWARDED(, void, export_wisdom, (void (*write)(char, void *), void *data),
          (write, data), true, write_letters(write, data))
FORWARDED(return, int, import_system_wisdom, (void), (), true, 0)
FORWARDED(return, int, import_wisdom_from_filename, (const char *path), (path), true, 0)
FORWARDED(return, int, import_wisdom_from_file, (FILE *file), (file), true, 0)
FORWARDED(return, int, import_wisdom_from_string, (const char *text), (text), true, 0)
FORWARDED(return, int, import_wisdom, (int (*read)(void *), void *data), (read, data), true, 0)
FORWARDED(, void, fprint_plan, (void *plan, FILE *file),
          (plan, file), is_hosts(plan), fputs(description, file))
FORWARDED(return, char *, sprint_plan, (void *plan), (plan), is_hosts(plan), strdup(description))
FORWARDED(return, double, estimate_cost, (void *plan), (plan), is_hosts(plan), cost_of(plan))
FORWARDED(return, double, cost, (void *plan), (plan), is_hosts(plan), 0)
FORWARDED(, void, flops, (void *plan, double *add, double *multiply, double *fused),
          (plan, add, multiply, fused), is_hosts(plan), (*add = cost_of(plan), *multiply = *fused = 0))
#undef FORWARDED

EXPORT(void C_NAME(destroy_plan)(void *plan)) {
    static cn_routine routines[] = CN_FFTW_ROUTINES(destroy_plan);
    cn_fftw_destroy(plan, &routines[IS_DOUBLE]);
}

EXPORT(void *C_NAME(copy_plan)(void *plan)) { return cn_fftw_copy(plan); }

CLNUM_API const char C_NAME(version)[] = "fftw-3.3-libclnum", C_NAME(cc)[] = "", C_NAME(codelet_optim)[] = "";

EXPORT(void *C_NAME(malloc)(size_t bytes)) { return allocate(bytes, 1); }
EXPORT(void *C_NAME(alloc_real)(size_t count)) { return allocate(count, 4 << IS_DOUBLE); }
EXPORT(void *C_NAME(alloc_complex)(size_t count)) { return allocate(count, 8 << IS_DOUBLE); }
EXPORT(void C_NAME(free)(void *memory)) { free(memory); }
EXPORT(int C_NAME(alignment_of)(const void *address)) { return (int)((uintptr_t)address % 16); }
EXPORT(void C_NAME(print_plan)(void *plan)) { C_NAME(fprint_plan)(plan, stdout); }

EXPORT(void FORTRAN_NAME(destroy_plan)(void **plan)) { C_NAME(destroy_plan)(*plan); }
EXPORT(void FORTRAN_NAME(copy_plan)(void **copy, void **plan)) { *copy = C_NAME(copy_plan)(*plan); }
EXPORT(void FORTRAN_NAME(cost)(double *cost, void **plan)) { *cost = C_NAME(cost)(*plan); }
EXPORT(void FORTRAN_NAME(estimate_cost)(double *cost, void **plan)) { *cost = C_NAME(estimate_cost)(*plan); }
EXPORT(void FORTRAN_NAME(cleanup)(void)) { C_NAME(cleanup)(); }
EXPORT(void FORTRAN_NAME(cleanup_threads)(void)) { C_NAME(cleanup_threads)(); }
EXPORT(void FORTRAN_NAME(forget_wisdom)(void)) { C_NAME(forget_wisdom)(); }
EXPORT(void FORTRAN_NAME(set_timelimit)(const double *seconds)) { C_NAME(set_timelimit)(*seconds); }
EXPORT(void FORTRAN_NAME(plan_with_nthreads)(const int *threads)) { C_NAME(plan_with_nthreads)(*threads); }
EXPORT(void FORTRAN_NAME(planner_nthreads)(int *threads)) { *threads = C_NAME(planner_nthreads)(); }
EXPORT(void FORTRAN_NAME(init_threads)(int *succeeded)) { *succeeded = C_NAME(init_threads)(); }
EXPORT(void FORTRAN_NAME(import_system_wisdom)(int *succeeded)) { *succeeded = C_NAME(import_system_wisdom)(); }

EXPORT(void FORTRAN_NAME(print_plan)(void **plan)) {
    C_NAME(print_plan)(*plan);
    fflush(stdout); /* Fortran's output has buffers of its own */
}

EXPORT(void FORTRAN_NAME(flops)(void **plan, double *add, double *multiply, double *fused)) {
    C_NAME(flops)(*plan, add, multiply, fused);
}

EXPORT(void FORTRAN_NAME(export_wisdom)(void (*write)(void *, void *), void *data)) {
    C_NAME(export_wisdom)(write_to_fortran, &(fortran_stream){write, data});
}

EXPORT(void FORTRAN_NAME(import_wisdom)(int *succeeded, void (*read)(void *, void *), void *data)) {
    *succeeded = C_NAME(import_wisdom)(read_from_fortran, &(fortran_stream){read, data});
}
