/* Checks operators and writes their OpenCL C. */
#include "runtime/defaults.h"
#include "runtime/types.h"
#include "runtime/user_code.h"
#include "scan/scan.h"

enum { MOST_BYTES = 128 };

static const char *const operator_names[] = {"SUM", "PRODUCT", "MIN",    "MAX",   "AND",
                                             "OR",  "XOR",     "ARGMIN", "ARGMAX"};

const char *const cn_operator_names[] = {"sum", "prod", "min",    "max",    "and",
                                         "or",  "xor",  "argmin", "argmax", "custom"};

static bool is_arg(clnum_operator op) {
    return op == CLNUM_ARGMIN || op == CLNUM_ARGMAX;
}

static void add_identity(cn_text *text, clnum_operator op, const cn_type *type) {
    const bool least = op == CLNUM_MIN || op == CLNUM_ARGMIN, most = op == CLNUM_MAX || op == CLNUM_ARGMAX;
    const unsigned long top = UINT64_MAX >> (64 - 8 * cn_min(type->bytes, 8) + type->is_signed);
    cn_text_add(text, "#define IDENTITY (element)");
    if (type->floating && (least || most))
        cn_text_add(text, least ? "INFINITY\n" : "-INFINITY\n");
    else if (type->floating && op == CLNUM_SUM)
        cn_text_add(text, "-0.0f\n"); /* adding +0 would change -0 */
    else if (op == CLNUM_PRODUCT)
        cn_text_add(text, type->complex_valued ? "(1, 0)\n" : "1\n");
    else
        cn_text_printf(text, "%luUL\n",
                       op == CLNUM_AND           ? UINT64_MAX
                       : least                   ? top
                       : most && type->is_signed ? ~top
                                                 : 0);
}

/* Converting may round to a float, which keeps order, or wrap where the operator does. An index needs all
 * that differs to stay different. */
static clnum_status check_conversion(clnum_operator op, const cn_type *input, const cn_type *type) {
    if (type->complex_valued != input->complex_valued ||
        (!type->floating && (input->floating || type->bytes < input->bytes)))
        return CN_BAD_ARGUMENT("accumulator: %s cannot hold %s without a map", type->name, input->name);
    const bool exact = type->digits >= input->digits && type->is_signed >= input->is_signed;
    if (!exact && (is_arg(op) || (!type->floating && (op == CLNUM_MIN || op == CLNUM_MAX))))
        return CN_BAD_ARGUMENT("accumulator: %s cannot hold every %s, as CLNUM_%s needs", type->name,
                               input->name, operator_names[op]);
    return CLNUM_OK;
}

static clnum_status add_built_in(const clnum_scan_desc *desc, const cn_type *input, cn_text *text,
                                 cn_operator *operation) {
    const cn_type *type = &cn_types[operation->type];
    const clnum_operator op = desc->op;
    if (desc->source || desc->accumulator_bytes)
        return CN_BAD_ARGUMENT("source and accumulator_bytes need op = CLNUM_CUSTOM");
    if ((type->complex_valued && op > CLNUM_PRODUCT) ||
        (type->floating && op >= CLNUM_AND && op <= CLNUM_XOR))
        return CN_BAD_ARGUMENT("op: CLNUM_%s does not apply to %s", operator_names[op], type->name);
    if (!desc->map)
        CN_TRY(check_conversion(op, input, type));
    if (is_arg(op) && desc->initial)
        return CN_BAD_ARGUMENT("initial: CLNUM_%s takes none", operator_names[op]);
    const bool wraps = !type->floating && op <= CLNUM_PRODUCT;
    cn_text_printf(
        text, "typedef element accumulator;\n#define OPERATOR_%s 1\n#define OPERAND %s\n#define LANE %s%s\n",
        operator_names[op], wraps ? "ulong" : "element", wraps && type->is_signed ? "u" : "", type->opencl);
    add_identity(text, op, type);
    cn_text_printf(text, "#define IS_PLAIN %d\n", type == input && !desc->map);
    cn_text_printf(text, "#define IS_FLOATING %d\n", type->floating);
    /* Far-apart factors can overflow or vanish together, though no run of neighbours does. */
    operation->ordered |= op == CLNUM_PRODUCT && type->floating;
    operation->partial_bytes = is_arg(op) ? 2 * sizeof(cl_ulong) : type->bytes;
    operation->result_bytes = is_arg(op) ? sizeof(cl_ulong) : type->bytes;
    operation->vectorisable = type == input && type->bytes >= 4 && !type->complex_valued && !is_arg(op) &&
                              !desc->map && !desc->initial;
    return CLNUM_OK;
}

/* A wrong size would let kernels run past their buffers, so it stops the build, with this name in the log. */
static void add_size_check(cn_text *text, const char *type, size_t bytes) {
    cn_text_printf(text, "typedef char %s_bytes_is_not_the_size_of_%s[sizeof(%s) == %zu ? 1 : -1];\n", type,
                   type, type, bytes);
}

/* OpenCL C would silently truncate another type, or spread a scalar over a vector. */
static void add_return_check(cn_text *text, const char *function, const char *arguments) {
    cn_text_printf(text,
                   "#ifdef __has_builtin\n"
                   "typedef char %s_must_return_accumulator"
                   "[__builtin_types_compatible_p(__typeof__(%s(%s)), accumulator) ? 1 : -1];\n"
                   "#endif\n",
                   function, function, arguments);
}

static clnum_status check_bytes(const char *name, size_t field) {
    const size_t bytes = cn_count_or(field, 0);
    return bytes >= 1 && bytes <= MOST_BYTES
               ? CLNUM_OK
               : CN_BAD_ARGUMENT("%s: %zu is not from 1 to %d", name, bytes, MOST_BYTES);
}

/* The source defines the types, and the descriptor must not say otherwise. */
static clnum_status check_custom(const clnum_scan_desc *desc) {
    if (!desc->source)
        return CN_BAD_ARGUMENT("source: CLNUM_CUSTOM needs one");
    CN_TRY(check_bytes("accumulator_bytes", desc->accumulator_bytes));
    const cn_type *type = &cn_types[desc->accumulator];
    if (desc->accumulator && type->bytes != desc->accumulator_bytes)
        return CN_BAD_ARGUMENT("accumulator: %s has %zu bytes, but accumulator_bytes is %zu", type->name,
                               type->bytes, desc->accumulator_bytes);
    return CLNUM_OK;
}

/* scan/custom.cl puts a flag behind the accumulator. */
static void add_flagged(cn_text *text, cn_operator *operation) {
    const size_t bytes = operation->result_bytes, alignment = cn_min(16, bytes & -bytes);
    operation->partial_bytes = bytes + alignment;
    cn_text_printf(text, "#define PARTIAL_ALIGNMENT %zu\n#define FLAG %s\n#include \"scan/custom.cl\"\n",
                   alignment, cn_unsigned_type(cn_min(8, alignment)));
}

clnum_status cn_read_operator(const cn_target *target, const clnum_scan_desc *desc, cn_text *text,
                              cn_operator *operation) {
    const bool custom = desc->op == CLNUM_CUSTOM;
    const clnum_type type = cn_type_or(desc->type, CLNUM_F32);
    CN_TRY(cn_target_check_type(target, type));
    *operation = (cn_operator){cn_type_or(desc->accumulator, cn_compute_type(type)), .initial = desc->initial,
                               .ordered = custom || desc->reproducible, .has_user_code = custom || desc->map};
    CN_TRY(cn_target_check_type(target, operation->type));
    if (cn_types[operation->type].widened)
        return CN_BAD_ARGUMENT("accumulator: %s is only for storage", cn_types[operation->type].name);
    if (desc->item_bytes)
        CN_TRY(check_bytes("item_bytes", desc->item_bytes));
    if ((unsigned)desc->op > CLNUM_CUSTOM)
        return CN_BAD_ARGUMENT("op: %d is not a clnum_operator", (int)desc->op);
    if (desc->item_bytes && !desc->map)
        return CN_BAD_ARGUMENT("item_bytes: only a map can define an item");
    if (custom) {
        CN_TRY(check_custom(desc));
        operation->result_bytes = desc->accumulator_bytes;
        cn_add_user_code(text, desc->source, "accumulator identity combine");
        add_return_check(text, "identity", "");
        add_return_check(text, "combine", "identity(), identity()");
        add_size_check(text, "accumulator", desc->accumulator_bytes);
    } else {
        CN_TRY(add_built_in(desc, &cn_types[type], text, operation));
    }
    const bool unchanged = custom && !desc->map;
    operation->item_bytes = desc->item_bytes ? desc->item_bytes
                            : unchanged      ? desc->accumulator_bytes
                                             : cn_types[type].bytes;
    if (!desc->item_bytes)
        cn_text_printf(text, "typedef %s item;\n", unchanged ? "accumulator" : cn_types[type].opencl);
    if (desc->map) {
        cn_add_user_code(text, desc->map, "accumulator item map");
        add_return_check(text, "map", "*(item *)0, 0L");
        cn_text_add(text, "#define MAPPED map\n");
    } else if (cn_types[type].widened && !custom) {
        cn_text_printf(
            text, "#include \"common/narrow_types.cl\"\n#define MAPPED(x, index) (element)clnum_from_%s(x)\n",
            cn_types[type].name);
    } else {
        cn_text_printf(text, "#define MAPPED(x, index) %s(x)\n",
                       custom ? "" : "JOIN(convert_, CLNUM_ELEMENT)");
    }
    add_size_check(text, "item", operation->item_bytes);
    if (custom) {
        add_flagged(text, operation);
    } else if (desc->op == CLNUM_PRODUCT && cn_types[operation->type].complex_valued) {
        cn_text_add(text, "#define identity() IDENTITY\n#define combine complex_product\n");
        add_flagged(text, operation);
    } else {
        cn_text_add(text, "#include \"scan/operator.cl\"\n");
    }
    operation->text = text->data;
    return cn_text_status(text);
}

clnum_status cn_read_selection(const cn_target *target, const clnum_select_desc *desc, cn_text *text,
                               cn_operator *operation) {
    CN_TRY(cn_target_check_type(target, desc->type));
    if (desc->item_bytes)
        CN_TRY(check_bytes("item_bytes", desc->item_bytes));
    const size_t bytes = desc->item_bytes ? desc->item_bytes : cn_types[desc->type].bytes;
    if (!desc->item_bytes)
        cn_text_add(text, "typedef element item;\n");
    else if (!desc->predicate)
        cn_text_printf(text, "typedef struct { %s of[%zu]; } item;\n", bytes % 4 ? "uchar" : "uint",
                       bytes % 4 ? bytes : bytes / 4);
    if (desc->predicate)
        cn_add_user_code(text, desc->predicate, "item keep");
    add_size_check(text, "item", bytes);
    *operation =
        (cn_operator){desc->type, text->data, bytes, .result_bytes = bytes, .has_user_code = desc->predicate};
    return cn_text_status(text);
}

cn_source cn_operator_source(const cn_target *target, const cn_operator *operation, const char *kernel,
                             size_t threads) {
    cn_source source = cn_source_begin(target, operation->type, kernel);
    cn_source_for_groups(&source, threads, 0);
    if (target->vector_cores && cn_types[operation->type].floating)
        cn_define_vectors(&source, target, operation->type);
    cn_text_add(&source.text, operation->text);
    cn_define(&source, "HAS_INITIAL", operation->initial != NULL);
    cn_define(&source, "ORDERED", operation->ordered);
    cn_include(&source, "scan/result.cl");
    return source;
}
