/* Declares the arrays that a run of an FFT must supply. */
#include "fft/planner.h"
#include "runtime/types.h"
#include "runtime/user_code.h"

static cn_operand *declare(cn_fft_planner *planner, size_t index, const char *name, cn_access access,
                           const cn_side *side, const size_t *lengths) {
    const clnum_type real = planner->problem.precision;
    cn_operand *operand =
        cn_schedule_typed_operand(planner->schedule, index, name, access,
                                  side->format.storage == STORAGE_INTERLEAVED ? cn_complex_of(real) : real);
    for (size_t i = 0; i < planner->problem.dimensions; i++)
        cn_extent_add(&operand->extent, lengths[i], side->strides[i]);
    return operand;
}

static void declare_data(cn_fft_planner *planner) {
    const cn_fft_problem *problem = &planner->problem;
    const clnum_fft_desc *desc = problem->desc;
    const cn_access input_access = desc->in_place ? CN_UPDATE : CN_READ;
    for (size_t part = 0; part < 2; part++) {
        const size_t input = part ? CN_INPUT_IMAGINARY : CN_INPUT;
        if (!part || desc->input.split)
            declare(planner, input, part ? "input_imaginary" : "input", input_access, &problem->input,
                    problem->input_lengths);
        if (!part || problem->output.format.storage == STORAGE_SPLIT) {
            cn_operand *output =
                declare(planner, part ? CN_OUTPUT_IMAGINARY : CN_OUTPUT, part ? "output_imaginary" : "output",
                        CN_UPDATE, &problem->output, problem->output_lengths);
            output->aliasing = desc->in_place ? CN_MUST_ALIAS : CN_DISTINCT;
            output->alias = input;
        }
    }
}

static clnum_status declare_hook_data(const clnum_fft_desc *desc, cn_schedule *schedule) {
    if (!desc->load_hook && !desc->store_hook)
        return CLNUM_OK;
    bool for_load = false, for_store = false;
    if (desc->load_hook)
        CN_TRY(cn_user_code_needs_pointer(desc->load_hook, "load_hook", &for_load));
    if (desc->store_hook)
        CN_TRY(cn_user_code_needs_pointer(desc->store_hook, "store_hook", &for_store));
    cn_operand *data = cn_schedule_operand(schedule, CN_HOOK_DATA, "hook_data", CN_READ, 1);
    data->opaque = true;
    data->optional = !for_load && !for_store;
    return CLNUM_OK;
}

clnum_status cn_fft_declare_operands(cn_fft_planner *planner) {
    const cn_fft_problem *problem = &planner->problem;
    declare_data(planner);
    if (problem->filtering)
        declare(planner, CN_FILTER, "filter", CN_READ, &problem->filter, problem->filter_lengths);
    CN_TRY(declare_hook_data(problem->desc, planner->schedule));
    return cn_schedule_check_operands(planner->schedule, planner->target);
}
