/* Scans and reductions through sub-groups, with each kind of call and at widths from 4 to 64.
 * tests/sub_groups.sh runs it on the CPU runtimes that have them. */
#include "runtime/device.h"
#include "runtime/plan.h"
#include "support.h"

static constexpr size_t THREADS = 128;

/* Each work-item has a map x -> a x + b, or the integer a. Composing maps does not commute. */
static const char probe[] =
    "#if ADDS_INTEGERS\n"
    "typedef ulong state;\n#define no_state() 0UL\n#define join(f, g) ((f) + (g))\n"
    "#else\n"
    "typedef uint2 state;\n#define no_state() (uint2)(1, 0)\n"
    "INLINE state join(state f, state g) { return (uint2)(f.x * g.x, f.y * g.x + g.y); }\n"
    "#endif\n"
    "#include \"arch/warp.cl\"\n"
    "KERNEL void probe(global const state *input, long skipped, global ulong4 *output, long left) {\n"
    "    local group_exchange exchange;\n"
    "    if (!output) return;\n"
    "    state total;\n"
    "    const state before = scan_group(input[skipped + thread_index()], &total, &exchange);\n"
    "    output[left + thread_index()] =\n"
    "        (ulong4)(as_ulong(before), as_ulong(total), get_max_sub_group_size(), shuffles_within(8));\n"
    "    end_group();\n"
    "}\n";

typedef struct probed {
    cl_ulong before, total, width, shuffles;
} probed;

static clnum_status plan_probe(const cn_target *target, const void *adds_integers, cn_schedule *schedule) {
    cn_extent_add(&cn_schedule_operand(schedule, CN_INPUT, "input", CN_READ, sizeof(cl_ulong))->extent,
                  THREADS, 1);
    cn_extent_add(&cn_schedule_operand(schedule, CN_OUTPUT, "output", CN_WRITE, sizeof(probed))->extent,
                  THREADS, 1);
    cn_source source = cn_source_begin(target, CLNUM_U64, "probe");
    cn_source_for_groups(&source, THREADS, 0);
    cn_source_use_sub_groups(&source, target, false);
    cn_define(&source, "ADDS_INTEGERS", *(const bool *)adds_integers);
    cn_text_add(&source.text, probe);
    cn_step *step;
    CN_TRY(cn_schedule_step(schedule, source, 1, THREADS, &step));
    cn_pass_operand(step, CN_INPUT, 0);
    cn_pass_operand(step, CN_OUTPUT, 0);
    return CLNUM_OK;
}

static cl_ulong composed(cl_ulong f, cl_ulong g) {
    return (cl_uint)(f * g) | ((f >> 32) * g + (g >> 32)) << 32;
}

static void check_probe(clnum_context *context, bool adds_integers) {
    const cn_target *target = &context->target;
    cl_ulong input[THREADS], before = !adds_integers;
    probed output[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        input[i] = random_below(SIZE_MAX) | 1;
    clnum_plan *plan;
    OK(cn_plan_create(context, plan_probe, &adds_integers, &plan));
    OK(clnum_run_host(plan, input, output));
    clnum_plan_release(plan);
    for (size_t i = 0; i < THREADS; i++) {
        ck_assert_uint_eq(output[i].before, before);
        before = adds_integers ? before + input[i] : composed(before, input[i]);
    }
    for (size_t i = 0; i < THREADS; i++)
        ck_assert_uint_eq(output[i].total, before);
    ck_assert(!target->pins_sub_group || output->width == target->sub_group);
    ck_assert_uint_eq(output->shuffles, output->width >= 8 && target->sub_groups.calls != CN_SUB_GROUP_SCANS);
}

/* Holds the kernels to the next width, until there is none. The first is the compiler's own choice. */
static bool choose_width(clnum_context *context, size_t number) {
    context->target.pins_sub_group = number > 0;
    context->target.sub_group = (size_t)2 << number;
    return context->target.sub_group <= 64;
}

static clnum_context *open_device(void) {
    clnum_context *context = new_context((clnum_context_desc){.kernels = "portable", .no_disk_cache = true});
    ck_assert_msg(context->target.sub_groups.calls, "%s has no sub-groups", context->device->name);
    return context;
}

START_TEST(each_kind_of_call_at_each_width) {
    static const char *const extensions[] = {[CN_SUB_GROUP_SCANS] = "cl_intel_subgroups",
                                             [CN_KHR_SHUFFLES] = "cl_khr_subgroup_shuffle",
                                             [CN_KHR_RELATIVE_SHUFFLES] = "cl_khr_subgroup_shuffle_relative",
                                             [CN_INTEL_SHUFFLES] = "cl_intel_subgroups"};
    clnum_context *context = open_device();
    context->target.sub_groups = (cn_sub_groups){(cn_sub_group_calls)_i, _i == CN_INTEL_SHUFFLES ? 0 : 300};
    for (size_t i = 0;
         cn_has_extension(context->device->extensions, extensions[_i]) && choose_width(context, i); i++) {
        check_probe(context, false);
        check_probe(context, true);
    }
    clnum_context_release(context);
}
END_TEST

static cl_uint reproducible_sum(clnum_context *context, const float *input, size_t length) {
    clnum_plan *plan;
    cl_uint bits;
    OK(clnum_reduce_plan(context, &(clnum_scan_desc){CLNUM_F32, .length = length, .reproducible = true},
                         &plan));
    OK(clnum_run_host(plan, input, &bits));
    clnum_plan_release(plan);
    return bits;
}

START_TEST(whole_problems_at_each_width) {
    static float input[4000];
    for (size_t i = 0; i < CN_COUNT(input); i++)
        input[i] = (float)random_value(CLNUM_F32).re;
    const cl_uint bits = reproducible_sum(context_of(NATIVE), input, CN_COUNT(input));
    clnum_context *context = open_device();
    for (size_t i = 0; choose_width(context, i); i++) {
        check_problem(context, "scan:f32:sum:40000:threads=64:chunks=1:patience=0");
        check_problem(context, "select:i32:100000:chunks=1");
        /* Intel's compiler takes minutes over a reduction in wider vectors. */
        if (context->target.sub_group <= 16) {
            ck_assert_uint_eq(reproducible_sum(context, input, CN_COUNT(input)), bits);
            check_problem(context, "reduce:i64:sum:3000");
        }
    }
    clnum_context_release(context);
}
END_TEST

START_TEST(a_callers_code_stays_in_its_language) {
    clnum_context *context = open_device();
    context->target.sub_groups = (cn_sub_groups){CN_KHR_SHUFFLES, 300};
    clnum_scan_desc desc = {CLNUM_I32, .length = 1000};
    for (int has_map = 0; has_map < 2; has_map++) {
        desc.map = has_map ? "accumulator map(item x, long index) { return x; }" : nullptr;
        clnum_plan *plan;
        OK(clnum_reduce_plan(context, &desc, &plan));
        ck_assert_int_eq(strstr(clnum_plan_description(plan), "sub-groups") == nullptr, has_map);
        clnum_plan_release(plan);
    }
    clnum_context_release(context);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, each_kind_of_call_at_each_width, CN_SUB_GROUP_SCANS, CN_INTEL_SHUFFLES + 1);
    tcase_add_test(tests, whole_problems_at_each_width);
    tcase_add_test(tests, a_callers_code_stays_in_its_language);
}
