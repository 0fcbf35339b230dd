/* The source of a specialised FFT kernel: the templates, with every setting a constant. */
#include "fft/algorithms.h"
#include "runtime/user_code.h"

/* A step's loop is unrolled, which puts more loads in flight, up to this many points for each work-item. */
static constexpr size_t MOST_UNROLLED_POINTS = 40;

static void add_hook(cn_source *source, const char *code, const char *name, const char *end,
                     const cn_side *side) {
    if (!code)
        return;
    const bool is_real = side->format.storage == STORAGE_REAL;
    const char *type = is_real ? "real" : "real2";
    cn_add_user_code(&source->text, code, name);
    /* OpenCL C would silently spread a returned scalar over both parts. This name is in the build log. */
    cn_text_printf(&source->text,
                   "#define %s_%s_HOOK\n#define CLNUM_RESULT %s((%s)0, 0, 0)\n"
                   "void clnum_check_%s(void) {\n"
                   "    typedef char %s_must_return_%s[vec_step(CLNUM_RESULT) == vec_step(%s) &&\n"
                   "                                   sizeof(CLNUM_RESULT) >= sizeof(%s) ? 1 : -1];\n"
                   "}\n#undef CLNUM_RESULT\n",
                   is_real ? "REAL" : "COMPLEX", end, name, type, name, name, type, type, type);
}

static void add_weights(cn_text *text, const cn_digit *digit) {
    cn_text_add(text, "{{");
    for (size_t form = 0; form < FORM_COUNT; form++)
        cn_text_printf(text, "%td, ", digit->weights[form]);
    cn_text_add(text, "}}\n");
}

cn_source cn_fft_source_begin(const cn_fft_planner *planner, const cn_chain *chain) {
    const cn_fft_problem *problem = &planner->problem;
    cn_source source = cn_source_begin(planner->target, planner->problem.precision, "fft");
    add_hook(&source, problem->desc->load_hook, "load_hook", "LOAD", &problem->input);
    add_hook(&source, problem->desc->store_hook, "store_hook", "STORE", &problem->output);
    cn_source_for_groups(&source, chain->threads, chain->registers);
    cn_define(&source, "TILE_POINTS", chain->tile_points);
    cn_define(&source, "HALVED", chain->passes->halved);
    cn_define(&source, "VECTOR_LANES", cn_vector_lanes(chain->passes));
    cn_define(&source, "PASSES", chain->count);
    cn_define(&source, "QUICK", planner->quick);
    /* Loads through a restricted pointer may cross barriers, and so take more registers. */
    cn_source_name(&source, "TABLES_QUALIFIER",
                   chain->registers && cn_is_bluestein_chain(chain) ? "" : "restrict");
    cn_define(&source, "USES_SCRATCH", cn_fft_uses_scratch(planner));
    cn_define(&source, "USES_FURTHER_ARRAYS", cn_fft_uses_further_arrays(planner));
    cn_include(&source, "fft/common.cl");
    return source;
}

static void define_settings(cn_source *source, const char *prefix, const cn_setting *names,
                            const void *settings) {
    for (; names->name; names++) {
        cn_text_printf(&source->text, "#define %s%s (%td)\n", prefix, names->name,
                       cn_setting_value(names, settings));
    }
}

/* Appends one form of the digits that `index` counts through. Digits that continue each other become one
 * term, and the slowest needs no remainder, which keeps the batch's length out of the source. */
static void add_form(cn_text *text, const cn_digit *digits, size_t count, size_t form, const char *index,
                     bool wide) {
    size_t reach = 0, below = 1;
    for (size_t i = 0; i < count; i++)
        reach += digits[i].length * cn_magnitude(digits[i].weights[form]);
    cn_text_add(text, "(0");
    for (size_t i = 0; i < count;) {
        const ptrdiff_t weight = digits[i].weights[form];
        size_t length = digits[i++].length;
        while (i < count && digits[i].weights[form] == weight * (ptrdiff_t)length)
            length *= digits[i++].length;
        if (weight) {
            cn_text_printf(text, i < count ? " + (int)(%s / %zuu %% %zuu)" : " + (int)(%s / %zuu)", index,
                           below, length);
            cn_text_printf(text, " * %td%s", weight, wide || reach > INT32_MAX ? "L" : "");
        }
        below *= length;
    }
    cn_text_add(text, ")");
}

/* Loops cost a CPU less than the divisions that would take an item's number apart. `item` then counts only
 * the fastest digit, whose length this returns. */
static size_t define_outer_loops(cn_text *text, const cn_digits *items) {
    cn_text_add(text, "#define OUTER_LOOPS");
    for (size_t i = items->count; i-- > 1;)
        cn_text_printf(text, " _Pragma(\"nounroll\") for (long digit_%zu = 0; digit_%zu < %zu; digit_%zu++)",
                       i, i, items->of[i].length, i);
    cn_text_add(text, "\n#define OUTER_ITEMS (0");
    for (size_t i = 1, below = items->of[0].length; i < items->count; below *= items->of[i++].length)
        cn_text_printf(text, " + digit_%zu * %zu", i, below);
    cn_text_add(text, ")\n");
    return items->of[0].length;
}

static void define_place(cn_text *text, const cn_chain *chain, const cn_pass *pass, const cn_fft_step *step,
                         bool nested) {
    const cn_digits items = cn_step_items(pass, step), flat = cn_step_flat_digits(pass, step);
    const cn_digit across = cn_step_digit(pass, step, step->across);
    const size_t shared = chain->shared_loops;
    cn_text_add(text, "#define PLACE {{");
    for (size_t form = 0; form < FORM_COUNT; form++) {
        add_form(text, pass->loops.of, shared, form, "job->unit", true);
        cn_text_add(text, " + ");
        add_form(text, pass->loops.of + shared, pass->loops.count - shared, form, "job->member", true);
        cn_text_add(text, " + ");
        add_form(text, items.of, nested ? 1 : items.count, form, "item", false);
        for (size_t i = 1; nested && i < items.count; i++)
            cn_text_printf(text, " + digit_%zu * %td", i, items.of[i].weights[form]);
        cn_text_add(text, ", ");
    }
    cn_text_add(text, "}}\n#define ACROSS ");
    add_weights(text, &across);
    cn_text_add(text, "#define FLAT_AT(position) ");
    add_form(text, flat.of, flat.count, FORM_TILE, "(position)", false);
    const cn_digits cofactor = cn_rader_cofactor_digits(pass, step);
    cn_text_add(text, "\n#define COFACTOR_AT(position) ");
    add_form(text, cofactor.of, cofactor.count, FORM_TILE, "(position)", false);
    cn_text_add(text, "\n");
}

static void add_fetching(cn_source *source, const cn_chain *chain, const cn_pass *pass) {
    for (size_t output = 0; output < 2; output++) {
        const size_t mark = source->text.length;
        cn_source_name(source, "FETCH", output ? "fetch_output" : "fetch_input");
        cn_define(source, "FOR_OUTPUT", output);
        define_place(&source->text, chain, pass, &pass->steps[output ? pass->step_count - 1 : 0], false);
        cn_include(source, "fft/prefetch.cl");
        cn_undefine_since(source, mark);
    }
}

static const char *unrolling_of(const cn_chain *chain, const cn_pass *pass,
                                const cn_step_settings *settings) {
    if (pass->halved ||
        (chain->threads > 1 && cn_points_of_thread(settings, chain->threads) <= MOST_UNROLLED_POINTS))
        return "UNROLL";
    return !pass->vector.length   ? ""
           : settings->radix == 1 ? "_Pragma(\"unroll 4\")"
                                  : "_Pragma(\"nounroll\")";
}

static void add_step(cn_source *source, const cn_chain *chain, const cn_pass *pass, const cn_fft_step *step) {
    cn_step_settings settings = step->settings;
    const cn_digits items = cn_step_items(pass, step);
    const bool nested = pass->vector.length && settings.radix && !step->run && items.count;
    cn_text_printf(&source->text, "#define BUTTERFLY dft%td\n", settings.radix);
    cn_source_name(source, "UNROLL_ROUNDS", unrolling_of(chain, pass, &settings));
    if (nested)
        settings.items = (ptrdiff_t)define_outer_loops(&source->text, &items);
    else
        cn_text_add(&source->text, "#define OUTER_LOOPS\n#define OUTER_ITEMS 0\n");
    define_settings(source, "", cn_step_names, &settings);
    define_place(&source->text, chain, pass, step, nested);
    /* A step that only fills the tile can do an item twice. */
    cn_define(source, "REPEATS",
              chain->threads > 1 && (size_t)settings.items > chain->threads && settings.from_array &&
                  !settings.to_array);
    cn_define(source, "RUN", step->run);
    cn_include(source, step->run        ? "fft/transposing_move.cl"
                       : settings.radix ? "fft/step.cl"
                                        : "fft/pair_step.cl");
}

static void add_pass(cn_source *source, const cn_chain *chain, size_t number) {
    const cn_pass *pass = &chain->passes[number];
    cn_text *text = &source->text;
    const size_t pass_mark = text->length;
    cn_define(source, "PASS", number);
    cn_text_add(text, "#define LANE_WEIGHTS ");
    add_weights(text, &pass->vector);
    define_settings(source, "IN_", cn_format_names, &pass->in);
    define_settings(source, "OUT_", cn_format_names, &pass->out);
    define_settings(source, "", cn_pass_names, &pass->settings);
    cn_include(source, "fft/read.cl");
    cn_include(source, "fft/write.cl");
    /* The steps between two moves share the fetching. */
    const bool moves =
        pass->steps[0].settings.radix == 1 && pass->steps[pass->step_count - 1].settings.radix == 1;
    const size_t to_fetch = chain->prefetching && number == 0 && moves && pass->step_count > 2
                                ? (size_t)pass->steps[0].settings.items
                                : 0;
    if (to_fetch)
        add_fetching(source, chain, pass);
    for (size_t i = 0, fetched = 0; i < pass->step_count; i++) {
        const size_t step_mark = text->length, items = (size_t)pass->steps[i].settings.items;
        const size_t each =
            pass->steps[i].settings.radix > 1 && fetched < to_fetch
                ? cn_divide_up(to_fetch - fetched, items * cn_max(1, pass->step_count - 1 - i))
                : 0;
        cn_text_printf(text, "#define STEP clnum_step_%zu_%zu\n", number, i);
        cn_define(source, "FETCHES", each);
        cn_define(source, "FETCHED", fetched);
        fetched += each * items;
        add_step(source, chain, pass, &pass->steps[i]);
        cn_undefine_since(source, step_mark);
    }
    cn_undefine_since(source, pass_mark);
}

static void add_step_calls(cn_text *text, const cn_chain *chain, size_t number) {
    const cn_pass *pass = &chain->passes[number];
    for (size_t i = 0; i < pass->step_count; i++) {
        cn_text_printf(text, "        real kept_%zu[%zu];\n", i,
                       pass->halved ? cn_points_of_thread(&pass->steps[i].settings, chain->threads) : 1);
        if (i > 0)
            cn_text_add(text, "        end_step();\n");
        if (i > 0 && pass->halved)
            cn_text_printf(text,
                           "        clnum_step_%zu_%zu(job, TAKES, kept_%zu);\n        sync_local();\n"
                           "        clnum_step_%zu_%zu(job, GIVES, kept_%zu);\n        sync_local();\n",
                           number, i, i, number, i - 1, i - 1);
        cn_text_printf(text, "        clnum_step_%zu_%zu(job, WORKS, kept_%zu);\n", number, i, i);
    }
}

cn_source cn_fft_source(const cn_fft_planner *planner, const cn_chain *chain) {
    cn_source source = cn_fft_source_begin(planner, chain);
    cn_text *text = &source.text;
    uint64_t defined = 1; /* a pair step has no butterfly */
    for (const cn_pass *pass = chain->passes; pass < chain->passes + chain->count; pass++)
        for (size_t i = 0; i < pass->step_count; i++)
            cn_fft_add_butterfly(text, planner->problem.precision, (size_t)pass->steps[i].settings.radix,
                                 &defined);
    for (size_t number = 0; number < chain->count; number++)
        add_pass(&source, chain, number);
    cn_text_add(text, "INLINE void run_pass(const fft_job *job, int pass) {\n");
    for (size_t number = 0; number < chain->count; number++) {
        cn_text_printf(text, "    if (pass == %zu) {\n", number);
        add_step_calls(text, chain, number);
        cn_text_add(text, "    }\n");
    }
    cn_text_add(text, "}\n");
    if (chain->count > 1) {
        cn_text_printf(text, "#define LAG %zu\n#define MOST_MEMBERS %zu\n#define MEMBERS {", chain->lag,
                       chain->most_members);
        for (size_t number = 0; number < chain->count; number++)
            cn_text_printf(text, "%zu, ", chain->members[number]);
        cn_text_add(text, "}\n");
    }
    cn_include(&source, "fft/kernel.cl");
    return source;
}
