#include "dropin/fftw_halfcomplex.h"

enum { SPECTRUM_SLOT = 4 };

/* A work-item takes term k of one line, and the elements k and n - k that stand for it. */
static const char source[] =
    "kernel void repack(global real *data, global real2 *spectrum, long n, long inner, long terms, int kind) "
    "{\n"
    "    const long id = get_global_id(0), k = id / inner % (n / 2 + 1);\n"
    "    if (id >= terms)\n"
    "        return;\n"
    "    global real *line = data + id / inner / (n / 2 + 1) * n * inner + id % inner;\n"
    "    const bool paired = k > 0 && 2 * k < n;\n"
    "    if (kind == 1) {\n"
    "        spectrum[id] = (real2)(line[k * inner], paired ? line[(n - k) * inner] : 0);\n"
    "        return;\n"
    "    }\n"
    "    const real2 term = spectrum[id];\n"
    "    line[k * inner] = kind == 2 && paired ? term.x - term.y : term.x;\n"
    "    if (paired)\n"
    "        line[(n - k) * inner] = kind == 2 ? term.x + term.y : term.y;\n"
    "}";

clnum_fft_kind cn_cosine_or_sine(int kind) {
    static const clnum_fft_kind kinds[] = {CLNUM_DCT1, CLNUM_DCT3, CLNUM_DCT2, CLNUM_DCT4,
                                           CLNUM_DST1, CLNUM_DST3, CLNUM_DST2, CLNUM_DST4};
    return kinds[kind - CN_REDFT00];
}

static clnum_status repack(clnum_context *context, clnum_type precision, const cn_axis *axis, size_t terms,
                           cl_mem data, cl_mem spectrum) {
    cl_kernel kernel;
    TRY(clnum_kernel_build(context, precision, source, "repack", &kernel));
    const size_t threads = MIN(64, clnum_context_device(context)->max_group_size),
                 items = roundup(terms, threads);
    const void *const arguments[] = {&data, &spectrum, &axis->n, &axis->inner, &terms};
    cl_int failure = clSetKernelArg(kernel, COUNT_OF(arguments), sizeof axis->kind, &axis->kind);
    for (cl_uint i = 0; i < COUNT_OF(arguments); i++)
        failure |= clSetKernelArg(kernel, i, sizeof(cl_long), arguments[i]);
    failure |= clEnqueueNDRangeKernel(clnum_context_queue(context), kernel, 1, nullptr, &items, &threads, 0,
                                      nullptr, nullptr);
    clReleaseKernel(kernel);
    return failure ? CLNUM_ERROR_OPENCL : CLNUM_OK;
}

static clnum_fft_layout layout_of(const cn_axis *axis, size_t length) {
    return (clnum_fft_layout){{(ptrdiff_t)axis->inner}, {(ptrdiff_t)(length * axis->inner), 1}, false};
}

clnum_status cn_transform_axis(clnum_context *context, clnum_type precision, clnum_effort effort,
                               cn_axis *axis, cl_mem data) {
    const bool direct = axis->kind >= CN_REDFT00, inverse = axis->kind == CN_HC2R;
    const size_t n = axis->n, half = direct ? n : n / 2 + 1, terms = axis->elements / n * half;
    const clnum_fft_desc desc = {precision,
                                 {n},
                                 {axis->elements / n / axis->inner, axis->inner},
                                 direct    ? cn_cosine_or_sine(axis->kind)
                                 : inverse ? CLNUM_C2R
                                           : CLNUM_R2C,
                                 .in_place = direct,
                                 .input = layout_of(axis, inverse ? half : n),
                                 .output = layout_of(axis, inverse ? n : half),
                                 .options.effort = effort};
    if (!axis->plan)
        TRY(clnum_fft_plan(context, &desc, &axis->plan));
    if (direct)
        return clnum_run(axis->plan, clnum_at(data, 0), clnum_at(data, 0), nullptr);
    cl_mem spectrum;
    TRY(cn_slot(context, SPECTRUM_SLOT, terms * (precision == CLNUM_F64 ? 16 : 8), &spectrum));
    if (inverse)
        TRY(repack(context, precision, axis, terms, data, spectrum));
    TRY(clnum_run(axis->plan, clnum_at(inverse ? spectrum : data, 0), clnum_at(inverse ? data : spectrum, 0),
                  nullptr));
    return inverse ? CLNUM_OK : repack(context, precision, axis, terms, data, spectrum);
}
