/* What the manual's samples take for granted. samples.sh makes each the body of sample(). */
#include <clnum.h>
#include <stdio.h>

static clnum_context *context;
static clnum_plan *plan;
static clnum_scan_desc scan = {.length = 100};
static const size_t m = 20, n = 100, k = 20, lda = 24, offset = 4;
static cl_mem buffer, grid, modes, counts, offsets;
static clnum_matrix b, c, t;
static float signal[2048], spectrum[2048];

static void sample(void);

static cl_mem zeros(void) {
    static const char contents[1 << 22];
    cl_mem created = NULL;
    clnum_buffer_create(context, sizeof contents, contents, &created);
    return created;
}

int main(void) {
    clnum_context_create(&(clnum_context_desc){.no_disk_cache = true}, &context);
    buffer = zeros(), grid = zeros(), modes = zeros(), counts = zeros(), offsets = zeros();
    b = clnum_matrix_of(zeros(), 0, n, k, n);
    c = clnum_matrix_of(zeros(), 0, m, n, m);
    t = clnum_matrix_of(zeros(), 0, m, m, m);
    sample();
    clnum_context_finish(context);
    puts(*clnum_error_message() ? clnum_error_message() : "no call failed");
    return 0;
}
