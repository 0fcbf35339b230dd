/* Kernel source: generated defines and structure, with `#include` lines for the embedded templates.
 * The short, unexpanded text identifies a program in memory. */
#ifndef CN_SOURCE_H
#define CN_SOURCE_H

#include "runtime/target.h"
#include "runtime/text.h"

typedef struct cn_source {
    cn_text text;
    const char *kernel;
    bool needs_sm_90a;    /* it hides instructions of that target behind the mark //@@ */
    size_t max_registers; /* a work-item's, on NVIDIA; 0 leaves it to the compiler */
    cn_sub_groups sub_groups;
} cn_source;

/* The files of kernels/, ended by an entry without a name. */
typedef struct cn_template {
    const char *name, *text;
} cn_template;
extern const cn_template cn_templates[];

/* Starts with the device's and the type's defines and the prelude. */
cn_source cn_source_begin(const cn_target *target, clnum_type type, const char *kernel);

/* Continues as one of the library's own kernels, for groups of `threads` with at most `registers` each. */
void cn_source_for_groups(cn_source *source, size_t threads, size_t registers);

/* Lets arch/sub_group.cl use what the target has. A caller's code is OpenCL C 1.2, which later versions may
 * refuse, so beside it sub-groups are used only if that version has them. */
void cn_source_use_sub_groups(cn_source *source, const cn_target *target, bool has_user_code);

void cn_define(cn_source *source, const char *name, size_t value);
void cn_source_name(cn_source *source, const char *name, const char *replacement);
void cn_include(cn_source *source, const char *template_name);

/* Defines the WIDTH of arch/cpu_vector.cl. */
void cn_define_vectors(cn_source *source, const cn_target *target, clnum_type type);

/* Undefines every macro defined since the text was `mark` long, so that a template can be included again. */
void cn_undefine_since(cn_source *source, size_t mark);

/* Writes `value`, rounded to the precision of `type`, exactly and whatever the locale. */
void cn_text_add_real(cn_text *text, clnum_type type, long double value);

/* Appends `text` with its templates filled in, and the caller's names kept apart from the library's. */
void cn_source_expand(const char *text, cn_text *expanded);

#endif
