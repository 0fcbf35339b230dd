/* Reads a call's arguments, and checks them as the reference does. */
#include "dropin/blas_call.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

typedef struct reading {
    bool right, upper, unit;
    char transposes[2];
    size_t sizes[3], widths[2];
    int64_t steps[3]; /* of each array: its leading dimension or increment */
    int positions[3]; /* where that stands */
    unsigned bad;     /* a bit for each position, counted as in Fortran */
} reading;

/* The index of a flag's value among `letters`, or -1. CBLAS counts them from `first`. */
static int flag_of(const cn_blas_call *call, int64_t value, const char *letters, int first) {
    for (int i = 0; letters[i]; i++)
        if (call->entry->naming->is_fortran ? toupper((int)value) == letters[i] : value == first + i)
            return i;
    return -1;
}

static int transpose_of(const cn_blas_call *call, const cn_named_routine *routine, int64_t value) {
    const int flag = flag_of(call, value, "NTC", 111);
    const bool update = routine->operation == CN_BLAS_SYRK || routine->operation == CN_BLAS_SYR2K;
    return update && call->entry->signature->type >= CLNUM_CF32 &&
                   flag == (routine->structure == CLNUM_HERMITIAN ? 1 : 2)
               ? -1
               : flag;
}

static reading read_numbers(const cn_blas_call *call, const cn_named_routine *routine) {
    reading own = {.transposes = {'n', 'n'}};
    const int64_t *number = call->numbers;
    size_t factors = 0, sizes = 0, widths = 0, arrays = 0;
    int position = 1;
    for (const char *letter = call->entry->signature->arguments; *letter; letter++, position++) {
        int64_t value = 0;
        switch (*letter) {
        case 'S': own.right = (value = flag_of(call, *number++, "LR", 141)) == 1; break;
        case 'U': own.upper = (value = flag_of(call, *number++, "UL", 121)) == 0; break;
        case 'D': own.unit = (value = flag_of(call, *number++, "NU", 131)) == 1; break;
        case 'T':
            own.transposes[factors++] = "nntc"[1 + (value = transpose_of(call, routine, *number++))];
            break;
        case 'M':
        case 'N':
        case 'K':
        case 'W':
            value = *number++;
            *(*letter == 'W' ? &own.widths[widths++] : &own.sizes[sizes++]) = value < 0 ? 0 : (size_t)value;
            break;
        case 'P': arrays++; break;
        case 'V':
        case 'L':
            own.steps[arrays] = *number++;
            own.positions[arrays++] = ++position;
            break;
        default: break;
        }
        own.bad |= (unsigned)(value < 0) << position;
    }
    return own;
}

static void describe_matrix(const cn_blas_call *call, const reading *own, size_t number,
                            clnum_matrix *matrix) {
    const bool transposed = matrix->by_rows;
    clnum_matrix stored = transposed ? clnum_transposed(*matrix) : *matrix;
    const bool general = stored.structure == CLNUM_GENERAL;
    stored.triangle = own->upper ? CLNUM_UPPER : CLNUM_LOWER;
    stored.structure = own->unit && !general ? CLNUM_UNIT_TRIANGULAR : stored.structure;
    stored.below = general || !own->upper ? own->widths[0] : 0;
    stored.above = general ? own->widths[1] : own->widths[0] - stored.below;
    stored.by_rows = call->order == CN_ROW_MAJOR;
    stored.leading = own->steps[number] < 0 ? 0 : (size_t)own->steps[number];
    *matrix = transposed ? clnum_transposed(stored) : stored;
}

/* On the right, the special matrix has the order of the others' columns. */
static void move_to_the_right(cn_request *request) {
    request->views[0].matrix.rows = request->views[0].matrix.columns = request->views[1].matrix.columns;
    request->side = CLNUM_RIGHT;
}

static void describe_views(const cn_blas_call *call, reading *own, cn_request *request) {
    if (own->right)
        move_to_the_right(request);
    for (size_t i = 0; i < request->count; i++) {
        const clnum_matrix *matrix = &request->views[i].matrix;
        bool bad = own->steps[i] == 0;
        if (request->views[i].is_vector) {
            request->views[i].increment = own->steps[i];
            if (request->operation < CN_BLAS_GEMV)
                bad = request->count == 1 && own->steps[i] <= 0;
        } else {
            describe_matrix(call, own, i, &request->views[i].matrix);
            const size_t least = matrix->storage == CLNUM_BANDED ? matrix->below + matrix->above + 1
                                 : matrix->by_rows               ? matrix->columns
                                                                 : matrix->rows;
            bad = matrix->storage != CLNUM_PACKED && matrix->leading < MAX(1, least);
        }
        own->bad |= (unsigned)bad << own->positions[i];
    }
}

/* The reference turns a row-major call into a column-major one, and reports that one's arguments. */
static unsigned as_column_major(const char *name, unsigned bad) {
    static const struct {
        const char *names;
        unsigned first, second;
    } exchanges[] = {{"gemm symm hemm", 3, 4}, {"gemm", 8, 10},     {"trmm trsm", 5, 6}, {"gemv gbmv", 2, 3},
                     {"gbmv", 4, 5},           {"geru gerc", 1, 2}, {"geru gerc", 5, 7}, {"her2 hpr2", 5, 7}};
    for (size_t i = 0; i < COUNT_OF(exchanges); i++) {
        const unsigned both = 1U << exchanges[i].first | 1U << exchanges[i].second;
        const bool listed =
            strstr(exchanges[i].names, name) && strcmp(name, "her") != 0 && strcmp(name, "hpr") != 0;
        if (listed && (bad & both) != 0 && (bad & both) != both)
            bad ^= both;
    }
    return bad;
}

void cn_tell_fortran_xerbla(const cn_blas_signature *signature, int position) {
    char name[8];
    snprintf(name, sizeof name, "%-6s", signature->name);
    for (char *letter = name; *letter; letter++)
        *letter = (char)toupper(*letter);
    /* The handler may read 64 bits. */
    xerbla_(name, (int[2]){position}, strlen(name));
}

void cn_tell_xerbla(const cn_blas_call *call, unsigned bad) {
    const cn_blas_entry *entry = call->entry;
    if (entry->naming->is_fortran) {
        cn_tell_fortran_xerbla(entry->signature, __builtin_ctz(bad));
        return;
    }
    RowMajorStrg = call->order == CN_ROW_MAJOR;
    cblas_xerbla(1 + __builtin_ctz(RowMajorStrg ? as_column_major(entry->signature->generic_name, bad) : bad),
                 entry->routine.name, "");
    RowMajorStrg = 0;
}

static clnum_scalar scalar_of(const cn_blas_entry *entry, const void *given, char complex_letter,
                              double otherwise) {
    const bool has_two_parts =
        entry->signature->type >= CLNUM_CF32 && strchr(entry->signature->arguments, complex_letter);
    return given ? (clnum_scalar){cn_real_at(given, entry->signature->type, 0),
                                  has_two_parts ? cn_real_at(given, entry->signature->type, 1) : 0}
                 : clnum_real(otherwise);
}

unsigned cn_read_call(const cn_blas_call *call, cn_request *request) {
    const cn_blas_entry *entry = call->entry;
    const cn_named_routine *routine = cn_find_routine(entry->signature->generic_name);
    reading own = read_numbers(call, routine);
    *request = cn_routine_request(routine, entry->signature->type, own.sizes, 0, own.transposes);
    describe_views(call, &own, request);
    own.bad |= call->order != CN_ROW_MAJOR && call->order != CN_COLUMN_MAJOR;
    if (own.bad && request->operation >= CN_BLAS_GEMV)
        return own.bad;
    request->alpha = scalar_of(entry, call->alpha, 'a', 1);
    request->beta = scalar_of(entry, call->beta, 'b', 1);
    for (size_t i = 0; i < COUNT_OF(request->rotm) && call->rotm; i++)
        request->rotm[i] = cn_real_at(call->rotm, entry->signature->type, i);
    return own.bad;
}
