/* Decides which features beyond the OpenCL specification this device and driver really give. */
#include "runtime/context.h"
#include "runtime/source.h"

/* Zeros follow the data, for counters or a map. */
enum { TEST_THREADS = 128, ZEROS = 32, PASSED = 0x600d };

typedef struct self_test {
    const char *kernel, *setting; /* which selects it */
    clnum_type type;
    size_t local_bytes, groups;
    bool needs_sm_90a;
} self_test;

/* Runs a test kernel; each work-item reports PASSED or not. */
static clnum_status run_test(clnum_context *sandbox, const cn_source *source, size_t groups, bool *passed) {
    cl_uint verdicts[TEST_THREADS + ZEROS] = {};
    for (cl_uint i = 0; i < TEST_THREADS; i++)
        verdicts[i] = i;
    const size_t threads = TEST_THREADS, items = groups * threads;
    cl_mem buffer = nullptr;
    cl_kernel kernel = nullptr;
    clnum_status status = clnum_buffer_create(sandbox, sizeof verdicts, verdicts, &buffer);
    if (status == CLNUM_OK)
        status = cn_program_kernel(sandbox, source, nullptr, &kernel);
    if (status == CLNUM_OK)
        status = CN_CL(clSetKernelArg, kernel, 0, sizeof(cl_mem), &buffer);
    if (status == CLNUM_OK)
        status = CN_CL(clEnqueueNDRangeKernel, sandbox->queue, kernel, 1, nullptr, &items, &threads, 0,
                       nullptr, nullptr);
    if (status == CLNUM_OK)
        status = clnum_buffer_read(sandbox, buffer, 0, sizeof verdicts, verdicts);
    *passed = status == CLNUM_OK;
    for (size_t i = 0; i < TEST_THREADS; i++)
        *passed = *passed && verdicts[i] == PASSED;
    if (kernel)
        clReleaseKernel(kernel);
    clnum_buffer_release(buffer);
    return status;
}

/* A faulting kernel ruins its OpenCL context, so tests run in one of their own, made on first need. */
static bool passes(clnum_context *context, clnum_context **sandbox, self_test test) {
    cn_target target = context->target;
    target.inline_ptx = true;
    cn_source source = cn_source_begin(&target, test.type, test.kernel);
    cn_define(&source, "PASSED", PASSED);
    cn_define(&source, "LOCAL_BYTES", test.local_bytes);
    cn_source_for_groups(&source, TEST_THREADS, 0);
    source.needs_sm_90a = test.needs_sm_90a;
    cn_define(&source, test.setting, 1);
    cn_include(&source, "arch/self_test.cl");

    const cn_verdict verdict = cn_verdict_load(context, &source);
    bool passed = verdict == CN_RIGHT;
    if (verdict == CN_UNTRIED && (*sandbox || cn_context_open(context->device->id, sandbox) == CLNUM_OK)) {
        const clnum_status status = run_test(*sandbox, &source, test.groups, &passed);
        /* Other failures, such as a full GPU, may not recur. */
        if (status == CLNUM_OK || status == CLNUM_ERROR_BUILD)
            cn_verdict_store(context, &source, passed ? CN_RIGHT : CN_WRONG);
    }
    cn_text_free(&source.text);
    return passed;
}

void cn_target_self_test(clnum_context *context, const cn_target *chip) {
    static const struct {
        cn_matrix_shapes shape;
        self_test test;
    } matrix_tests[] = {{CN_F64_16X8X4, {"test_fp64_matrix_units", "TESTS_FP64", CLNUM_F64, 16, 1, false}},
                        {CN_BF16_64X128X16 | CN_INT8_64X256X32,
                         {"test_bf16_matrix_units", "TESTS_BF16", CLNUM_F32, 16, 1, true}},
                        {CN_16_BIT_64X256X16, {"test_copy_engine", "TESTS_BOXES", CLNUM_F32, 16, 1, true}}};
    cn_target *target = &context->target;
    clnum_context *sandbox = nullptr;
    if (passes(context, &sandbox,
               (self_test){"test_primitives", "TESTS_PRIMITIVES", CLNUM_U32, chip->local_bytes,
                           4 * target->compute_units, false})) {
        target->inline_ptx = target->groups_progress = true;
        /* The driver reports neither. */
        target->local_bytes = chip->local_bytes;
        target->cache_bytes = chip->cache_bytes;
        target->unit = chip->unit;
        for (size_t i = 0; i < CN_COUNT(matrix_tests); i++)
            if (chip->matrix_shapes & matrix_tests[i].shape &&
                passes(context, &sandbox, matrix_tests[i].test))
                target->matrix_shapes |= chip->matrix_shapes & matrix_tests[i].shape;
    }
    clnum_context_release(sandbox);
}
