/* The public functions of transforms and convolutions. */
#include "fft/fft.h"
#include "api/planning.h"

clnum_status clnum_fft_plan(clnum_context *context, const clnum_fft_desc *desc, clnum_plan **plan) {
    CN_REQUIRE_DESC(desc, plan);
    return cn_plan_job(context, &(cn_trial){&cn_fft_trials, .fft = *desc}, plan);
}

clnum_status clnum_convolution_plan(clnum_context *context, const clnum_convolution_desc *desc,
                                    clnum_plan **plan) {
    CN_REQUIRE_DESC(desc, plan);
    return cn_plan_job(context, &(cn_trial){&cn_convolution_trials, .convolution = *desc}, plan);
}

clnum_status clnum_fft_run(clnum_plan *plan, const clnum_fft_arrays *arrays, const clnum_events *events) {
    CN_REQUIRE(arrays);
    const cn_call call = {CN_INPUT_OUTPUT, .arrays = {[CN_INPUT] = arrays->input,
                                                      [CN_OUTPUT] = arrays->output,
                                                      [CN_INPUT_IMAGINARY] = arrays->input_imaginary,
                                                      [CN_OUTPUT_IMAGINARY] = arrays->output_imaginary,
                                                      [CN_FILTER] = arrays->filter,
                                                      [CN_HOOK_DATA] = arrays->hook_data}};
    return cn_plan_run(plan, &call, events);
}

clnum_status clnum_fft_run_host(clnum_plan *plan, const clnum_fft_host_arrays *arrays) {
    CN_REQUIRE(arrays);
    cn_call call = {CN_INPUT_OUTPUT, .opaque_bytes = arrays->hook_data_bytes};
    const void *const host[CN_MAX_OPERANDS] = {[CN_INPUT] = arrays->input,
                                               [CN_OUTPUT] = arrays->output,
                                               [CN_INPUT_IMAGINARY] = arrays->input_imaginary,
                                               [CN_OUTPUT_IMAGINARY] = arrays->output_imaginary,
                                               [CN_FILTER] = arrays->filter,
                                               [CN_HOOK_DATA] = arrays->hook_data};
    return cn_plan_run_host(plan, &call, host);
}
