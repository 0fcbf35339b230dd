/* Reads a launch back from its step, and holds what it touches against the schedule's arrays. */
#include "sweep.h"

launch begin_launch(const sweep *trial, size_t index) {
    const cn_schedule *schedule = &trial->schedule;
    EXPECT(trial, index < schedule->step_count);
    const cn_step *step = &schedule->steps[index];
    const launch own = {trial, step, 0};
    EXPECT(trial, step->groups >= 1 && step->groups <= INT32_MAX);
    EXPECT(trial, step->threads >= 1 && step->threads <= trial->target->max_threads);
    EXPECT(trial, (size_t)defined_as(&own, "THREADS") == step->threads);
    EXPECT(trial, step->argument_count <= CN_MAX_ARGUMENTS && step->constant_bytes <= CN_MAX_CONSTANT_BYTES);
    for (const cn_argument *at = step->arguments; at < step->arguments + step->argument_count; at++)
        if (at->kind == CN_TABLE)
            EXPECT(trial, at->index < schedule->table_count && schedule->tables[at->index].bytes);
    return own;
}

bool is_kernel(const launch *own, const char *name) {
    return strcmp(own->step->source.kernel, name) == 0;
}

bool mentions(const launch *own, const char *text) {
    return strstr(cn_text_string(&own->step->source.text), text) != nullptr;
}

long defined_as(const launch *own, const char *name) {
    char directive[64];
    const int length = snprintf(directive, sizeof directive, "#define %s ", name);
    const char *found = strstr(cn_text_string(&own->step->source.text), directive);
    if (found)
        return strtol(found + length, nullptr, 10);
    fail_sweep(own->trial, "%s does not define %s", own->step->source.kernel, name);
    return 0;
}

static const cn_argument *take(launch *own) {
    EXPECT(own->trial, own->taken < own->step->argument_count);
    return &own->step->arguments[own->taken++];
}

void skip_arguments(launch *own, size_t count) {
    while (count--)
        take(own);
}

void take_constant(launch *own, void *value, size_t bytes) {
    const cn_argument *argument = take(own);
    EXPECT(own->trial, argument->kind == CN_CONSTANT && argument->bytes <= bytes);
    memcpy(value, own->step->constants + argument->index, argument->bytes);
}

long take_long(launch *own) {
    long value = 0;
    take_constant(own, &value, sizeof value);
    return value;
}

size_t take_table(launch *own) {
    const cn_argument *argument = take(own);
    return argument->kind == CN_TABLE ? own->trial->schedule.tables[argument->index].bytes : 0;
}

cn_place take_place(launch *own) {
    const cn_argument *buffer = take(own);
    if (buffer->kind == CN_OPERAND_BUFFER)
        return (cn_place){buffer->index, take(own)->shift};
    return (cn_place){buffer->kind == CN_SCRATCH ? CN_IN_SCRATCH : NOWHERE, take_long(own)};
}

reach repeated(reach elements, long count, long stride) {
    *(stride < 0 ? &elements.lowest : &elements.highest) += (count - 1) * stride;
    elements.empty |= count <= 0;
    return elements;
}

static reach room_of(const launch *own, cn_access access, size_t index, size_t bytes) {
    const cn_schedule *schedule = &own->trial->schedule;
    if (index == CN_IN_SCRATCH)
        return line_of((long)(schedule->scratch_bytes / bytes), 1);
    EXPECT(own->trial, index < schedule->operand_count);
    const cn_operand *operand = &schedule->operands[index];
    EXPECT(own->trial, (operand->access & access) == access);
    reach room = {.empty = operand->extent.empty};
    for (size_t i = 0; i < operand->extent.rank; i++)
        room = repeated(room, (long)operand->extent.lengths[i], operand->extent.strides[i]);
    return room;
}

void touch(const launch *own, cn_access access, cn_place place, reach elements, size_t bytes) {
    if (elements.empty)
        return;
    const cn_schedule *schedule = &own->trial->schedule;
    const reach room = room_of(own, access, place.operand, bytes);
    const long lowest = place.shift + elements.lowest, highest = place.shift + elements.highest;
    if (room.empty || lowest < room.lowest || highest > room.highest)
        fail_sweep(own->trial, "launch %td (%s) %s %ld to %ld of %s, which has %ld to %ld",
                   own->step - schedule->steps + 1, own->step->source.kernel,
                   access == CN_READ ? "reads" : "writes", lowest, highest,
                   place.operand == CN_IN_SCRATCH ? "scratch" : schedule->operands[place.operand].name,
                   room.lowest, room.highest);
}
