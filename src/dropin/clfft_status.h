/* clFFT's status codes, and the causes behind them. */
#ifndef CN_CLFFT_STATUS_H
#define CN_CLFFT_STATUS_H

#include "dropin/util.h"

#include "clnum-clfft/clFFT.h"

/* Keeps the cause for this thread, and prints it if there is a report. */
[[gnu::format(printf, 1, 2)]] void cn_clfft_note_cause(const char *format, ...);

#define FAIL(status, ...) (cn_clfft_note_cause(__VA_ARGS__), (status))

/* Returns from the caller if `call` fails. */
#define CHECK(call)                                                                                          \
    do {                                                                                                     \
        const clfftStatus checked = (call);                                                                  \
        if (checked != CLFFT_SUCCESS)                                                                        \
            return checked;                                                                                  \
    } while (0)

#define REQUIRE(pointer)                                                                                     \
    CHECK((pointer) ? CLFFT_SUCCESS : FAIL(CLFFT_INVALID_HOST_PTR, "%s: " #pointer " is NULL", __func__))

static inline clfftStatus cn_clfft_from_opencl(cl_int code, const char *call) {
    return code == CL_SUCCESS ? CLFFT_SUCCESS : FAIL((clfftStatus)code, "%s failed with %d", call, code);
}

#define OPENCL(function, ...) cn_clfft_from_opencl(function(__VA_ARGS__), #function)

/* Translates what a function of clnum.h has just returned. Which argument it can refuse depends on the
 * function, so the caller gives that status. */
clfftStatus cn_clfft_from_clnum(clnum_status status, clfftStatus bad_argument);

#endif
