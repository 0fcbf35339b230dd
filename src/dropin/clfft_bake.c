/* Turns a clFFT plan's settings into kernels. */
#include "dropin/clfft_plan.h"

#include <stdio.h>

/* Of the stage: a multiple of every element and cache line. */
static constexpr size_t ALIGNMENT = 256;

static atomic_bool dumps;

void cn_clfft_set_dumping(bool is_dumping) {
    dumps = is_dumping;
}

static clfftStatus dump(const clnum_plan *transform, clfftPlanHandle handle, size_t direction) {
    char name[64], *source;
    snprintf(name, sizeof name, "clfft.kernel.%s%zu.cl", direction == CN_FORWARD ? "forward" : "backward",
             handle);
    CHECK(cn_clfft_from_clnum(clnum_plan_source(transform, &source), CLFFT_BUGCHECK));
    FILE *file = fopen(name, "we");
    const bool is_written = file && fputs(source, file) >= 0;
    free(source);
    if (!file || fclose(file) != 0 || !is_written)
        return FAIL(CLFFT_FILE_CREATE_FAILURE, "cannot write %s", name);
    return CLFFT_SUCCESS;
}

static void clear_route(cn_clfft_route *route) {
    clnum_plan_release(route->transform);
    for (size_t side = CN_IN; side <= CN_OUT; side++)
        if (route->passes[side].kernel)
            clReleaseKernel(route->passes[side].kernel);
    *route = (cn_clfft_route){};
}

void cn_clfft_discard_bake(cn_clfft_plan *plan) {
    cn_clfft_bake *bake = &plan->bake;
    for (size_t direction = CN_FORWARD; direction <= CN_BACKWARD; direction++) {
        clear_route(&bake->routes[direction][false]);
        clear_route(&bake->routes[direction][true]);
    }
    clnum_buffer_release(bake->own_temporary);
    if (bake->latest_use)
        clReleaseEvent(bake->latest_use);
    cn_clfft_device_release(bake->device);
    *bake = (cn_clfft_bake){};
    plan->is_baked = false;
}

static clfftStatus fill_route(const cn_clfft_plan *plan, size_t direction, bool is_detour,
                              cn_clfft_route *route) {
    clnum_context *library = plan->bake.device->library;
    const cn_clfft_settings *settings = &plan->settings;
    const bool is_staged[] = {settings->batch > 0 && plan->callbacks[CN_IN].name,
                              settings->batch > 0 && (plan->callbacks[CN_OUT].name || is_detour)};
    for (size_t side = CN_IN; side <= CN_OUT; side++)
        if (is_staged[side])
            CHECK(cn_clfft_pass_build(library, settings, plan->callbacks, side, &route->passes[side]));
    const clnum_fft_desc desc = cn_clfft_describe(settings, direction, is_staged);
    CHECK(cn_clfft_from_clnum(clnum_fft_plan(library, &desc, &route->transform), CLFFT_INVALID_ARG_VALUE));
    route->temporary_bytes = clnum_plan_scratch_bytes(route->transform);
    const size_t stage = roundup(route->temporary_bytes, ALIGNMENT);
    for (size_t side = CN_IN; side <= CN_OUT; side++) {
        const cn_clfft_array array = cn_clfft_staged_array(settings, side);
        route->stage_offsets[side] = stage / array.element_bytes;
        if (is_staged[side])
            route->temporary_bytes = MAX(route->temporary_bytes, stage + array.span * array.element_bytes);
    }
    return dumps ? dump(route->transform, plan->handle, direction) : CLFFT_SUCCESS;
}

clfftStatus cn_clfft_bake_route(cn_clfft_plan *plan, size_t direction, bool is_detour) {
    cn_clfft_route *route = &plan->bake.routes[direction][is_detour];
    if (route->transform)
        return CLFFT_SUCCESS;
    const clfftStatus status = fill_route(plan, direction, is_detour, route);
    if (status != CLFFT_SUCCESS)
        clear_route(route);
    return status;
}

clfftStatus cn_clfft_begin_baking(cn_clfft_plan *plan, cl_command_queue queue) {
    cn_clfft_bake *bake = &plan->bake;
    cl_device_id id;
    CHECK(queue ? cn_clfft_device_of(plan->context, queue, &id) : cn_clfft_first_device(plan->context, &id));
    if (bake->device && clnum_context_device(bake->device->library)->id != id) {
        if (plan->is_baked && !bake->is_device_guessed)
            return FAIL(CLFFT_DEVICE_MISMATCH, "the plan was baked for another device than the queue's");
        cn_clfft_discard_bake(plan);
    }
    if (!bake->device) {
        CHECK(cn_clfft_check_settings(&plan->settings));
        CHECK(cn_clfft_device_acquire(plan->context, id, &bake->device));
    }
    bake->is_device_guessed = !queue;
    if (plan->settings.precision == CLFFT_DOUBLE &&
        clnum_context_device(bake->device->library)->fp64 == CLNUM_FP64_NONE)
        return FAIL(CLFFT_DEVICE_NO_DOUBLE, "the device has no double precision");
    return CLFFT_SUCCESS;
}

static clfftStatus bake_both_directions(cn_clfft_plan *plan) {
    for (size_t direction = CN_FORWARD; direction <= CN_BACKWARD; direction++)
        if (cn_clfft_has_direction(&plan->settings, direction))
            CHECK(cn_clfft_bake_route(plan, direction, false));
    plan->is_baked = true;
    return CLFFT_SUCCESS;
}

clfftStatus clfftBakePlan(clfftPlanHandle handle, cl_uint queue_count, cl_command_queue *queues,
                          void(CL_CALLBACK *notify)(clfftPlanHandle handle, void *user_data),
                          void *user_data) {
    if (queue_count > 1)
        return FAIL(CLFFT_NOTIMPLEMENTED, "a plan is baked for one queue, not %u", queue_count);
    if (notify || user_data)
        return FAIL(CLFFT_NOTIMPLEMENTED, "baking takes no function to notify, and no data for one");
    HOLD_PLAN(handle);
    if (queue_count && !(queues && queues[0]))
        return FAIL(CLFFT_INVALID_COMMAND_QUEUE, "the queue is NULL");
    if (!plan->is_baked || plan->bake.is_device_guessed)
        CHECK(cn_clfft_begin_baking(plan, queue_count ? queues[0] : nullptr));
    return bake_both_directions(plan);
}

clfftStatus clfftGetTmpBufSize(clfftPlanHandle handle, size_t *bytes) {
    HOLD_PLAN(handle);
    REQUIRE(bytes);
    if (!plan->is_baked)
        return FAIL(CLFFT_INVALID_OPERATION,
                    "the size of the temporary buffer is known once the plan is baked");
    /* A transform bakes only its own direction. */
    CHECK(bake_both_directions(plan));
    *bytes = MAX(plan->bake.routes[CN_FORWARD][false].temporary_bytes,
                 plan->bake.routes[CN_BACKWARD][false].temporary_bytes);
    return CLFFT_SUCCESS;
}
