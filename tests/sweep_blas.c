/* Random planned products and one-call routines, and what their kernels touch. */
#include "blas/blas.h"
#include "blas/residue_shape.h"
#include "sweep.h"

static void touch_elements(const launch *own, cn_access access, cn_place place, reach elements) {
    touch(own, access, place, elements, cn_types[own->trial->schedule.type].bytes);
}

static long least(long a, long b) {
    return a < b ? a : b;
}

static long most(long a, long b) {
    return a > b ? a : b;
}

static long blocks_of(long count, long block) {
    return (count + block - 1) / block;
}

/* Addresses rise or fall from line to line, so the first and last lines that have elements bound them. */
static reach reach_of(const blas_lines *lines) {
    const long ends[] = {most(0, -lines->highest),
                         least(lines->count - 1, lines->length - 1 - lines->lowest)};
    reach all = {INT64_MAX, INT64_MIN, ends[0] > ends[1] || lines->lowest > lines->highest || !lines->length};
    for (size_t end = 0; end < 2; end++) {
        const long j = ends[end], start = j * lines->leading + lines->curve * (j * (j + 1) / 2);
        all.lowest = least(all.lowest, start + most(0, j + lines->lowest));
        all.highest = most(all.highest, start + least(lines->length - 1, j + lines->highest));
    }
    return all;
}

/* Takes the lines of the matrix at `place`, and touches them. */
static blas_lines take_matrix(launch *own, cn_access access, cn_place place) {
    blas_lines lines = {};
    take_constant(own, &lines, sizeof lines);
    touch_elements(own, access, place, reach_of(&lines));
    return lines;
}

static cn_vector take_vector(launch *own) {
    const cn_place at = take_place(own);
    return (cn_vector){at, .stride = take_long(own)};
}

static void touch_vector(const launch *own, cn_access access, cn_vector x, long length) {
    touch_elements(own, access, x.at, line_of(length, x.stride));
}

static void check_elementwise(launch *own) {
    const cn_vector x = take_vector(own), y = take_vector(own);
    const long length = take_long(own), operation = defined_as(own, "OPERATION");
    touch_vector(own, operation == VECTOR_COPY || operation == VECTOR_ADD ? CN_READ : CN_UPDATE, x, length);
    touch_vector(own, CN_WRITE, y, length);
}

static void check_gemv(launch *own) {
    const cn_place a = take_place(own);
    const cn_vector x = take_vector(own), y = take_vector(own);
    skip_arguments(own, 2);
    const blas_lines lines = take_matrix(own, CN_READ, a);
    const bool deep = defined_as(own, "DEEP");
    const long outputs = deep ? lines.count : lines.length, terms = deep ? lines.length : lines.count;
    const long slices = (long)own->step->groups / take_long(own), depth = take_long(own);
    EXPECT(own->trial, slices * depth >= terms);
    touch_vector(own, CN_READ, x, terms);
    touch_elements(own, CN_WRITE, y.at, repeated(line_of(outputs, y.stride), slices, outputs));
}

static void check_symv(launch *own) {
    const cn_place a = take_place(own);
    const cn_vector x = take_vector(own);
    const cn_place sums = take_place(own);
    skip_arguments(own, 1);
    const long order = take_matrix(own, CN_READ, a).count, blocks = blocks_of(order, defined_as(own, "TILE"));
    EXPECT(own->trial, (long)own->step->groups == blocks * (blocks + 1) / 2);
    touch_vector(own, CN_READ, x, order);
    touch_elements(own, CN_WRITE, sums, line_of(blocks * order, 1));
}

static void check_rank_update(launch *own) {
    const cn_place a = take_place(own);
    const cn_vector along = take_vector(own), across = take_vector(own);
    skip_arguments(own, 2);
    const blas_lines lines = take_matrix(own, CN_UPDATE, a);
    touch_vector(own, CN_READ, along, lines.length);
    touch_vector(own, CN_READ, across, lines.count);
}

static void check_matrix_copy(launch *own) {
    const cn_place from = take_place(own), to = take_place(own);
    const long leading = take_long(own);
    skip_arguments(own, 1);
    const blas_lines lines = take_matrix(own, CN_READ, from);
    const bool transposing = take_long(own);
    touch_elements(
        own, CN_WRITE, to,
        repeated(line_of(lines.length, transposing ? leading : 1), lines.count, transposing ? 1 : leading));
}

static void check_triangular(launch *own) {
    const bool chain = is_kernel(own, "triangular_chain");
    const cn_place t = take_place(own);
    const cn_vector b = take_vector(own);
    const long apart = chain ? 0 : take_long(own), columns = chain ? 1 : take_long(own);
    skip_arguments(own, 1);
    const long order = take_matrix(own, CN_READ, t).length;
    touch_elements(own, CN_UPDATE, b.at, repeated(line_of(order, b.stride), columns, apart));
    if (chain) {
        skip_arguments(own, 1);
        touch_elements(own, CN_UPDATE, take_place(own),
                       line_of(((long)own->step->groups - 1) * defined_as(own, "ROWS"), 1));
    }
}

static void check_narrow_product(launch *own) {
    const cn_place a = take_place(own), b = take_place(own), c = take_place(own);
    skip_arguments(own, 2);
    take_matrix(own, CN_READ, a);
    take_matrix(own, CN_READ, b);
    take_matrix(own, CN_UPDATE, c);
}

static void check_offsets(launch *own) {
    for (size_t i = CN_A; i <= CN_C; i++)
        skip_arguments(own, 4);
    const cn_place given = take_place(own), checked = take_place(own);
    const reach triples = line_of(3 * take_long(own), 1);
    touch(own, CN_READ, given, triples, sizeof(cl_ulong));
    touch(own, CN_WRITE, checked, triples, sizeof(cl_ulong));
}

static reach matrices_of(gemm_strides strides, long across, long along, long batch) {
    return repeated(repeated(line_of(across, strides.across), along, strides.along), batch, strides.batch);
}

static void check_aligning(launch *own) {
    const cn_place from = take_place(own), to = take_place(own);
    cl_long strides[4] = {};
    cl_uint length = 0, pitch = 0, rows = 0, chunks = 0;
    take_constant(own, strides, sizeof strides);
    cl_uint *const sizes[] = {&length, &pitch, &rows, &chunks};
    for (size_t i = 0; i < CN_COUNT(sizes); i++)
        take_constant(own, sizes[i], sizeof(cl_uint));
    touch(
        own, CN_READ, from,
        matrices_of((gemm_strides){strides[0], strides[1], strides[2]}, length, rows, chunks / pitch / rows),
        2);
    touch(own, CN_WRITE, to, line_of(8L * chunks, 1), 2);
}

/* The bf16 planes of both factors, in elements. */
static reach packed_factors(const launch *own, const gemm_shape *shape) {
    const long blocks =
        blocks_of(shape->m, defined_as(own, "TILE_M")) + blocks_of(shape->n, defined_as(own, "TILE_N"));
    const long slabs = blocks * blocks_of(shape->k, defined_as(own, "TILE_K")) * shape->batch;
    return line_of(slabs * SPLIT_SLAB_BYTES / (long)cn_types[own->trial->schedule.type].bytes, 1);
}

static void touch_words(const launch *own, cn_place refusals, long at, long bytes) {
    touch(own, CN_UPDATE, cn_shifted(refusals, at), line_of(blocks_of(bytes, 8), 1), 8);
}

/* The parts of the scratch come in this order, and none reaches into the next. */
static void check_residues(launch *own, const gemm_shape *shape, cn_place refusals) {
    residue_job job = {};
    own->taken = own->step->argument_count - 1;
    take_constant(own, &job, sizeof job);
    const long down = blocks_of(shape->m, 256), across = blocks_of(shape->n, 128),
               lines = 256 * down + 128 * across;
    EXPECT(own->trial, shape->batch == 1 && shape->slices == 1 && shape->k <= 16384);
    EXPECT(own->trial, job.verdict < 0 && down * across <= job.norms && job.norms + lines <= job.evenness &&
                           job.evenness + lines / MEASURED_LINES <= job.samples &&
                           job.samples + SAMPLES * (1 + LEVELS) <= job.overlaps &&
                           2 * job.overlaps + down * across <= 2 * job.list);
    touch_words(own, refusals, job.verdict, 8 * (job.list + 1 - job.verdict));
    EXPECT(own->trial, own->trial->schedule.scratch_bytes <= 2048 * CN_MIB);
    if (!job.a.lines)
        return;
    const long planes = job.of_magnitudes ? 1 : defined_as(own, "CLNUM_COMPLEX") ? 34 : 16;
    const long depth = blocks_of(shape->k, 128) * 128, tiles = job.a.lines / 256 * (job.b.lines / 128);
    EXPECT(own->trial, job.of_magnitudes || 2 * job.list + 1 + tiles <= 2 * job.a.at);
    for (const residue_planes *factor = &job.a; factor <= &job.b; factor++) {
        EXPECT(own->trial, factor->lines * depth <= 8 * factor->stride && factor->at % 16 == 0);
        EXPECT(own->trial, job.of_magnitudes || factor->at + planes * factor->stride <= job.products);
        touch_words(own, refusals, factor->at, 8 * planes * factor->stride);
    }
    if (!job.of_magnitudes)
        touch_words(own, refusals, job.products, tiles * planes * TILE_BYTES);
}

static void check_product(launch *own) {
    const cn_place a = take_place(own), b = take_place(own), c = take_place(own), extra = take_place(own);
    skip_arguments(own, 2);
    gemm_shape shape = {.tile_m = defined_as(own, "TILE_M"), .tile_n = defined_as(own, "TILE_N")};
    take_constant(own, &shape, sizeof shape);
    const long kind = defined_as(own, "EXTRA");
    const bool indexed = kind == EXTRA_OFFSETS || kind == EXTRA_SWAPPED_OFFSETS;
    const long batch = indexed ? 1 : shape.batch;
    const long tiles =
        blocks_of(shape.m, shape.tile_m) * blocks_of(shape.n, shape.tile_n) * shape.batch * shape.slices;
    EXPECT(own->trial, shape.slices * shape.slice_depth >= shape.k);
    if (indexed)
        touch(own, CN_READ, extra, line_of(3 * shape.batch, 1), sizeof(cl_ulong));
    if (mentions(own, "gemm_16_bit_units.cl"))
        touch(own, CN_WRITE, extra, line_of(32 * (long)own->step->groups, 1), sizeof(cl_ulong));
    if (mentions(own, "blas/residue_"))
        check_residues(own, &shape, extra);
    if (mentions(own, "gemm_split.cl")) {
        touch_elements(own, CN_READ, a, packed_factors(own, &shape));
        touch(own, CN_WRITE, extra, line_of(tiles, 1), sizeof(cl_ulong));
    } else if (mentions(own, "gemm_sum.cl")) {
        touch_elements(own, CN_READ, a, matrices_of(shape.a, shape.m * shape.n, shape.k, batch));
    } else {
        EXPECT(own->trial, mentions(own, "gemm_small.cl") || mentions(own, "gemm_pack.cl") ||
                               mentions(own, "gemm_16_bit_units.cl") || mentions(own, "blas/residue_") ||
                               (long)own->step->groups == tiles);
        const size_t bytes =
            mentions(own, "#define FACTOR_FORMAT") ? 2 : cn_types[own->trial->schedule.type].bytes;
        touch(own, CN_READ, a, matrices_of(shape.a, shape.m, shape.k, batch), bytes);
        touch(own, CN_READ, b, matrices_of(shape.b, shape.n, shape.k, batch), bytes);
    }
    touch_elements(own, CN_WRITE, c,
                   mentions(own, "gemm_pack.cl")
                       ? packed_factors(own, &shape)
                       : matrices_of(shape.c, shape.m, shape.n, batch * shape.slices));
}

static clnum_status plan_and_check(sweep *trial, cn_planner *planner, const void *problem) {
    static const struct {
        const char *name;
        void (*check)(launch *own);
    } kernels[] = {{"vector", check_elementwise},
                   {"elementwise", check_elementwise},
                   {"reduce", check_reduction},
                   {"gemv", check_gemv},
                   {"symv", check_symv},
                   {"rank_update", check_rank_update},
                   {"copy_matrix", check_matrix_copy},
                   {"triangular", check_triangular},
                   {"triangular_chain", check_triangular},
                   {"gemm_narrow", check_narrow_product},
                   {"gemm_offsets", check_offsets},
                   {"gemm_align", check_aligning},
                   {"gemm", check_product}};
    CN_TRY(planner(trial->target, problem, &trial->schedule));
    for (size_t i = 0; i < trial->schedule.step_count; i++) {
        launch own = begin_launch(trial, i);
        for (size_t kernel = 0; kernel < CN_COUNT(kernels); kernel++)
            if (is_kernel(&own, kernels[kernel].name))
                kernels[kernel].check(&own);
        if (!own.taken)
            fail_sweep(trial, "the sweep cannot read the arguments of %s", own.step->source.kernel);
    }
    EXPECT(trial, trial->schedule.scratch_bytes <= trial->target->max_buffer_bytes);
    return CLNUM_OK;
}

static clnum_type random_type(void) {
    static const clnum_type types[] = {CLNUM_F32, CLNUM_F64, CLNUM_CF32, CLNUM_CF64};
    return RANDOM_OF(types);
}

static clnum_layout random_layout(size_t rows, size_t columns, size_t batch, bool input) {
    ptrdiff_t strides[3] = {};
    if (!one_in(3))
        random_strides(3, (size_t[]){rows, columns, batch}, strides);
    return (clnum_layout){strides[0], strides[1], input && one_in(6) ? 0 : strides[2], input && one_in(3)};
}

clnum_status sweep_gemm(sweep *trial) {
    clnum_gemm_desc desc = {.type = one_in(5) ? CLNUM_BF16 : random_type(),
                            .batch = one_in(2) ? 1 : random_size(20)};
    const size_t longest = random_below(6);
    desc.m = random_size_or_zero(longest == 0 ? 24 : 14);
    desc.n = random_size_or_zero(longest == 1 ? 24 : 14);
    desc.k = random_size_or_zero(longest == 2 ? 24 : 14);
    desc.indexed = one_in(6) && desc.m * desc.n * desc.batch <= INT32_MAX;
    desc.a = random_layout(desc.m, desc.k, desc.batch, true);
    desc.b = random_layout(desc.k, desc.n, desc.batch, true);
    desc.c = random_layout(desc.m, desc.n, desc.batch, false);
    desc.options.effort = one_in(4) ? CLNUM_EFFORT_QUICK : CLNUM_EFFORT_DEFAULT;
    return plan_and_check(trial, cn_plan_gemm, &desc);
}

static void add_vector(cn_blas_job *job, size_t length) {
    const ptrdiff_t increment = one_in(2) ? 1 : (ptrdiff_t)random_size(4) * (one_in(2) ? -1 : 1);
    job->views[job->count++] = (cn_view){clnum_matrix_of(nullptr, 0, length, 1, length), true, increment};
}

/* The structures that a matrix may have if it is square, and whether it may be banded or packed. */
typedef struct form {
    clnum_structure first, last;
    bool compact;
} form;

static void add_matrix(cn_blas_job *job, size_t rows, size_t columns, form allowed) {
    clnum_matrix a = clnum_matrix_of(nullptr, 0, rows, columns, 0);
    if (rows == columns)
        a.structure = (clnum_structure)(allowed.first + random_below(allowed.last - allowed.first + 1));
    a.by_rows = one_in(2);
    a.triangle = one_in(2) ? CLNUM_LOWER : CLNUM_UPPER;
    a.storage = allowed.compact ? (clnum_storage)random_below(a.structure ? 3 : 2) : CLNUM_FULL;
    a.below = random_size(10) - 1;
    a.above = random_size(10) - 1;
    const size_t band = !a.structure ? a.below + a.above : a.triangle == CLNUM_LOWER ? a.below : a.above;
    a.leading = (a.storage == CLNUM_BANDED ? band + 1
                 : a.by_rows               ? columns
                                           : rows) +
                (one_in(3) ? random_below(9) : 0);
    job->views[job->count++] = (cn_view){.matrix = a};
}

static const form plain = {CLNUM_GENERAL, CLNUM_GENERAL, false},
                  any = {CLNUM_GENERAL, CLNUM_UNIT_TRIANGULAR, true};

static void add_level_2_arrays(cn_blas_job *job, size_t m, size_t n) {
    const cn_blas_operation operation = job->operation;
    const bool general = operation == CN_DO_GER || operation == CN_DO_GERC;
    if (operation == CN_DO_GEMV) {
        add_matrix(job, m, n, any);
        add_vector(job, n);
        add_vector(job, m);
    } else if (operation <= CN_DO_TRSV) {
        add_matrix(job, m, m, (form){CLNUM_TRIANGULAR, CLNUM_UNIT_TRIANGULAR, true});
        add_vector(job, m);
    } else {
        add_vector(job, m);
        if (operation != CN_DO_SYR)
            add_vector(job, general ? n : m);
        add_matrix(job, m, general ? n : m, general ? plain : (form){CLNUM_SYMMETRIC, CLNUM_HERMITIAN, true});
    }
}

static void add_level_3_arrays(cn_blas_job *job, size_t m, size_t n) {
    const cn_blas_operation operation = job->operation;
    const size_t k = one_in(2) ? m : one_in(2) ? n : random_size_or_zero(15);
    if (operation == CN_DO_GEMM) {
        add_matrix(job, m, k, any);
        add_matrix(job, k, n, any);
        add_matrix(job, m, n, (form){CLNUM_GENERAL, CLNUM_TRIANGULAR, false});
    } else if (operation <= CN_DO_SYR2K) {
        add_matrix(job, m, k, plain);
        if (operation == CN_DO_SYR2K)
            add_matrix(job, m, k, plain);
        add_matrix(job, m, m, (form){CLNUM_SYMMETRIC, CLNUM_HERMITIAN, false});
    } else if (operation <= CN_DO_TRSM) {
        job->side = one_in(2) ? CLNUM_LEFT : CLNUM_RIGHT;
        const size_t order = job->side == CLNUM_LEFT ? m : n;
        add_matrix(job, order, order, (form){CLNUM_TRIANGULAR, CLNUM_UNIT_TRIANGULAR, false});
        add_matrix(job, m, n, plain);
    } else {
        add_matrix(job, m, n, any);
        add_matrix(job, m, n, plain);
    }
}

/* The size of a `partial` in blas_sums.cl. */
static size_t partial_bytes(const cn_blas_job *job) {
    const size_t real = cn_types[cn_types[job->type].part].bytes;
    switch (job->operation) {
    case CN_DO_WIDE_DOT: return sizeof(double);
    case CN_DO_NRM2: return 3 * real;
    case CN_DO_ASUM: return real;
    case CN_DO_IAMAX: return 2 * sizeof(cl_long);
    default: return cn_types[job->type].bytes;
    }
}

clnum_status sweep_routine(sweep *trial) {
    static const clnum_scalar factors[] = {{0, 0}, {1, 0}, {1, 0}, {-2, 0}, {0.5, 3}, {0.5, 3}};
    const size_t first = one_in(3) ? CN_DO_COPY : CN_DO_GEMV;
    const cn_blas_operation operation =
        one_in(8) ? CN_DO_GEMM : (cn_blas_operation)(first + random_below(CN_DO_COPY_MATRIX + 1 - first));
    cn_blas_job job = {operation, operation == CN_DO_WIDE_DOT ? CLNUM_F32 : random_type(),
                       .alpha = RANDOM_OF(factors)};
    job.beta = RANDOM_OF(factors);
    const size_t m = random_size_or_zero(operation < CN_DO_GEMV ? 33 : 15),
                 n = one_in(2) ? m : random_size_or_zero(15);
    if (operation >= CN_DO_GEMM) {
        add_level_3_arrays(&job, m, n);
    } else if (operation >= CN_DO_GEMV) {
        add_level_2_arrays(&job, m, n);
    } else {
        add_vector(&job, m);
        if (operation != CN_DO_SCAL && operation < CN_DO_NRM2)
            add_vector(&job, m);
    }
    job.has_ratio[CN_ALPHA] = operation >= CN_DO_GER && one_in(4);
    job.has_ratio[CN_BETA] = (operation == CN_DO_GEMV || operation == CN_DO_GEMM) && one_in(4);
    trial->partial_bytes = partial_bytes(&job);
    return plan_and_check(trial, cn_plan_routine, &job);
}
