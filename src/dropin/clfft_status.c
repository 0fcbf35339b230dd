#include "dropin/clfft_status.h"

#include "dropin/settings.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static thread_local char cause[512];

const char *clnum_clfft_error_message(void) {
    return cause;
}

void cn_clfft_note_cause(const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(cause, sizeof cause, format, values);
    va_end(values);
    if (cn_is_reporting())
        fprintf(stderr, "clnum: clFFT: %.*s\n", (int)strcspn(cause, "\n"), cause);
}

/* The message of a failed OpenCL call ends with its code, in brackets. */
static clfftStatus opencl_code_in(const char *message) {
    const char *bracket = strrchr(message, '(');
    const long code = bracket ? strtol(bracket + 1, nullptr, 10) : 0;
    return code < 0 ? (clfftStatus)code : CLFFT_OUT_OF_RESOURCES;
}

clfftStatus cn_clfft_from_clnum(clnum_status status, clfftStatus bad_argument) {
    if (status == CLNUM_OK)
        return CLFFT_SUCCESS;
    const char *message = clnum_error_message();
    cn_clfft_note_cause("%s", message);
    switch (status) {
    case CLNUM_ERROR_ARGUMENT: return bad_argument;
    case CLNUM_ERROR_NO_DEVICE: return CLFFT_DEVICE_NOT_AVAILABLE;
    case CLNUM_ERROR_UNSUPPORTED: return CLFFT_NOTIMPLEMENTED;
    case CLNUM_ERROR_MEMORY: return CLFFT_MEM_OBJECT_ALLOCATION_FAILURE;
    case CLNUM_ERROR_OPENCL: return opencl_code_in(message);
    case CLNUM_ERROR_BUILD:
        /* clFFT prints its build logs too, and programs have no other way to see them. */
        fprintf(stderr, "clnum: %s\n", message);
        return CLFFT_BUILD_PROGRAM_FAILURE;
    default: return CLFFT_BUGCHECK;
    }
}
