/* Decides which features beyond the OpenCL specification this device and driver really give. */
#include "runtime/context.h"
#include "runtime/source.h"

/* Zeros follow the data, for counters or a map. */
enum { TEST_THREADS = 128, ZEROS = 32, PASSED = 0x600d };

typedef struct self_test {
    const char *kernel, *settings; /* defines, which select it */
    clnum_type type;
    bool needs_sm_90a;
    size_t local_bytes;
    bool waits;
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
    cn_define(&source, "WAITS", test.waits);
    cn_source_for_groups(&source, TEST_THREADS, 0);
    source.needs_sm_90a = test.needs_sm_90a;
    cn_text_add(&source.text, test.settings);
    cn_include(&source, "arch/self_test.cl");

    const cn_verdict verdict = cn_verdict_load(context, &source);
    bool passed = verdict == CN_RIGHT;
    if (verdict == CN_UNTRIED && (*sandbox || cn_context_open(context->device->id, sandbox) == CLNUM_OK)) {
        const clnum_status status =
            run_test(*sandbox, &source, test.waits ? 4 * target.compute_units : 1, &passed);
        /* Other failures, such as a full GPU, may not recur. */
        if (status == CLNUM_OK || status == CLNUM_ERROR_BUILD)
            cn_verdict_store(context, &source, passed ? CN_RIGHT : CN_WRONG);
    }
    cn_text_free(&source.text);
    return passed;
}

static bool has_primitives(clnum_context *context, clnum_context **sandbox, size_t local_bytes, bool waits) {
    return passes(
        context, sandbox,
        (self_test){"test_primitives", "#define TESTS_PRIMITIVES 1\n", CLNUM_U32, false, local_bytes, waits});
}

static void test_matrix_units(clnum_context *context, clnum_context **sandbox, const cn_target *chip) {
    static constexpr cn_matrix_shapes OF_GROUPS = CN_BF16_64X128X16 | CN_INT8_64X256X32;
    /* A shape is not tried where a better one has passed. */
    static const struct {
        cn_matrix_shapes shapes, better;
        self_test test;
    } all[] = {
        {CN_F64_16X8X4, 0, {"test_fp64_matrix_units", "#define TESTS_FP64 1\n", .type = CLNUM_F64}},
        {CN_F64_8X8X4,
         CN_F64_16X8X4,
         {"test_fp64_matrix_units", "#define TESTS_FP64 1\n#define EIGHT_ROWS 1\n", .type = CLNUM_F64}},
        {OF_GROUPS,
         0,
         {"test_group_matrix_units", "#define TESTS_GROUP_UNITS 1\n", CLNUM_F32, .needs_sm_90a = true}},
        {CN_BF16_16X8X16,
         OF_GROUPS,
         {"test_warp_matrix_units", "#define TESTS_WARP_UNITS 1\n#define OF_INT8 0\n", .type = CLNUM_F32}},
        {CN_INT8_16X8X32,
         OF_GROUPS,
         {"test_warp_matrix_units", "#define TESTS_WARP_UNITS 1\n#define OF_INT8 1\n", .type = CLNUM_F32}},
        {CN_16_BIT_64X256X16,
         0,
         {"test_copy_engine", "#define TESTS_BOXES 1\n", CLNUM_F32, .needs_sm_90a = true}}};
    cn_target *target = &context->target;
    for (size_t i = 0; i < CN_COUNT(all); i++) {
        const bool has_room = !all[i].test.needs_sm_90a || target->local_bytes == chip->local_bytes;
        if (chip->matrix_shapes & all[i].shapes && !(target->matrix_shapes & all[i].better) && has_room &&
            passes(context, sandbox, all[i].test))
            target->matrix_shapes |= all[i].shapes;
    }
    /* Such a chip's speeds are those of the larger shapes. */
    if (chip->matrix_shapes & ~target->matrix_shapes & OF_GROUPS) {
        target->costs.speeds.split_float *= 0.6;
        target->costs.speeds.int8 *= 0.6;
    }
}

void cn_target_self_test(clnum_context *context, const cn_target *chip) {
    cn_target *target = &context->target;
    clnum_context *sandbox = nullptr;
    /* One program tests three features, and only if that fails does each get its own. */
    const bool has_all = has_primitives(context, &sandbox, chip->local_bytes, true);
    if (has_all || has_primitives(context, &sandbox, 4 * CN_KIB, false)) {
        target->inline_ptx = true;
        target->groups_progress = has_all || has_primitives(context, &sandbox, 4 * CN_KIB, true);
        /* The driver reports none of these. */
        if (has_all || has_primitives(context, &sandbox, chip->local_bytes, false))
            target->local_bytes = chip->local_bytes;
        target->cache_bytes = chip->cache_bytes;
        target->unit = chip->unit;
        test_matrix_units(context, &sandbox, chip);
    }
    clnum_context_release(sandbox);
}
