/* What the suites of the clFFT drop-in share. They also run over the real clFFT, preloaded, which shows that
 * they expect what it does. */
#ifndef TESTS_CLFFT_CASE_H
#define TESTS_CLFFT_CASE_H

#include "support.h"

#include "clnum-clfft/clFFT.h"

bool is_real_clfft(void);

#define GOOD(call)                                                                                           \
    do {                                                                                                     \
        const int code = (call);                                                                             \
        if (code != 0)                                                                                       \
            ck_abort_msg("%s: %d: %s", #call, code, clnum_clfft_error_message());                            \
    } while (0)

#define FAILS(call, status, words)                                                                           \
    do {                                                                                                     \
        ck_assert_int_eq(call, status);                                                                      \
        ck_assert_msg(is_real_clfft() || strstr(clnum_clfft_error_message(), words), "\"%s\" lacks \"%s\"",  \
                      clnum_clfft_error_message(), words);                                                   \
    } while (0)

cl_context the_context(void);
cl_command_queue *the_queue(void);
cl_mem new_buffer(cl_mem_flags flags, size_t bytes, const void *contents);

/* A default plan. A length of 0 leaves its axis out. */
clfftPlanHandle new_plan(size_t x, size_t y, size_t z);

typedef enum callback_kind { NO_CALLBACK, PLAIN_CALLBACK, LOCAL_CALLBACK } callback_kind;

/* Pairs are for the input and the output. */
typedef struct clfft_case {
    size_t lengths[3], batch;
    clfftLayout layouts[2];
    /* The last is the distance. If unset they are packed, with real rows padded in place. */
    size_t strides[2][4];
    callback_kind callbacks[2];
    float scale; /* 0 leaves the default */
    bool is_double, in_place, backward, transposed, gives_temporary;
    cl_mem_flags output_flags;
    bool is_beyond_clfft;
} clfft_case;

/* The lengths of a side: three axes and the batch. */
void measure_side(const clfft_case *given, size_t side, size_t lengths[4]);

/* Compares the result with FFTW's, and checks that nothing else was written. */
void check_case(clfft_case given);

#endif
