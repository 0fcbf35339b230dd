/* The rest of FFTW's interface. Wisdom, threads and costs are the host FFTW's business; without one, there
 * are none. */
#include "dropin/fftw_table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char no_wisdom[] = "(libclnum has no wisdom)\n", description[] = "(libclnum)";

static bool is_hosts(const void *handle) {
    const cn_fftw_plan *plan = cn_table_find(handle);
    return !plan || plan->has_host;
}

static double cost_of(const void *handle) {
    const cn_fftw_plan *plan = cn_table_find(handle);
    return plan ? plan->work.operations : 0;
}

static void *allocate(size_t count, size_t bytes) {
    void *memory = nullptr;
    return count <= SIZE_MAX / bytes && posix_memalign(&memory, 64, MAX(1, count * bytes)) == 0 ? memory
                                                                                                : nullptr;
}

static void write_letters(void (*write)(char, void *), void *data) {
    for (const char *letter = no_wisdom; *letter; letter++)
        write(*letter, data);
}

/* Fortran passes each character by reference. */
typedef struct fortran_stream {
    void (*function)(void *, void *);
    void *data;
} fortran_stream;

static void write_to_fortran(char letter, void *stream) {
    ((fortran_stream *)stream)->function(&letter, ((fortran_stream *)stream)->data);
}

static int read_from_fortran(void *stream) {
    int letter = -1;
    ((fortran_stream *)stream)->function(&letter, ((fortran_stream *)stream)->data);
    return letter < 0 ? EOF : letter;
}

#define IS_DOUBLE 1
#define C_NAME(name) fftw_##name
#define FORTRAN_NAME(name) dfftw_##name##_
#include "dropin/fftw_services.inc"
#undef IS_DOUBLE
#undef C_NAME
#undef FORTRAN_NAME

#define IS_DOUBLE 0
#define C_NAME(name) fftwf_##name
#define FORTRAN_NAME(name) sfftw_##name##_
#include "dropin/fftw_services.inc"
