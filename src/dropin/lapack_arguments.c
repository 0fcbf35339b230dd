/* Reads a LAPACK call's arguments by the letters of lapack_routines.txt, and checks them as the reference
 * does. */
#include "dropin/lapack_call.h"

static const cn_lapack_routine routines[] = {
    {"potrf", CLNUM_POTRF, CLNUM_POTRF}, {"potrs", CLNUM_POTRS, CLNUM_POTRS},
    {"potri", CLNUM_POTRI, CLNUM_POTRI}, {"posv", CLNUM_POTRF, CLNUM_POTRS},
    {"getrf", CLNUM_GETRF, CLNUM_GETRF}, {"getrs", CLNUM_GETRS, CLNUM_GETRS},
    {"getri", CLNUM_GETRI, CLNUM_GETRI}, {"gesv", CLNUM_GETRF, CLNUM_GETRS},
    {"geqrf", CLNUM_GEQRF, CLNUM_GEQRF}, {"orgqr", CLNUM_ORGQR, CLNUM_ORGQR},
    {"ungqr", CLNUM_ORGQR, CLNUM_ORGQR}, {"ormqr", CLNUM_ORMQR, CLNUM_ORMQR},
    {"unmqr", CLNUM_ORMQR, CLNUM_ORMQR}, {"gels", CLNUM_GELS, CLNUM_GELS},
    {"syevd", CLNUM_SYEVD, CLNUM_SYEVD}, {"heevd", CLNUM_SYEVD, CLNUM_SYEVD},
    {"sygvd", CLNUM_SYGVD, CLNUM_SYGVD}, {"hegvd", CLNUM_SYGVD, CLNUM_SYGVD}};

const cn_lapack_routine *cn_find_lapack_routine(const char *symbol) {
    for (size_t i = 0; i < COUNT_OF(routines); i++)
        if (strstr(symbol, routines[i].name))
            return &routines[i];
    return nullptr;
}

/* The factor is that of hegvd. A routine that only reads A does not factor it. */
double cn_most_lapack_operations(const cn_blas_entry *entry, const cn_frame *frame) {
    const char *letters = entry->signature->arguments;
    int64_t m = -1, n = 0, k = 0;
    size_t i = 0;
    for (; letters[i] != 'A' && letters[i] != 'a'; i++) {
        int64_t *size = letters[i] == 'M' ? &m : letters[i] == 'N' ? &n : letters[i] == 'K' ? &k : nullptr;
        if (size)
            *size = MIN(1 << 18, MAX(0, cn_integer_at(cn_pointer(frame, i), false, 0)));
    }
    m = m < 0 ? n : m;
    return (double)(28 * m * n * (k + (letters[i] == 'A' ? MIN(m, n) : 0)));
}

typedef struct reader {
    const cn_frame *frame;
    cn_lapack_call *call;
    size_t next; /* also the position, from 1, of the argument that was read last */
} reader;

static void *next_pointer(reader *own) {
    return cn_pointer(own->frame, own->next++);
}

static void require(const reader *own, bool holds) {
    if (!holds && !own->call->bad)
        own->call->bad = (int)own->next;
}

static size_t next_between(reader *own, size_t least, size_t most) {
    const int64_t value = cn_integer_at(next_pointer(own), own->call->is_wide, 0);
    const bool fits = value >= 0 && (size_t)value >= least && (size_t)value <= most;
    require(own, fits);
    return fits ? (size_t)value : least;
}

/* The index of the flag among `letters`, where a space stands for none. Its length follows `info`. */
static unsigned next_flag(reader *own, const char *letters) {
    const int flag = *(const unsigned char *)next_pointer(own);
    const char *found =
        flag > ' ' ? strchr(letters, flag >= 'a' && flag <= 'z' ? flag - 'a' + 'A' : flag) : nullptr;
    require(own, found);
    own->call->words++;
    return found ? (unsigned)(found - letters) : 0;
}

static clnum_transposition next_transposition(reader *own) {
    const clnum_solve_desc *desc = &own->call->desc;
    const unsigned op = next_flag(own, desc->routine == CLNUM_GETRS ? "NTC"
                                       : desc->type >= CLNUM_CF32   ? "N C"
                                                                    : "NT");
    own->call->is_lacking = op && desc->routine == CLNUM_GELS;
    return (clnum_transposition)op;
}

/* The rows of A. */
static size_t order_of(const clnum_solve_desc *desc) {
    return desc->side == CLNUM_RIGHT ? desc->n : desc->m;
}

static void read_flag_or_size(reader *own, char letter, bool is_square) {
    clnum_solve_desc *desc = &own->call->desc;
    const bool forms_q = desc->routine == CLNUM_ORGQR;
    switch (letter) {
    case 'G': own->call->is_lacking = next_between(own, 1, 3) != 1; break;
    case 'J': desc->values_only = next_flag(own, "VN"); break;
    case 'S': desc->side = next_flag(own, "LR") ? CLNUM_RIGHT : CLNUM_LEFT; break;
    case 'U': desc->triangle = next_flag(own, "LU") ? CLNUM_UPPER : CLNUM_LOWER; break;
    case 'T': desc->op = next_transposition(own); break;
    case 'M': desc->m = next_between(own, 0, SIZE_MAX); break;
    case 'N':
        desc->n = next_between(own, 0, forms_q ? desc->m : SIZE_MAX);
        desc->m = is_square ? desc->n : desc->m;
        break;
    default:
        desc->k = next_between(own, 0,
                               forms_q                        ? desc->n
                               : desc->routine == CLNUM_ORMQR ? order_of(desc)
                                                              : SIZE_MAX);
    }
}

static void read_array(reader *own, char letter) {
    const clnum_solve_desc *desc = &own->call->desc;
    const size_t m = desc->m, n = desc->n, k = desc->k, index = strcspn("ABPQEabpq", (char[]){letter, 0});
    const bool applies_q = desc->routine == CLNUM_ORMQR,
               b_is_m_by_n = applies_q || desc->routine == CLNUM_SYGVD;
    const size_t shapes[][2] = {[CN_A] = {order_of(desc), applies_q ? k : n},
                                [CN_B] = {b_is_m_by_n ? m : MAX(m, n), b_is_m_by_n ? n : k},
                                [CN_PIVOTS] = {MIN(m, n), 1},
                                [CN_TAU] = {desc->routine == CLNUM_GEQRF ? MIN(m, n) : k, 1},
                                [CN_VALUES] = {n, 1}};
    const size_t which = index % CN_LAPACK_ARRAYS, rows = shapes[which][0];
    cn_lapack_array *array = &own->call->arrays[which];
    *array = (cn_lapack_array){next_pointer(own), rows, shapes[which][1], rows, index == which};
    if (which <= CN_B)
        array->leading = next_between(own, MAX(1, rows), SIZE_MAX);
}

static size_t least_for_eigenproblem(const clnum_solve_desc *desc, char letter) {
    const size_t n = desc->n;
    const bool complex_valued = desc->type >= CLNUM_CF32;
    if (n <= 1)
        return 1;
    if (letter == 'I')
        return desc->values_only ? 1 : 3 + 5 * n;
    if (letter == 'R')
        return desc->values_only ? n : 1 + 5 * n + 2 * n * n;
    if (desc->values_only)
        return complex_valued ? n + 1 : 2 * n + 1;
    return complex_valued ? 2 * n + n * n : 1 + 6 * n + 2 * n * n;
}

static size_t least_workspace(const clnum_solve_desc *desc, char letter) {
    const size_t shorter = MIN(desc->m, desc->n);
    if (desc->routine >= CLNUM_SYEVD)
        return least_for_eigenproblem(desc, letter);
    if (desc->routine == CLNUM_GELS)
        return MAX(1, shorter + MAX(shorter, desc->k));
    return MAX(1, desc->side == CLNUM_RIGHT ? desc->m : desc->n);
}

/* One length of -1 excuses all. */
static void read_workspaces(reader *own, const char *letters) {
    cn_lapack_call *call = own->call;
    const int bad_before = call->bad;
    for (; *letters; letters++) {
        cn_workspace *workspace = &call->workspaces[strcspn("WRI", (char[]){*letters, 0})];
        workspace->origin = next_pointer(own);
        workspace->least = least_workspace(&call->desc, *letters);
        workspace->length_word = own->next;
        call->is_query |= cn_integer_at(cn_pointer(own->frame, own->next), call->is_wide, 0) == -1;
        next_between(own, workspace->least, SIZE_MAX);
    }
    call->bad = call->is_query ? bad_before : call->bad;
}

void cn_read_lapack_call(const cn_offer *offer, cn_lapack_call *call) {
    const cn_blas_signature *signature = offer->entry->signature;
    const cn_lapack_routine *routine = cn_find_lapack_routine(signature->generic_name);
    const char *letter = signature->arguments;
    *call = (cn_lapack_call){routine,
                             {signature->type, .routine = routine->first},
                             .is_wide = offer->conventions & CN_WIDE_INTEGERS,
                             .has_triangle = strchr(letter, 'U')};
    reader own = {offer->frame, call, 0};
    for (; *letter != 'A' && *letter != 'a'; letter++)
        read_flag_or_size(&own, *letter, !strchr(signature->arguments, 'M'));
    for (; *letter && *letter != 'W'; letter++)
        read_array(&own, *letter);
    read_workspaces(&own, letter);
    call->info = next_pointer(&own);
    call->words += own.next;
}
