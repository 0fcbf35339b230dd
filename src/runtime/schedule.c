#include "runtime/schedule.h"

#include "runtime/types.h"

#include <stdlib.h>
#include <string.h>

void cn_schedule_init(cn_schedule *schedule) {
    schedule->signature = CN_INPUT_OUTPUT;
    schedule->type = CLNUM_F32;
    schedule->operand_count = schedule->step_count = schedule->table_count = schedule->scratch_bytes = 0;
    schedule->scratch_held = schedule->scratch_wish = 0;
    schedule->steps = nullptr;
    schedule->tables = nullptr;
    schedule->has_state = schedule->caller_scratch = schedule->can_spare_scratch = false;
    schedule->description = schedule->problem = schedule->parameters = schedule->candidates = (cn_text){};
    schedule->tuning_seconds = 0;
    schedule->tuned_by = schedule->fault_table = 0;
    schedule->fault = nullptr;
}

void cn_schedule_free(cn_schedule *schedule) {
    for (size_t i = 0; i < schedule->step_count; i++)
        cn_text_free(&schedule->steps[i].source.text);
    for (size_t i = 0; i < schedule->table_count; i++)
        free(schedule->tables[i].contents);
    free(schedule->steps);
    free(schedule->tables);
    cn_text *const texts[] = {&schedule->description, &schedule->problem, &schedule->parameters,
                              &schedule->candidates};
    for (size_t i = 0; i < CN_COUNT(texts); i++)
        cn_text_free(texts[i]);
    cn_schedule_init(schedule);
}

cn_operand *cn_schedule_operand(cn_schedule *schedule, size_t index, const char *name, cn_access access,
                                size_t element_bytes) {
    while (schedule->operand_count <= index)
        schedule->operands[schedule->operand_count++].access = CN_UNUSED;
    cn_operand *operand = &schedule->operands[index];
    operand->name = name;
    operand->type = CLNUM_DEFAULT_TYPE;
    operand->access = access;
    operand->aliasing = CN_DISTINCT;
    operand->alias = 0;
    operand->optional = operand->indirect = operand->opaque = false;
    cn_extent_init(&operand->extent, element_bytes);
    return operand;
}

cn_operand *cn_schedule_typed_operand(cn_schedule *schedule, size_t index, const char *name, cn_access access,
                                      clnum_type type) {
    cn_operand *operand = cn_schedule_operand(schedule, index, name, access, cn_types[type].bytes);
    operand->type = type;
    return operand;
}

clnum_status cn_schedule_check_operands(const cn_schedule *schedule, const cn_target *target) {
    for (size_t i = 0; i < schedule->operand_count; i++) {
        const cn_operand *operand = &schedule->operands[i];
        if (!cn_operand_is_touched(operand))
            continue;
        if (operand->extent.overflows)
            return CN_BAD_ARGUMENT("%s: the array's size overflows", operand->name);
        if (cn_extent_bytes(&operand->extent) > target->max_buffer_bytes)
            return CN_FAIL(CLNUM_ERROR_MEMORY,
                           "%s: the array spans %zu bytes, but the device's largest buffer is %zu",
                           operand->name, cn_extent_bytes(&operand->extent), target->max_buffer_bytes);
        if (operand->access & CN_WRITE && cn_extent_overlaps_itself(&operand->extent))
            return CN_BAD_ARGUMENT("%s: its strides make elements overlap each other", operand->name);
    }
    return CLNUM_OK;
}

clnum_status cn_schedule_step(cn_schedule *schedule, cn_source source, size_t groups, size_t threads,
                              cn_step **step) {
    const size_t count = schedule->step_count;
    cn_step *steps = schedule->steps;
    if ((count & (count - 1)) == 0)
        steps = realloc(schedule->steps, cn_max(1, 2 * count) * sizeof *steps);
    if (!steps) {
        cn_text_free(&source.text);
        return CN_OUT_OF_MEMORY();
    }
    schedule->steps = steps;
    cn_step *added = *step = &steps[schedule->step_count++];
    added->source = source;
    added->groups = groups;
    added->threads = threads;
    added->argument_count = added->launches = 0;
    added->constant_bytes = 0;
    added->kernel = nullptr;
    if (groups > INT32_MAX)
        return CN_FAIL(CLNUM_ERROR_UNSUPPORTED, "the problem needs %zu groups in one launch; the limit is %d",
                       groups, INT32_MAX);
    return CLNUM_OK;
}

clnum_status cn_schedule_table(cn_schedule *schedule, void *contents, size_t bytes, size_t *index) {
    cn_table *tables =
        contents ? realloc(schedule->tables, (schedule->table_count + 1) * sizeof *tables) : nullptr;
    if (!tables) {
        free(contents);
        return CN_OUT_OF_MEMORY();
    }
    schedule->tables = tables;
    *index = schedule->table_count++;
    tables[*index] = (cn_table){.contents = contents, .bytes = bytes};
    return CLNUM_OK;
}

clnum_status cn_schedule_state(cn_schedule *schedule, size_t bytes, size_t *index) {
    schedule->has_state = true;
    return cn_schedule_table(schedule, calloc(1, bytes), bytes, index);
}

clnum_status cn_schedule_fault_flag(cn_schedule *schedule, const char *meaning) {
    schedule->fault = meaning;
    return cn_schedule_table(schedule, calloc(1, sizeof(cl_uint)), sizeof(cl_uint), &schedule->fault_table);
}

cn_place cn_schedule_scratch(cn_schedule *schedule, size_t count, size_t element_bytes) {
    if (count == 0)
        return (cn_place){CN_IN_SCRATCH, 0};
    const size_t offset = cn_round_up(schedule->scratch_held, 256 * element_bytes);
    schedule->scratch_held = offset + count * element_bytes;
    schedule->scratch_bytes = cn_max(schedule->scratch_bytes, schedule->scratch_held);
    return (cn_place){CN_IN_SCRATCH, (ptrdiff_t)(offset / element_bytes)};
}

clnum_status cn_schedule_summarise(cn_schedule *schedule, const cn_target *target) {
    cn_sub_group_calls calls = CN_NO_SUB_GROUPS;
    for (size_t i = 0; i < schedule->step_count && !calls; i++)
        calls = schedule->steps[i].source.sub_groups.calls;
    if (calls)
        cn_text_printf(&schedule->description, "sub-groups: %s\n",
                       calls == CN_SUB_GROUP_SCANS ? "barriers and integer scans"
                                                   : "shuffles and integer scans");
    cn_text_printf(&schedule->description, "kernels: %s\nlaunches: %zu\nscratch: %zu bytes\n",
                   cn_target_family(target), schedule->step_count, schedule->scratch_bytes);
    return cn_text_status(&schedule->description);
}

bool cn_step_is_first_of_its_program(const cn_schedule *schedule, size_t step) {
    const cn_source *own = &schedule->steps[step].source;
    for (size_t i = 0; i < step; i++) {
        const cn_source *other = &schedule->steps[i].source;
        if (own->max_registers == other->max_registers && strcmp(own->kernel, other->kernel) == 0 &&
            strcmp(cn_text_string(&own->text), cn_text_string(&other->text)) == 0)
            return false;
    }
    return true;
}

void cn_schedule_source(const cn_schedule *schedule, cn_text *text) {
    for (size_t i = 0; i < schedule->step_count; i++) {
        const cn_step *step = &schedule->steps[i];
        if (!cn_step_is_first_of_its_program(schedule, i))
            continue;
        cn_text_printf(text, "// ==== launch %zu: %s, %zu groups of %zu, register limit %zu ====\n", i + 1,
                       step->source.kernel, step->groups, step->threads, step->source.max_registers);
        cn_source_expand(cn_text_string(&step->source.text), text);
    }
}

static cn_argument *add_argument(cn_step *step, cn_argument_kind kind, size_t bytes, size_t index) {
    cn_argument *argument = &step->arguments[step->argument_count++];
    *argument = (cn_argument){kind, (unsigned short)bytes, (unsigned short)index, 0};
    return argument;
}

void cn_pass_constant(cn_step *step, const void *value, size_t bytes) {
    add_argument(step, CN_CONSTANT, bytes, step->constant_bytes);
    memcpy(step->constants + step->constant_bytes, value, bytes);
    step->constant_bytes += cn_round_up(bytes, sizeof(cl_long));
}

void cn_pass_number(cn_step *step, clnum_scalar value, clnum_type type) {
    const cn_rounded rounded = cn_round_scalar(value, type);
    cn_pass_constant(step, &rounded, cn_types[type].bytes);
}

void cn_pass_long(cn_step *step, ptrdiff_t value) {
    cn_pass_constant(step, &(cl_long){value}, sizeof(cl_long));
}

void cn_pass_size(cn_step *step, size_t value) {
    cn_pass_long(step, (ptrdiff_t)value);
}

void cn_pass_operand(cn_step *step, size_t operand, ptrdiff_t shift) {
    add_argument(step, CN_OPERAND_BUFFER, sizeof(cl_mem), operand);
    add_argument(step, CN_OPERAND_OFFSET, sizeof(cl_long), operand)->shift = shift;
}

void cn_pass_room(cn_step *step, size_t operand) {
    add_argument(step, CN_OPERAND_ROOM, sizeof(cl_long), operand);
}

void cn_pass_place(cn_step *step, cn_place place) {
    if (place.operand != CN_IN_SCRATCH) {
        cn_pass_operand(step, place.operand, place.shift);
        return;
    }
    add_argument(step, CN_SCRATCH, sizeof(cl_mem), 0);
    cn_pass_long(step, place.shift);
}

void cn_pass_scalar(cn_step *step, size_t scalar, clnum_type type) {
    add_argument(step, CN_SCALAR, cn_types[type].bytes, scalar);
}

void cn_pass_table(cn_step *step, size_t table) {
    add_argument(step, CN_TABLE, sizeof(cl_mem), table);
}

void cn_pass_null(cn_step *step) {
    cn_pass_constant(step, &(cl_mem){nullptr}, sizeof(cl_mem));
}

void cn_pass_launch_number(cn_step *step) {
    add_argument(step, CN_LAUNCH_NUMBER, sizeof(cl_uint), 0);
}
