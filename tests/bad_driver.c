/* Preloaded, it makes the driver chatter, crash on scans and refuse to build products. It also names the
 * device $DEVICE_NAME, and hangs the first build that can create $HANG_MARK. */
#include <CL/cl.h>
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define REAL(function) ((typeof(function) *)dlsym(RTLD_NEXT, #function))

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret) {
    const char *name = getenv("DEVICE_NAME");
    if (param_name != CL_DEVICE_NAME || !name)
        return REAL(clGetDeviceInfo)(device, param_name, param_value_size, param_value, param_value_size_ret);
    const int length = snprintf(param_value, param_value_size, "%s", name);
    if (param_value_size_ret)
        *param_value_size_ret = (size_t)length + 1;
    return CL_SUCCESS;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret) {
    const char *broken = "#error secret\n", *mark = getenv("HANG_MARK");
    puts("secret chatter");
    fflush(stdout);
    if (strstr(*strings, "void scan("))
        raise(SIGKILL);
    if (mark && mkdir(mark, S_IRWXU) == 0)
        sleep(1000);
    return REAL(clCreateProgramWithSource)(context, count, strstr(*strings, "void gemm(") ? &broken : strings,
                                           lengths, errcode_ret);
}
