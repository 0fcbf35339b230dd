/* The drop-in libraries beside the real FFTW, the real BLAS and plain loops. dropin.sh runs this in each
 * setting. */
#include "support.h"

#include <dlfcn.h>
#include <fftw3.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

/* This program links the drop-ins; the real FFTW is opened apart from them. */
#define REAL(name) ((__typeof__(&(name)))function_in("libfftw3.so.3", #name))

static void (*function_in(const char *library, const char *name))(void) {
    const void *address = dlsym(dlopen(library, RTLD_LAZY), name);
    void (*function)(void);
    memcpy(&function, &address, sizeof function);
    return function;
}

#define EITHER(name) (real ? REAL(name) : (name))

enum { ROOM = 1 << 15, MIDDLE = ROOM / 2 };

typedef struct guru {
    int kind, rank, batch_rank, sign;
    bool split, in_place;
    fftw_iodim dims[6];
    fftw_r2r_kind kinds[3];
} guru;

static void random_strides(guru *job, bool output) {
    const bool halved = job->kind == (output ? 1 : 2);
    int stride = 1 + one_in(4);
    for (int placed = 0; placed < job->rank + job->batch_rank;) {
        const int i = (int)random_below((size_t)job->rank + (size_t)job->batch_rank);
        int *own = output ? &job->dims[i].os : &job->dims[i].is;
        if (*own)
            continue;
        /* FFTW 3.3.10 recurses without end on some real and split transforms with negative strides. */
        *own = job->kind == 0 && !job->split && one_in(4) ? -stride : stride;
        stride =
            stride * (halved && i == job->rank - 1 ? job->dims[i].n / 2 + 1 : job->dims[i].n) + one_in(3);
        placed++;
    }
}

static guru random_guru(void) {
    guru job = {
        (int)random_below(4), (int)random_below(4), (int)random_below(3), one_in(2) ? 1 : -1, one_in(3),
        .in_place = one_in(3)};
    for (int i = 0; i < job.rank + job.batch_rank; i++) {
        job.dims[i].n = 1 + (int)random_below(i >= job.rank ? 3 : job.rank == 1 ? 100 : 6);
        if (i < job.rank)
            job.kinds[i] = (fftw_r2r_kind)random_below(job.dims[i].n == 1 ? 3 : 11);
    }
    random_strides(&job, false);
    random_strides(&job, true);
    job.in_place &= job.kind == 0 || job.kind == 3;
    for (int i = 0; i < job.rank + job.batch_rank && job.in_place; i++)
        job.dims[i].os = job.dims[i].is;
    return job;
}

static void run_guru(const guru *job, bool real, double *arrays) {
    double *in = arrays + MIDDLE, *out = job->in_place ? in : in + 2 * ROOM;
    const fftw_iodim *batch = job->dims + job->rank;
    void *from = in, *to = out;
#define SHAPE job->rank, job->dims, job->batch_rank, batch
    fftw_plan plan =
        job->kind == 3 ? EITHER(fftw_plan_guru_r2r)(SHAPE, in, out, job->kinds, FFTW_ESTIMATE)
        : job->kind == 0
            ? (job->split
                   ? EITHER(fftw_plan_guru_split_dft)(SHAPE, in, in + ROOM, out, out + ROOM, FFTW_ESTIMATE)
                   : EITHER(fftw_plan_guru_dft)(SHAPE, from, to, job->sign, FFTW_ESTIMATE))
        : job->kind == 1
            ? (job->split ? EITHER(fftw_plan_guru_split_dft_r2c)(SHAPE, in, out, out + ROOM, FFTW_ESTIMATE)
                          : EITHER(fftw_plan_guru_dft_r2c)(SHAPE, in, to, FFTW_ESTIMATE))
            : (job->split ? EITHER(fftw_plan_guru_split_dft_c2r)(SHAPE, in, in + ROOM, out, FFTW_ESTIMATE)
                          : EITHER(fftw_plan_guru_dft_c2r)(SHAPE, from, out, FFTW_ESTIMATE));
    ck_assert_ptr_nonnull(plan);
    /* The drop-in's functions also take FFTW's own plans. */
    (real && getenv("CLNUM_HOST_FFTW") ? REAL(fftw_execute) : fftw_execute)(plan);
    (real && getenv("CLNUM_HOST_FFTW") ? REAL(fftw_destroy_plan) : fftw_destroy_plan)(plan);
}

static void expect_equal(const double *ours, const double *theirs, size_t count, int number) {
    for (size_t i = 0; i < count; i++)
        if (!(fabs(ours[i] - theirs[i]) < 1e-11))
            ck_abort_msg("case %d: number %zu is %g, not %g", number, i, ours[i], theirs[i]);
}

static void fill(double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        values[i] = (double)random_below(2001) / 1000 - 1;
}

START_TEST(random_guru_plans) {
    static _Alignas(16) double ours[4 * ROOM], theirs[4 * ROOM];
    for (int i = 0; i < 400; i++) {
        const guru job = random_guru();
        fill(ours, CN_COUNT(ours));
        memcpy(theirs, ours, sizeof ours);
        run_guru(&job, false, ours);
        run_guru(&job, true, theirs);
        const size_t first = job.kind == 2 ? 2 * ROOM : 0; /* FFTW destroys the input of c2r */
        expect_equal(ours + first, theirs + first, CN_COUNT(ours) - first, i);
    }
}
END_TEST

void dfftw_plan_dft_r2c_2d_(fftw_plan *, const int *, const int *, void *, void *, const unsigned *);
void dfftw_plan_r2r_2d_(fftw_plan *, const int *, const int *, void *, void *, const int *, const int *,
                        const unsigned *);
void dfftw_execute_(fftw_plan *);

START_TEST(basic_advanced_and_fortran_plans) {
    static _Alignas(16) double ours[600], theirs[600];
    const unsigned flags = FFTW_ESTIMATE;
    const int rows = 6, columns = 10, n[] = {5}, kinds[] = {FFTW_REDFT10, FFTW_DHT};
    fftw_plan plans[2][3];
    dfftw_plan_dft_r2c_2d_(&plans[0][0], &columns, &rows, ours, ours, &flags);
    dfftw_plan_r2r_2d_(&plans[0][1], &columns, &rows, ours, ours + 100, &kinds[1], &kinds[0], &flags);
    plans[0][2] = fftw_plan_many_dft(1, n, 7, (void *)ours, nullptr, 7, 1, (void *)(ours + 200), nullptr, 1,
                                     6, 1, FFTW_MEASURE);
    /* FFTW's other planners call its exported ones, which are the drop-in's. */
    plans[1][0] = REAL(fftw_plan_guru_dft_r2c)(2, (fftw_iodim[]){{rows, 12, 6}, {columns, 1, 1}}, 0, nullptr,
                                               theirs, (void *)theirs, flags);
    plans[1][1] =
        REAL(fftw_plan_guru_r2r)(2, (fftw_iodim[]){{rows, 10, 10}, {columns, 1, 1}}, 0, nullptr, theirs,
                                 theirs + 100, (fftw_r2r_kind[]){FFTW_REDFT10, FFTW_DHT}, flags);
    plans[1][2] = REAL(fftw_plan_guru_dft)(1, &(fftw_iodim){5, 7, 1}, 1, &(fftw_iodim){7, 1, 6},
                                           (void *)theirs, (void *)(theirs + 200), 1, flags);
    for (int i = 0; i < 3; i++) {
        fill(ours, CN_COUNT(ours));
        memcpy(theirs, ours, sizeof ours);
        dfftw_execute_(&plans[0][i]);
        REAL(fftw_execute)(plans[1][i]);
        expect_equal(ours, theirs, CN_COUNT(ours), i);
        fftw_destroy_plan(plans[0][i]);
        REAL(fftw_destroy_plan)(plans[1][i]);
    }
    ck_assert_ptr_null(fftw_plan_dft_1d(0, nullptr, nullptr, 1, FFTW_ESTIMATE));
}
END_TEST

/* A Hartley axis is copied on any device. This is enough for several threads, whose chunks end inside lines.
 */
START_TEST(a_large_transfer_with_gaps) {
    if (getenv("CLNUM_PIECE_BYTES"))
        return;
    enum { LENGTH = 15, PITCH = 17, LINES = 220001, COUNT = PITCH * LINES };
    double *arrays[2] = {fftw_alloc_real(COUNT), fftw_alloc_real(COUNT)};
    fill(arrays[0], COUNT);
    memcpy(arrays[1], arrays[0], COUNT * sizeof **arrays);
    for (int real = 0; real < 2; real++) {
        fftw_plan plan =
            EITHER(fftw_plan_guru_r2r)(1, &(fftw_iodim){LENGTH, 1, 1}, 1, &(fftw_iodim){LINES, PITCH, PITCH},
                                       arrays[real], arrays[real], &(fftw_r2r_kind){FFTW_DHT}, FFTW_ESTIMATE);
        EITHER(fftw_execute)(plan);
        EITHER(fftw_destroy_plan)(plan);
    }
    expect_equal(arrays[0], arrays[1], COUNT, 0);
    fftw_free(arrays[0]);
    fftw_free(arrays[1]);
}
END_TEST

void cblas_dgemm(int, int, int, int, int, int, double, const double *, int, const double *, int, double,
                 double *, int);
void cblas_daxpy(int, double, const double *, int, double *, int);

/* The three matrices interleave in one array, whose gaps must stay as they are. */
START_TEST(a_product_of_submatrices) {
    enum { M = 40, N = 50, K = 60, LD = 170 };
    static double ours[LD * K], theirs[LD * K];
    fill(ours, CN_COUNT(ours));
    memcpy(theirs, ours, sizeof ours);
    cblas_dgemm(102, 111, 112, M, N, K, 2, ours, LD, ours + 50, LD, -1, ours + 110, LD);
    for (size_t i = 0; i < M * N; i++) {
        double *c = &theirs[110 + i % M + i / M * LD];
        *c = -*c;
        for (size_t l = 0; l < K; l++)
            *c += 2 * theirs[i % M + l * LD] * theirs[50 + i / M + l * LD];
    }
    expect_equal(ours, theirs, CN_COUNT(ours), 0);
}
END_TEST

enum { ORDER = 40, MOST_ARGUMENTS = 13 };

/* A Fortran routine of level 2 or 3 in double complex, on blocks of `matrix`. Its arguments follow `seed`. */
static void call_on_blocks(void (*routine)(void), const char *letters, uint64_t seed, double *matrix) {
    static const double alpha[] = {0.5, -0.25}, beta[] = {-0.75, 0.125};
    static const int leading = 3 * ORDER + 1, increments[] = {1, -1, 2};
    const bool is_update = *letters == 'U' && strchr(letters, 'K');
    const void *at[MOST_ARGUMENTS + 1] = {nullptr};
    int sizes[MOST_ARGUMENTS];
    for (size_t count = 0, arrays = 0; *letters; letters++, count++) {
        const uint64_t draw = cn_random_bits(seed, count);
        if (*letters == 'L' || *letters == 'V')
            at[count++] =
                matrix + 2 * (*letters == 'L' ? ORDER * arrays++ : (size_t)leading * (ORDER + arrays++));
        sizes[count] = ORDER - (int)(draw % (ORDER / 2));
        switch (*letters) {
        case 'S': at[count] = &"LR"[draw % 2]; break;
        case 'U': at[count] = &"UL"[draw % 2]; break;
        case 'D': at[count] = &"NU"[draw % 2]; break;
        case 'T': at[count] = is_update ? "N" : &"NC"[draw % 2]; break;
        case 'a': at[count] = alpha; break;
        case 'b': at[count] = beta; break;
        case 'L': at[count] = &leading; break;
        case 'V': at[count] = &increments[draw % 3]; break;
        default: at[count] = &sizes[count];
        }
    }
    typedef const void *p;
    ((void (*)(p, p, p, p, p, p, p, p, p, p, p, p, p))routine)(
        at[0], at[1], at[2], at[3], at[4], at[5], at[6], at[7], at[8], at[9], at[10], at[11], at[12]);
}

/* With $CLNUM_PIECE_BYTES, they go in pieces. */
START_TEST(routines_on_blocks_of_one_matrix) {
    static const char *const names[] = {"hemm", "her2k", "syrk", "trsm", "trmm",
                                        "trsv", "her2",  "gerc", "hemv"};
    enum { COLUMN = 2 * (3 * ORDER + 1) };
    static double ours[COLUMN * (ORDER + 3)], theirs[CN_COUNT(ours)];
    for (size_t turn = 0; turn < 4 * CN_COUNT(names); turn++) {
        const cn_named_routine *routine = cn_find_routine(names[turn / 4]);
        char symbol[16];
        snprintf(symbol, sizeof symbol, "z%s_", routine->name);
        fill(ours, CN_COUNT(ours));
        for (size_t i = 0; i < (size_t)COLUMN * ORDER; i++)
            ours[i] = i % COLUMN == 2 * (i / COLUMN) ? 1 : ours[i] / 8; /* well conditioned */
        memcpy(theirs, ours, sizeof ours);
        call_on_blocks(function_in(nullptr, symbol), routine->arguments, turn, ours);
        call_on_blocks(function_in("libblas.so.3", symbol), routine->arguments, turn, theirs);
        expect_equal(ours, theirs, CN_COUNT(ours), (int)turn);
    }
}
END_TEST

static bool accumulates(void) {
    double total = 1;
    cblas_daxpy(3, 2, (double[]){1, 2, 3}, 1, &total, 0);
    return total == 13;
}

/* Without a host library, the child must fail loudly. */
START_TEST(a_child_does_not_touch_the_device) {
    ck_assert(accumulates());
    const pid_t child = fork();
    if (child == 0)
        _exit(!accumulates());
    int status = 0;
    waitpid(child, &status, 0);
    ck_assert(getenv("CLNUM_HOST_BLAS") ? WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT : status == 0);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, random_guru_plans);
    tcase_add_test(tests, basic_advanced_and_fortran_plans);
    tcase_add_test(tests, a_large_transfer_with_gaps);
    tcase_add_test(tests, a_product_of_submatrices);
    tcase_add_test(tests, routines_on_blocks_of_one_matrix);
    tcase_add_test(tests, a_child_does_not_touch_the_device);
}
