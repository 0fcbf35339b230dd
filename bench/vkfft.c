/* VkFFT, through its OpenCL back end. */
#include "peers.h"

#define VKFFT_BACKEND 3
#include <vkFFT.h>

typedef struct vkfft_state {
    VkFFTApplication application;
    bool initialised;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_mem arrays[2];
    uint64_t bytes[2];
} vkfft_state;

static const char *version(void) {
    static char text[32];
    const int number = VkFFTGetVersion();
    snprintf(text, sizeof text, "%d.%d.%d", number / 10000, number / 100 % 100, number % 100);
    return text;
}

static bool serves(const cn_problem *problem) {
    return problem->operation == CN_FFT && problem->rank <= 3;
}

static bool is_inverse(const cn_problem *problem) {
    return problem->inverse || problem->kind == CLNUM_C2R;
}

/* VkFFT's main buffer holds the spectrum; its "input" buffer is the other one, whatever the direction. */
static void set_buffers(const cn_problem *problem, vkfft_state *state, VkFFTConfiguration *configuration) {
    const size_t spectrum = problem->kind != CLNUM_C2R;
    configuration->buffer = &state->arrays[spectrum];
    configuration->bufferSize = &state->bytes[spectrum];
    if (problem->in_place)
        return;
    configuration->isInputFormatted = 1;
    configuration->inputBuffer = &state->arrays[!spectrum];
    configuration->inputBufferSize = &state->bytes[!spectrum];
    configuration->inverseReturnToInputBuffer = is_inverse(problem);
    if (problem->inverse && problem->kind == CLNUM_C2C) {
        configuration->buffer = &state->arrays[0];
        configuration->inputBuffer = &state->arrays[1];
    }
    uint64_t rows = 1;
    for (size_t i = 0; i < problem->rank; rows *= ++i < problem->rank ? configuration->size[i] : 1) {
        configuration->inputBufferStride[i] = rows * row_elements(problem, !spectrum);
        configuration->bufferStride[i] = rows * row_elements(problem, spectrum);
    }
}

static clnum_status prepare(cn_entry *entry) {
    const cn_problem *problem = entry->problem;
    CN_TRY(create_state(entry, sizeof(vkfft_state)));
    vkfft_state *state = entry->state;
    state->device = clnum_context_device(entry->context)->id;
    state->context = clnum_context_opencl(entry->context);
    state->queue = clnum_context_queue(entry->context);
    for (size_t i = 0; i < 2; i++) {
        state->arrays[i] = entry->arrays[i];
        state->bytes[i] = problem->arrays[i].count * cn_types[problem->arrays[i].type].bytes;
    }
    VkFFTConfiguration configuration = {.FFTdim = problem->rank,
                                        .numberBatches = problem->batch,
                                        .device = &state->device,
                                        .context = &state->context,
                                        .doublePrecision = cn_is_double(problem->type),
                                        .performR2C =
                                            problem->kind == CLNUM_R2C || problem->kind == CLNUM_C2R,
                                        .makeForwardPlanOnly = !is_inverse(problem),
                                        .makeInversePlanOnly = is_inverse(problem)};
    if (problem->kind >= CLNUM_DST1)
        configuration.performDST = problem->kind - CLNUM_DST1 + 1;
    else if (problem->kind >= CLNUM_DCT1)
        configuration.performDCT = problem->kind - CLNUM_DCT1 + 1;
    for (size_t i = 0; i < problem->rank; i++)
        configuration.size[i] = problem->shape[problem->rank - 1 - i];
    set_buffers(problem, state, &configuration);
    PEER_TRY(initializeVkFFT, &state->application, configuration);
    state->initialised = true;
    return CLNUM_OK;
}

static clnum_status run(cn_entry *entry) {
    vkfft_state *state = entry->state;
    VkFFTLaunchParams launch = {.commandQueue = &state->queue};
    return peer_status(VkFFTAppend(&state->application, is_inverse(entry->problem) ? 1 : -1, &launch),
                       "VkFFTAppend");
}

static void release(cn_entry *entry) {
    vkfft_state *state = entry->state;
    if (state && state->initialised)
        deleteVkFFT(&state->application);
    free(state);
}

const cn_library vkfft_library = {"vkfft", &cn_opencl_space, version,    serves, prepare,
                                  run,     release,          CN_COMPUTES};
