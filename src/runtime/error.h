/* Statuses and the per-thread message. */
#ifndef CN_ERROR_H
#define CN_ERROR_H

#include "clnum.h"
#include "runtime/util.h"

void cn_set_message(const char *format, ...) CN_PRINTF(1, 2);
void cn_set_opencl_message(cl_int code, const char *call);

/* Records the message and yields `status`. */
#define CN_FAIL(status, ...) ((clnum_status)(cn_set_message(__VA_ARGS__), (status)))
#define CN_BAD_ARGUMENT(...) CN_FAIL(CLNUM_ERROR_ARGUMENT, __VA_ARGS__)
#define CN_OUT_OF_MEMORY() CN_FAIL(CLNUM_ERROR_MEMORY, "out of host memory")

/* Returns from the caller if `call` fails. */
#define CN_TRY(call)                                                                                         \
    do {                                                                                                     \
        const clnum_status tried = (call);                                                                   \
        if (tried != CLNUM_OK)                                                                               \
            return tried;                                                                                    \
    } while (0)

/* Returns from the caller if a pointer argument is NULL. */
#define CN_REQUIRE(argument)                                                                                 \
    do {                                                                                                     \
        if (!(argument))                                                                                     \
            return CN_BAD_ARGUMENT("%s: %s is NULL", __func__, #argument);                                   \
    } while (0)

/* Turns the result of the OpenCL function `call` into a status. */
static inline clnum_status cn_opencl(cl_int code, const char *call) {
    if (code == CL_SUCCESS)
        return CLNUM_OK;
    cn_set_opencl_message(code, call);
    if (code == CL_OUT_OF_HOST_MEMORY || code == CL_MEM_OBJECT_ALLOCATION_FAILURE)
        return CLNUM_ERROR_MEMORY;
    return CLNUM_ERROR_OPENCL;
}

#define CN_CL(function, ...) cn_opencl(function(__VA_ARGS__), #function)

[[nodiscard]] clnum_status cn_check_reserved(const uint64_t *words, size_t count);
#define CN_CHECK_RESERVED(desc) cn_check_reserved((desc)->reserved, CN_COUNT((desc)->reserved))

#endif
