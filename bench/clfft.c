/* clFFT. */
#include "peers.h"

#include <clFFT.h>
#include <stdlib.h>

static const char *version(void) {
    return VERSION_TEXT(clfftVersionMajor, clfftVersionMinor, clfftVersionPatch);
}

static bool serves(const cn_problem *problem) {
    return problem->operation == CN_FFT && problem->rank <= 3 && problem->kind < CLNUM_DCT1;
}

static clnum_status set_layout(const cn_problem *problem, clfftPlanHandle plan) {
    const clfftLayout layouts[][2] = {{CLFFT_COMPLEX_INTERLEAVED, CLFFT_COMPLEX_INTERLEAVED},
                                      {CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED},
                                      {CLFFT_HERMITIAN_INTERLEAVED, CLFFT_REAL}};
    PEER_TRY(clfftSetLayout, plan, layouts[problem->kind][0], layouts[problem->kind][1]);
    PEER_TRY(clfftSetResultLocation, plan, problem->in_place ? CLFFT_INPLACE : CLFFT_OUTOFPLACE);
    for (size_t array = 0; array < 2; array++) {
        const size_t row = row_elements(problem, array);
        size_t strides[3] = {1, row, problem->rank == 3 ? row * problem->shape[1] : 0};
        PEER_TRY((array ? clfftSetPlanOutStride : clfftSetPlanInStride), plan, (clfftDim)problem->rank,
                 strides);
    }
    PEER_TRY(clfftSetPlanDistance, plan, item_elements(problem, 0), item_elements(problem, 1));
    return peer_status(clfftSetPlanBatchSize(plan, problem->batch), "clfftSetPlanBatchSize");
}

static clnum_status prepare(cn_entry *entry) {
    const cn_problem *problem = entry->problem;
    CN_TRY(create_state(entry, sizeof(clfftPlanHandle)));
    clfftPlanHandle *plan = entry->state;
    clfftSetupData setup;
    PEER_TRY(clfftInitSetupData, &setup);
    PEER_TRY(clfftSetup, &setup);
    size_t lengths[3] = {0};
    for (size_t i = 0; i < problem->rank; i++)
        lengths[i] = problem->shape[problem->rank - 1 - i];
    PEER_TRY(clfftCreateDefaultPlan, plan, clnum_context_opencl(entry->context), (clfftDim)problem->rank,
             lengths);
    PEER_TRY(clfftSetPlanPrecision, *plan, cn_is_double(problem->type) ? CLFFT_DOUBLE : CLFFT_SINGLE);
    PEER_TRY(clfftSetPlanScale, *plan, CLFFT_BACKWARD, 1);
    CN_TRY(set_layout(problem, *plan));
    cl_command_queue queue = clnum_context_queue(entry->context);
    return peer_status(clfftBakePlan(*plan, 1, &queue, NULL, NULL), "clfftBakePlan");
}

static clnum_status run(cn_entry *entry) {
    cl_command_queue queue = clnum_context_queue(entry->context);
    cl_mem input = entry->arrays[0], output = entry->arrays[1];
    const bool inverse = entry->problem->inverse || entry->problem->kind == CLNUM_C2R;
    PEER_TRY(clfftEnqueueTransform, *(clfftPlanHandle *)entry->state,
             inverse ? CLFFT_BACKWARD : CLFFT_FORWARD, 1, &queue, 0, NULL, NULL, &input, &output, NULL);
    return CLNUM_OK;
}

static void release(cn_entry *entry) {
    clfftPlanHandle *plan = entry->state;
    if (plan && *plan)
        clfftDestroyPlan(plan);
    clfftTeardown();
    free(plan);
}

const cn_library clfft_library = {"clfft", &cn_opencl_space, version,    serves, prepare,
                                  run,     release,          CN_COMPUTES};
