#include "runtime/source.h"

#include "runtime/types.h"
#include "runtime/user_code.h"

#include <math.h>
#include <string.h>

static void define(cn_source *source, const char *name, const char *value, size_t value_length) {
    static const char directive[] = "#define ";
    const size_t length = strlen(name);
    char *to = cn_text_extend(&source->text, strlen(directive) + length + value_length + 2);
    if (!to)
        return;
    to = mempcpy(mempcpy(to, directive, strlen(directive)), name, length);
    *to++ = ' ';
    while (value_length--)
        *to++ = *value++;
    *to = '\n';
}

void cn_source_name(cn_source *source, const char *name, const char *replacement) {
    define(source, name, replacement, strlen(replacement));
}

/* Without printf, which would cost a one-call routine most of its host time. */
void cn_define(cn_source *source, const char *name, size_t value) {
    char digits[20], *const end = digits + sizeof digits, *first = end;
    do {
        *--first = (char)('0' + value % 10);
    } while (value /= 10);
    define(source, name, first, (size_t)(end - first));
}

void cn_define_vectors(cn_source *source, const cn_target *target, clnum_type type) {
    cn_define(source, "WIDTH", target->vector_bytes / cn_types[cn_types[type].part].bytes);
}

void cn_include(cn_source *source, const char *template_name) {
    cn_text_add(&source->text, "#include \"");
    cn_text_add(&source->text, template_name);
    cn_text_add(&source->text, "\"\n");
}

cn_source cn_source_begin(const cn_target *target, clnum_type type, const char *kernel) {
    cn_source source = {.kernel = kernel};
    cn_define(&source, "CLNUM_FP64", target->fp64);
    cn_define(&source, "CLNUM_PTX", target->inline_ptx);
    cn_define(&source, "CLNUM_CPU", target->vector_cores);
    if (target->emulates_fma)
        cn_define(&source, "CLNUM_EMULATED_FMA", 1);
    if (target->pins_sub_group)
        cn_define(&source, "CLNUM_PINNED_WIDTH", target->sub_group);
    cn_define(&source, "CLNUM_DOUBLE", cn_is_double(type));
    cn_define(&source, "CLNUM_COMPLEX", cn_types[type].complex_valued);
    cn_source_name(&source, "CLNUM_ELEMENT", cn_types[type].opencl);
    cn_include(&source, "common/prelude.cl");
    return source;
}

void cn_source_for_groups(cn_source *source, size_t threads, size_t registers) {
    source->max_registers = registers;
    cn_define(source, "THREADS", threads);
    cn_define(source, "REGISTERS", registers);
    cn_include(source, "common/common.cl");
}

void cn_source_use_sub_groups(cn_source *source, const cn_target *target, bool has_user_code) {
    const cn_sub_groups offered = target->sub_groups;
    if (!offered.calls || target->inline_ptx || target->vector_cores || (has_user_code && offered.c_version))
        return;
    source->sub_groups = offered;
    cn_define(source, "CLNUM_SUB_GROUPS", offered.calls);
    if (offered.c_version)
        cn_define(source, "CLNUM_C_VERSION", offered.c_version);
}

static const char *next_line(const char *line) {
    const char *end = line + strcspn(line, "\n");
    return *end ? end + 1 : end;
}

void cn_undefine_since(cn_source *source, size_t mark) {
    static const char directive[] = "#define ";
    cn_text lines = {};
    for (const char *line = cn_text_string(&source->text) + mark; *line; line = next_line(line))
        if (strncmp(line, directive, strlen(directive)) == 0) {
            const char *name = line + strlen(directive);
            cn_text_printf(&lines, "#undef %.*s\n", (int)strcspn(name, " (\n"), name);
        }
    cn_text_add(&source->text, cn_text_string(&lines));
    source->text.failed |= lines.failed;
    cn_text_free(&lines);
}

void cn_text_add_real(cn_text *text, clnum_type type, long double value) {
    const bool wide = cn_is_double(type);
    const int bits = (int)cn_types[type].digits;
    int exponent;
    const double fraction = frexp(wide ? (double)value : (double)(float)value, &exponent);
    cn_text_printf(text, "%s0x%llxp%d%s", fraction < 0 ? "-" : "",
                   (unsigned long long)ldexp(fabs(fraction), bits), exponent - bits, wide ? "" : "f");
}

/* The template that `line` includes, if any. */
static const char *included_template(const char *line) {
    static const char directive[] = "#include \"";
    if (strncmp(line, directive, strlen(directive)) != 0)
        return nullptr;
    const char *name = line + strlen(directive);
    const size_t length = strcspn(name, "\"\n");
    for (const cn_template *entry = cn_templates; entry->name; entry++)
        if (strlen(entry->name) == length && memcmp(entry->name, name, length) == 0)
            return entry->text;
    return nullptr;
}

static void fill_in_templates(const char *text, cn_text *expanded) {
    for (const char *line = text; *line; line = next_line(line)) {
        const char *included = included_template(line);
        if (included)
            fill_in_templates(included, expanded);
        else
            cn_text_append(expanded, line, (size_t)(next_line(line) - line));
    }
}

void cn_source_expand(const char *text, cn_text *expanded) {
    cn_text program = {};
    fill_in_templates(text, &program);
    cn_separate_user_names(&program);
    cn_text_add(expanded, cn_text_string(&program));
    expanded->failed |= program.failed;
    cn_text_free(&program);
}
