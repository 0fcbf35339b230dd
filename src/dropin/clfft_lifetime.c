/* clFFT's functions that start and end the library and its plans. */
#include "dropin/clfft_plan.h"

/* clFFT's header defines this inline, so a C program built without optimisation needs it from a library. */
clfftStatus clfftInitSetupData(clfftSetupData *setup) {
    REQUIRE(setup);
    *setup = (clfftSetupData){clfftVersionMajor, clfftVersionMinor, clfftVersionPatch, 0};
    return CLFFT_SUCCESS;
}

clfftStatus clfftSetup(const clfftSetupData *setup) {
    if (setup)
        cn_clfft_set_dumping(setup->debugFlags & CLFFT_DUMP_PROGRAMS);
    return CLFFT_SUCCESS;
}

clfftStatus clfftTeardown(void) {
    cn_clfft_remove_plans();
    cn_clfft_forget_devices();
    return CLFFT_SUCCESS;
}

clfftStatus clfftGetVersion(cl_uint *major, cl_uint *minor, cl_uint *patch) {
    REQUIRE(major);
    REQUIRE(minor);
    REQUIRE(patch);
    *major = clfftVersionMajor;
    *minor = clfftVersionMinor;
    *patch = clfftVersionPatch;
    return CLFFT_SUCCESS;
}

clfftStatus clfftCreateDefaultPlan(clfftPlanHandle *handle, cl_context context, clfftDim dim,
                                   const size_t *lengths) {
    REQUIRE(handle);
    cn_clfft_settings settings = {.batch = 1,
                                  .scales = {1, 1},
                                  .layouts = {CLFFT_COMPLEX_INTERLEAVED, CLFFT_COMPLEX_INTERLEAVED},
                                  .precision = CLFFT_SINGLE,
                                  .location = CLFFT_INPLACE,
                                  .transposed = CLFFT_NOTRANSPOSE};
    CHECK(cn_clfft_read_lengths(dim, lengths, &settings.lengths));
    cn_clfft_list packed = {.count = settings.lengths.count};
    size_t points = 1;
    for (size_t axis = 0; axis < packed.count; points *= lengths[axis++])
        packed.values[axis] = points;
    settings.strides[CN_IN] = settings.strides[CN_OUT] = packed;
    settings.distances[CN_IN] = settings.distances[CN_OUT] = points;
    settings.scales[CN_BACKWARD] = 1 / (double)points;
    return cn_clfft_add_plan(context, &settings, handle);
}

/* clFFT leaves the callbacks behind, and a program's results depend on that. */
clfftStatus clfftCopyPlan(clfftPlanHandle *copy, cl_context context, clfftPlanHandle handle) {
    HOLD_PLAN(handle);
    REQUIRE(copy);
    return cn_clfft_add_plan(context, &plan->settings, copy);
}

clfftStatus clfftDestroyPlan(clfftPlanHandle *handle) {
    REQUIRE(handle);
    CHECK(cn_clfft_remove_plan(*handle));
    *handle = 0;
    return CLFFT_SUCCESS;
}
