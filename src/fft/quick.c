/* The one kernel of quick plans: the same templates, with every setting read from a table. */
#include "fft/planner.h"

#include <string.h>

enum {

    PASS_WORDS = (2 * sizeof(cn_line_format) + sizeof(cn_pass_settings)) / sizeof(ptrdiff_t) + 2,
    STEP_WORDS = sizeof(cn_step_settings) / sizeof(ptrdiff_t) + 3,
    MOST_WORDS = PASS_WORDS + 1 + CN_MAX_LOOPS * DIGIT_WORDS +
                 CN_MAX_FFT_STEPS * (STEP_WORDS + 3 + (2 * CN_MAX_TILE_DIGITS + 1) * DIGIT_WORDS)
};

/* The settings of the pass, then those of each step, then the lists of digits that they point to. */
typedef struct table {
    size_t settings, end;
    cl_long words[MOST_WORDS];
} table;

static void put_settings(table *out, const cn_setting *names, const void *settings) {
    for (; names->name; names++)
        out->words[out->settings++] = cn_setting_value(names, settings);
}

static void put_digits(table *out, const cn_digits *digits) {
    out->words[out->settings++] = (cl_long)out->end;
    out->words[out->end++] = (cl_long)digits->count;
    for (const cn_digit *digit = digits->of; digit < digits->of + digits->count; digit++) {
        out->words[out->end++] = (cl_long)digit->length;
        for (size_t form = 0; form < FORM_COUNT; form++)
            out->words[out->end++] = digit->weights[form];
    }
}

static ptrdiff_t store_pass(cn_fft_tables *tables, const cn_pass *pass) {
    table out;
    out.settings = 0;
    out.end = PASS_WORDS + pass->step_count * STEP_WORDS;
    put_settings(&out, cn_format_names, &pass->in);
    put_settings(&out, cn_format_names, &pass->out);
    put_settings(&out, cn_pass_names, &pass->settings);
    out.words[out.settings++] = (cl_long)pass->step_count;
    put_digits(&out, &pass->loops);
    for (const cn_fft_step *step = pass->steps; step < pass->steps + pass->step_count; step++) {
        const cn_digits lists[] = {cn_step_items(pass, step),
                                   cn_step_flat_digits(pass, step),
                                   {1, {cn_step_digit(pass, step, step->across)}}};
        put_settings(&out, cn_step_names, &step->settings);
        for (size_t i = 0; i < CN_COUNT(lists); i++)
            put_digits(&out, &lists[i]);
    }
    return cn_table_words(tables, out.words, out.end);
}

static bool is_among(const char *name, const char *const *names) {
    while (*names && strcmp(name, *names) != 0)
        names++;
    return *names;
}

/* Settings that no quick plan has are constants, which spares registers. */
static void define_word(cn_text *text, const char *prefix, const char *name, const char *words,
                        size_t *index) {
    static const char *const unused[] = {"FOLD",       "STREAMING", "PRIME",   "RADER_ORDER", "SWIZZLE",
                                         "SPARE_SLOT", "INPUTS",    "OUTPUTS", "PERMUTED",    nullptr};
    if (is_among(name, unused))
        cn_text_printf(text, "#define %s%s 0L\n", prefix, name);
    else
        cn_text_printf(text, "#define %s%s job->%s[%zu]\n", prefix, name, words, *index);
    ++*index;
}

/* Butterfly steps touch no array and only use these settings, which keeps the kernel small. */
static const char *const used_by_butterflies[] = {"ITEMS", "TWIDDLE",  "TWIDDLES",
                                                  "SPAN",  "CONVOLVE", nullptr};

static void add_step(cn_source *source, size_t radix) {
    cn_text *text = &source->text;
    const size_t mark = text->length;
    cn_text_printf(text, "#define STEP step_%zu\n#define BUTTERFLY dft%zu\n#define RADIX %zu\n", radix, radix,
                   radix);
    size_t index = 1;
    for (const cn_setting *setting = cn_step_names + 1; setting->name; setting++)
        if (radix <= 1 || is_among(setting->name, used_by_butterflies)) {
            define_word(text, "", setting->name, "step", &index);
        } else {
            cn_define(source, setting->name, 0);
            index++;
        }
    define_word(text, "", "ITEM_DIGITS", "step", &index);
    define_word(text, "", "FLAT_DIGITS", "step", &index);
    define_word(text, "", "ACROSS_DIGITS", "step", &index);
    cn_include(source, radix ? "fft/step.cl" : "fft/pair_step.cl");
    cn_undefine_since(source, mark);
}

cn_source cn_fft_quick_source(cn_fft_planner *planner, const cn_chain *chain, ptrdiff_t *settings) {
    *settings = store_pass(&planner->tables, chain->passes);
    cn_source source = cn_fft_source_begin(planner, chain);
    cn_text *text = &source.text;
    size_t index = 0;
    static const char *const prefixes[] = {"IN_", "OUT_", ""};
    for (size_t i = 0; i < CN_COUNT(prefixes); i++)
        for (const cn_setting *setting = i < 2 ? cn_format_names : cn_pass_names; setting->name; setting++)
            define_word(text, prefixes[i], setting->name, "pass", &index);
    define_word(text, "", "STEP_COUNT", "pass", &index);
    define_word(text, "", "LOOP_DIGITS", "pass", &index);
    cn_text_printf(text, "#define PASS 0\n#define FIRST_STEP %d\n#define STEP_WORDS %d\n", PASS_WORDS,
                   STEP_WORDS);
    cn_define(&source, "MAX_TILE_DIGITS", CN_MAX_TILE_DIGITS);
    cn_include(&source, "fft/quick.cl");
    cn_include(&source, "fft/read.cl");
    cn_include(&source, "fft/write.cl");

    size_t radices[2 + CN_COUNT(cn_quick_radices)] = {0, 1};
    memcpy(radices + 2, cn_quick_radices, sizeof cn_quick_radices);
    uint64_t defined = 1;
    for (size_t i = 0; i < CN_COUNT(radices); i++) {
        cn_fft_add_butterfly(text, planner->problem.precision, radices[i], &defined);
        add_step(&source, radices[i]);
    }
    cn_text_add(text, "INLINE void run_step(const fft_job *job) {\n    switch (job->step[0]) {\n");
    for (size_t i = 0; i < CN_COUNT(radices); i++)
        cn_text_printf(text, "    case %zu: step_%zu(job, WORKS, 0); break;\n", radices[i], radices[i]);
    cn_text_add(text, "    }\n}\n");
    cn_include(&source, "fft/quick_pass.cl");
    cn_include(&source, "fft/kernel.cl");
    return source;
}
