/* Scans and reductions against a loop. */
#include "support.h"

typedef struct running {
    cn_complex value;
    long double magnitude;
    size_t count, where;
} running;

static bool finds_index(const clnum_scan_desc *desc) {
    return desc->op == CLNUM_ARGMIN || desc->op == CLNUM_ARGMAX;
}

static clnum_type accumulator_of(const clnum_scan_desc *desc) {
    return desc->accumulator ? desc->accumulator : desc->type;
}

static void absorb(const clnum_scan_desc *desc, running *state, cn_complex x, size_t index) {
    const clnum_type type = accumulator_of(desc);
    const clnum_operator op = desc->op;
    uint64_t a = 0, b = 0;
    state->magnitude += hypotl(x.re, x.im);
    if (op == CLNUM_MIN || op == CLNUM_MAX || finds_index(desc) || state->count == 0) {
        const bool beats =
            op == CLNUM_MIN || op == CLNUM_ARGMIN ? x.re < state->value.re : x.re > state->value.re;
        state->where = beats || state->count == 0 ? index : state->where;
        state->value = beats || state->count == 0 ? x : state->value;
    } else if (cn_types[type].floating) {
        state->value = op == CLNUM_PRODUCT ? cn_complex_product(state->value, x)
                                           : (cn_complex){state->value.re + x.re, state->value.im + x.im};
    } else {
        cn_element_store(type, state->value, &a);
        cn_element_store(type, x, &b);
        a = op == CLNUM_SUM       ? a + b
            : op == CLNUM_PRODUCT ? a * b
            : op == CLNUM_AND     ? a & b
            : op == CLNUM_OR      ? a | b
                                  : a ^ b;
        state->value = cn_element_value(type, &a);
    }
    state->count++;
}

/* Each test of an operator whose identity is not zero has an initial value, or no empty range. */
static running start(const clnum_scan_desc *desc) {
    running state = {.where = SIZE_MAX};
    if (desc->initial)
        absorb(desc, &state, cn_element_value(accumulator_of(desc), desc->initial), 0);
    return state;
}

static void expect(const clnum_scan_desc *desc, const guarded *out, ptrdiff_t index, const running *state) {
    const bool exact = desc->op != CLNUM_SUM || !cn_types[out->type].floating;
    const long double allowed =
        exact ? 0 : (16 + log2((double)desc->length + 1)) * cn_unit_roundoff(out->type) * state->magnitude;
    const cn_complex got = guarded_take(out, index),
                     right = finds_index(desc) ? (cn_complex){state->where, 0} : state->value;
    if (!(distance_between(got, right) <= allowed))
        ck_abort_msg("%s, operator %d, %zu lines of %zu, segments %d: output %td is %Lg, not %Lg",
                     cn_types[desc->type].name, desc->op, desc->batch, desc->length, desc->segments, index,
                     got.re, right.re);
}

/* Offsets of segments from empty to very long. */
static size_t *random_offsets(clnum_scan_desc *desc) {
    size_t *offsets = calloc(2 * desc->length + 8, sizeof *offsets), count = 0;
    const size_t usual = one_in(2) ? 4 : 300;
    for (bool repeated = true; offsets[count] < desc->length; count++) {
        repeated = desc->segments == CLNUM_BY_OFFSETS && (!repeated || count == 0) && one_in(4);
        const size_t length = repeated ? 0 : 1 + random_below(one_in(200) ? 30000 : usual);
        offsets[count + 1] = desc->segments ? cn_min(desc->length, offsets[count] + length) : desc->length;
    }
    if (desc->segments == CLNUM_BY_OFFSETS || count == 0)
        offsets[count + 1] = desc->length;
    desc->segment_count = count + (desc->segments == CLNUM_BY_OFFSETS || (!desc->segments && count == 0));
    return offsets;
}

static guarded make_marks(clnum_context *context, const clnum_scan_desc *desc, const size_t *offsets) {
    const clnum_type types[] = {CLNUM_U8, CLNUM_U8, CLNUM_U64, desc->key_type};
    const guarded marks =
        guarded_create(context, types[desc->segments], 0, (ptrdiff_t)(desc->length + desc->segment_count));
    for (size_t s = 0; s <= desc->segment_count && desc->segments == CLNUM_BY_OFFSETS; s++)
        guarded_set(&marks, (ptrdiff_t)s, (cn_complex){offsets[s], 0});
    for (size_t s = 0; s < desc->segment_count && desc->segments != CLNUM_BY_OFFSETS; s++)
        for (size_t i = offsets[s]; i < offsets[s + 1]; i++)
            guarded_set(&marks, (ptrdiff_t)i,
                        (cn_complex){desc->segments == CLNUM_BY_KEYS
                                         ? s % 3
                                         : (size_t)(i == offsets[s] && i > 0) << s % 8,
                                     0});
    guarded_upload(&marks);
    return marks;
}

/* Factors are exact, and their exponents cancel within any run of neighbours but not otherwise. */
static cn_complex input_value(const clnum_scan_desc *desc, size_t i) {
    if (desc->op != CLNUM_PRODUCT)
        return random_value(desc->type);
    if (!cn_types[desc->type].floating)
        return (cn_complex){(2 * random_below(50)) + 1, 0}; /* even factors would soon leave 0 */
    const long double factor =
        ldexpl(one_in(2) ? -1 : 1, (int)(cn_random_bits(1, i + 1) % 64) - (int)(cn_random_bits(1, i) % 64));
    return cn_types[desc->type].complex_valued && one_in(2) ? (cn_complex){0, factor}
                                                            : (cn_complex){factor, 0};
}

static ptrdiff_t index_of(clnum_lines lines, size_t line, size_t i) {
    return (ptrdiff_t)line * lines.line_stride + (ptrdiff_t)i * lines.stride;
}

static void check(clnum_context *context, clnum_scan_desc desc, bool reduction) {
    const size_t lines = cn_max(1, desc.batch), *offsets = random_offsets(&desc);
    const clnum_lines from = desc.input.stride ? desc.input : (clnum_lines){1, (ptrdiff_t)desc.length},
                      to = desc.output.stride ? desc.output : (clnum_lines){1, (ptrdiff_t)desc.length};
    guarded in = guarded_create(context, desc.type, 0, index_of(from, lines, desc.length)),
            marks = make_marks(context, &desc, offsets);
    guarded out = guarded_create(context, finds_index(&desc) ? CLNUM_U64 : accumulator_of(&desc), 0,
                                 index_of(to, lines, desc.length + desc.segment_count + lines));
    guarded count = guarded_create(context, CLNUM_U64, 0, 1),
            keys = guarded_create(context, marks.type, 0, (ptrdiff_t)desc.length);
    for (size_t i = 0; i < lines * desc.length; i++)
        guarded_set(&in, index_of(from, i / desc.length, i % desc.length), input_value(&desc, i));
    guarded *const all[] = {&in, &out, &marks, &count, &keys};
    for (size_t i = 0; i < CN_COUNT(all); i++)
        guarded_upload(all[i]);
    clnum_plan *plan;
    OK((reduction ? clnum_reduce_plan : clnum_scan_plan)(context, &desc, &plan));
    for (int run = 0; run < 2; run++)
        OK(clnum_scan_run(
            plan, &(clnum_scan_arrays){in.array, out.array, marks.array, count.array, keys.array}, NULL));
    OK(clnum_plan_finish(plan));
    clnum_plan_release(plan);
    for (size_t i = 0; i < CN_COUNT(all); i++)
        guarded_download(all[i]);
    for (size_t part = 0; part < lines * desc.segment_count; part++) {
        const size_t line = part / desc.segment_count, segment = part % desc.segment_count;
        running state = start(&desc);
        for (size_t i = offsets[segment]; i < offsets[segment + 1]; i++) {
            const running before = state;
            absorb(&desc, &state, guarded_get(&in, index_of(from, line, i)), i);
            if (!reduction)
                expect(&desc, &out, index_of(to, line, i), desc.exclusive ? &before : &state);
        }
        if (reduction)
            expect(&desc, &out, (ptrdiff_t)part * to.stride, &state);
        if (reduction && desc.segments == CLNUM_BY_KEYS &&
            guarded_take(&keys, (ptrdiff_t)segment).re != segment % 3)
            ck_abort_msg("key %zu is wrong", segment);
    }
    if (reduction && (desc.segments == CLNUM_BY_FLAGS || desc.segments == CLNUM_BY_KEYS))
        ck_assert_uint_eq((size_t)guarded_take(&count, 0).re, desc.segment_count);
    for (size_t i = 0; i < CN_COUNT(all); i++)
        guarded_finish(all[i], "an array of the scan");
    free((void *)offsets);
}

static const int64_t seven = 7;

/* Small tiles give short lengths several levels. */
static clnum_scan_desc with_small_tiles(clnum_context *context, clnum_scan_desc desc) {
    desc.options.parameters = context->target.vector_cores ? NULL : "threads=64 chunks=1";
    return desc;
}

START_TEST(lengths_around_tile_boundaries) {
    static const clnum_scan_desc kinds[] = {{.type = CLNUM_I32}, {.type = CLNUM_F64, .exclusive = true}};
    static const size_t edges[] = {1, 4, 32, 64, 128, 256, 512, 4096, 8192, 16384, 65536, 8192 * 33};
    for (size_t i = 0; i < CN_COUNT(edges) * 6; i++) {
        clnum_scan_desc desc = kinds[i % 2];
        desc.length = edges[i / 6] + i / 2 % 3 - 1;
        check(context_of(_i), with_small_tiles(context_of(_i), desc), false);
        desc.exclusive = false;
        check(context_of(_i), desc, true);
    }
}
END_TEST

START_TEST(operators_and_types) {
    static const clnum_scan_desc kinds[] = {{CLNUM_I8, CLNUM_SUM, .accumulator = CLNUM_I32},
                                            {CLNUM_U16, CLNUM_ARGMIN, .length = 0},
                                            {CLNUM_CF32, CLNUM_PRODUCT, .length = 0},
                                            {CLNUM_F32, CLNUM_PRODUCT, .length = 0},
                                            {CLNUM_I64, CLNUM_MAX, .initial = &seven},
                                            {CLNUM_U8, CLNUM_XOR, .initial = &seven},
                                            {CLNUM_CF32, CLNUM_SUM, .accumulator = CLNUM_CF64},
                                            {CLNUM_I16, CLNUM_PRODUCT, .length = 0},
                                            {CLNUM_U32, CLNUM_AND, .length = 0},
                                            {CLNUM_U64, CLNUM_OR, .length = 0},
                                            {CLNUM_F32, CLNUM_MIN, .length = 0},
                                            {CLNUM_I8, CLNUM_ARGMAX, .length = 0}};
    for (size_t i = 0; i < (_i == NATIVE ? CN_COUNT(kinds) : _i == PORTABLE ? 5 : 1); i++) {
        clnum_scan_desc desc = kinds[i];
        desc.length = _i == NATIVE && i % 2 && desc.op != CLNUM_PRODUCT ? 200 : 70001;
        check(context_of(_i), desc, false);
        check(context_of(_i), desc, true);
    }
}
END_TEST

START_TEST(rows_and_columns) {
    static const size_t shapes[][2] = {{3, 1000}, {700, 9}, {9000, 3}, {0, 5}};
    for (size_t i = 0; i < CN_COUNT(shapes) * 4; i++) {
        const size_t length = shapes[i / 4][0], batch = shapes[i / 4][1];
        const clnum_lines lines =
            i % 2 ? (clnum_lines){(ptrdiff_t)batch + 1, 1} : (clnum_lines){1, (ptrdiff_t)length + 3};
        const bool reduction = i % 4 < 2;
        check(context_of(_i),
              (clnum_scan_desc){CLNUM_I32, CLNUM_SUM, length, !reduction, .initial = &seven, .batch = batch,
                                .input = lines, .output = reduction ? (clnum_lines){2, 0} : lines},
              reduction);
    }
}
END_TEST

START_TEST(segments) {
    static const size_t lengths[] = {0, 1, 250, 40000, 40001};
    for (size_t i = 0; i < CN_COUNT(lengths) * 6; i++) {
        const bool reduction = i % 2;
        const clnum_scan_desc desc = {CLNUM_F32,
                                      CLNUM_SUM,
                                      lengths[i / 6],
                                      i % 6 == 2,
                                      .initial = i % 6 / 2 == 1 ? &(float){2} : NULL,
                                      .segments = (clnum_segments)(1 + i % 6 / 2),
                                      .key_type = CLNUM_I16};
        if (_i == NATIVE || (desc.length > 1000 && (is_long_run() || (i + i % 6 / 2) % 2 == (size_t)_i % 2)))
            check(context_of(_i), with_small_tiles(context_of(_i), desc), reduction);
    }
}
END_TEST

void add_tests(TCase *tests) {
    ADD_FOR_FAMILIES(tests, lengths_around_tile_boundaries);
    ADD_FOR_FAMILIES(tests, operators_and_types);
    tcase_add_loop_test(tests, rows_and_columns, NATIVE, PORTABLE + 1);
    ADD_FOR_FAMILIES(tests, segments);
}
