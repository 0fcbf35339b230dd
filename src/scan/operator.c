/* The built-in operators, and what scans and reductions ask of a descriptor. */
#include "runtime/types.h"
#include "scan/scan.h"

#define DEFINES(name, identity) "#define OPERATOR_" name " 1\n#define IDENTITY " identity "\n"
#define ORDERED(lowest, highest, zero)                                                                       \
    { DEFINES("SUM", zero), DEFINES("MIN", highest), DEFINES("MAX", lowest) }

static const char *const operator_defines[CN_TYPE_COUNT][CLNUM_MAX + 1] = {
    [CLNUM_F32] = ORDERED("-INFINITY", "INFINITY", "-0.0f"),
    [CLNUM_F64] = ORDERED("-INFINITY", "INFINITY", "-0.0f"),
    [CLNUM_I32] = ORDERED("INT_MIN", "INT_MAX", "0"),
    [CLNUM_U32] = ORDERED("0", "UINT_MAX", "0"),
    [CLNUM_I64] = ORDERED("LONG_MIN", "LONG_MAX", "0"),
    [CLNUM_U64] = ORDERED("0", "ULONG_MAX", "0"),
};

clnum_status cn_scan_read_problem(const cn_target *target, const clnum_scan_desc *desc, size_t outputs,
                                  cn_schedule *schedule, cn_operator *operation) {
    CN_TRY(CN_CHECK_RESERVED(desc));
    CN_TRY(cn_target_check_type(target, desc->type));
    if ((unsigned)desc->op > CLNUM_MAX)
        return CN_BAD_ARGUMENT("op: %d is not a clnum_operator", (int)desc->op);
    if (!operator_defines[desc->type][desc->op])
        return CN_BAD_ARGUMENT(
            "type: scans and reductions take f32, f64 and integers of 32 or 64 bits, not %s",
            cn_types[desc->type].name);
    const size_t bytes = cn_types[desc->type].bytes;
    /* Signed overflow is undefined in OpenCL C. */
    const bool wraps = desc->op == CLNUM_SUM && !cn_types[desc->type].floating;
    *operation = (cn_operator){wraps ? (bytes == 4 ? CLNUM_U32 : CLNUM_U64) : desc->type,
                               operator_defines[desc->type][desc->op], "scan_operator.cl", bytes};
    cn_extent_add(&cn_schedule_operand(schedule, CN_INPUT, "input", CN_READ, bytes)->extent, desc->length, 1);
    cn_extent_add(&cn_schedule_operand(schedule, CN_OUTPUT, "output", CN_WRITE, bytes)->extent, outputs, 1);
    return cn_schedule_check_operands(schedule, target);
}

cn_source cn_operator_source(const cn_target *target, const cn_operator *operation, const char *kernel,
                             size_t threads) {
    cn_source source = cn_source_begin(target, operation->type, kernel);
    cn_source_for_groups(&source, threads, 0);
    cn_text_add(&source.text, operation->defines);
    cn_include(&source, operation->template_name);
    return source;
}
