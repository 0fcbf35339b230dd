/* The lines that describe an FFT plan. */
#include "fft/planner.h"

static void describe_pass(const cn_pass *pass, size_t number, cn_text *text) {
    static const char *const arrays[ARRAY_COUNT] = {"input", "output", "scratch", "scratch"};
    static const char *const filters[] = {"", ", convolution", ", correlation", ", Bluestein", ", Rader"};
    cn_text_printf(text, "pass %zu: %s to %s, lines of", number, arrays[pass->in.array],
                   arrays[pass->out.array]);
    cn_text_printf(text, " %zu", pass->line.length);
    for (size_t i = 1; i < cn_pass_planes(pass); i++)
        cn_text_printf(text, "x%zu", pass->axes[i].length);
    size_t lanes = cn_vector_lanes(pass);
    for (size_t i = 0; i < pass->lane_count; i++)
        lanes *= pass->lanes[i].length;
    cn_text_printf(text, ", %zu in a tile%s%s%s%s%s%s\nradices:", lanes,
                   pass->vector.length ? ", as vectors" : "",
                   filters[pass->work.convolve ? pass->settings.filter : 0],
                   pass->work.c2r_pre || pass->work.r2c_post ? ", real"
                   : pass->in.fold || pass->out.fold         ? ", folded"
                                                             : "",
                   pass->outer_twiddle ? ", twiddled" : "", pass->halved ? ", halved" : "",
                   pass->settings.swizzle ? ", swizzled" : "");
    size_t moves = 0;
    for (const cn_fft_step *step = pass->steps; step < pass->steps + pass->step_count; step++) {
        moves += step->settings.radix == 1;
        for (int repeat = 0; repeat <= step->settings.convolve && step->settings.radix > 1; repeat++)
            cn_text_printf(text, " %td", step->settings.radix);
    }
    cn_text_printf(text, moves ? "\nsteps that only move data: %zu\n" : "\n", moves);
}

void cn_fft_describe_chain(const cn_fft_planner *planner, const cn_chain *chain) {
    constexpr size_t MOST_DESCRIBED = 24;
    cn_text *text = &planner->schedule->description;
    const size_t first = (size_t)(chain->passes - planner->passes);
    if (first >= MOST_DESCRIBED)
        return;
    cn_text_printf(text, "launch %zu: groups of %zu, %zu bytes of local memory",
                   planner->schedule->step_count, chain->threads,
                   chain->tile_points * cn_vector_lanes(chain->passes) *
                       cn_slot_bytes(planner, chain->passes));
    if (chain->count > 1)
        cn_text_printf(text, ", %zu passes through the cache over %zu units of %zu tiles", chain->count,
                       chain->units, chain->most_members);
    cn_text_add(text, "\n");
    for (size_t i = 0; i < chain->count; i++)
        describe_pass(&chain->passes[i], first + i + 1, text);
    if (first + chain->count >= MOST_DESCRIBED && first + chain->count < planner->pass_count)
        cn_text_printf(text, "and %zu more passes\n", planner->pass_count - first - chain->count);
}
