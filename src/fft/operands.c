/* Declares the arrays that a run of an FFT must supply. */
#include "fft/planner.h"
#include "runtime/types.h"
#include "runtime/user_code.h"

static cn_operand *declare(cn_fft_planner *planner, size_t index, const char *name, cn_access access,
                           const cn_side *side, const size_t *lengths) {
    const clnum_type real = planner->problem.precision;
    cn_operand *operand =
        cn_schedule_typed_operand(planner->own, index, name, access,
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

static clnum_status check_place(const cn_schedule *schedule, const cn_operand *operand, cn_place place) {
    const cn_extent *extent = &operand->extent;
    ptrdiff_t lowest = 0, highest = (ptrdiff_t)(cn_scratch_mark(schedule) / extent->element_bytes) - 1;
    if (place.operand != CN_IN_SCRATCH) {
        if (place.operand >= schedule->operand_count ||
            operand->access & ~schedule->operands[place.operand].access)
            return CN_BAD_ARGUMENT("%s: its place is in no operand that allows the transform's access",
                                   operand->name);
        const cn_extent *whole = &schedule->operands[place.operand].extent;
        /* A run's offset counts the operand's elements. */
        if (whole->element_bytes != extent->element_bytes)
            return CN_BAD_ARGUMENT("%s: its elements have %zu bytes, but those of its place have %zu",
                                   operand->name, extent->element_bytes, whole->element_bytes);
        lowest = whole->lowest;
        highest = whole->highest;
    }
    if (place.shift + extent->lowest < lowest || place.shift + extent->highest > highest)
        return CN_BAD_ARGUMENT("%s: it reaches beyond its place", operand->name);
    return CLNUM_OK;
}

static clnum_status check_places(const cn_fft_planner *planner) {
    const cn_operand *operands = planner->own->operands;
    for (size_t i = 0; i < planner->own->operand_count; i++) {
        if (!cn_operand_is_touched(&operands[i]) || operands[i].opaque)
            continue;
        CN_TRY(check_place(planner->schedule, &operands[i], planner->places[i]));
        const size_t input = operands[i].alias;
        if (i == input || !(operands[i].access & CN_WRITE) || planner->problem.desc->in_place ||
            planner->places[i].operand != planner->places[input].operand)
            continue;
        const cn_extent *read = &operands[input].extent, *written = &operands[i].extent;
        if (cn_operand_is_touched(&operands[input]) &&
            cn_extents_overlap(read, written,
                               planner->places[i].shift * (ptrdiff_t)written->element_bytes -
                                   planner->places[input].shift * (ptrdiff_t)read->element_bytes))
            return CN_BAD_ARGUMENT("%s: it overlaps the input, but the transform is not in place",
                                   operands[i].name);
    }
    return CLNUM_OK;
}

clnum_status cn_fft_declare_operands(cn_fft_planner *planner) {
    const cn_fft_problem *problem = &planner->problem;
    declare_data(planner);
    if (problem->filtering)
        declare(planner, CN_FILTER, "filter", CN_READ, &problem->filter, problem->filter_lengths);
    CN_TRY(declare_hook_data(problem->desc, planner->own));
    CN_TRY(cn_schedule_check_operands(planner->own, planner->target));
    return planner->own == planner->schedule ? CLNUM_OK : check_places(planner);
}
