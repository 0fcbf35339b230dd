/* Calls the host's LAPACK, whose routines are found by their Fortran names. */
#include "peers.h"
#include "solve/solve.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ARGUMENTS = 16 };

/* A digit is one of a solver's arrays, which for a matrix also gives its leading dimension. W is a workspace
 * and its size; the one after a + exists only for complex types. Other letters are LAPACK's. */
static const char *const signatures[] = {
    [CLNUM_POTRF] = "UN05",    [CLNUM_POTRS] = "UNK015",     [CLNUM_POTRI] = "UN05",
    [CLNUM_GETRF] = "MN025",   [CLNUM_GETRS] = "TNK0215",    [CLNUM_GETRI] = "N02W5",
    [CLNUM_GEQRF] = "MN03W5",  [CLNUM_ORGQR] = "MNK03W5",    [CLNUM_ORMQR] = "STMNK031W5",
    [CLNUM_GELS] = "TMNK01W5", [CLNUM_SYEVD] = "JUN04W+WW5", [CLNUM_SYGVD] = "IJUN014W+WW5"};

static void *find_routine(const cn_problem *problem) {
    const char *name = cn_solver_names[problem->solve.routine];
    /* Orthogonal becomes unitary, and symmetric Hermitian. */
    const bool is_renamed = cn_types[problem->type].complex_valued && strchr("os", *name);
    char symbol[16];
    snprintf(symbol, sizeof symbol, "%c%.2s%s_", "sdcz"[problem->type - CLNUM_F32],
             !is_renamed    ? name
             : *name == 'o' ? "un"
                            : "he",
             name + 2);
    return dlsym(RTLD_DEFAULT, symbol);
}

bool lapack_serves(const cn_problem *problem) {
    return problem->operation == CN_SOLVE && problem->arrays[0].count && problem->solve.n <= 30000 &&
           find_routine(problem);
}

typedef struct lapack_call {
    void (*routine)(const void *, const void *, const void *, const void *, const void *, const void *,
                    const void *, const void *, const void *, const void *, const void *, const void *,
                    const void *, const void *, const void *, const void *, size_t, size_t);
    const char *arguments[MOST_ARGUMENTS];
    size_t strides[MOST_ARGUMENTS]; /* from item to item, in bytes */
    int numbers[MOST_ARGUMENTS];
    size_t count;
    alignas(16) char work[];
} lapack_call;

static void add_array(lapack_call *call, const void *first, size_t stride) {
    call->strides[call->count] = stride;
    call->arguments[call->count++] = first;
}

/* On a little-endian host, that serves for a letter too. */
static void add_number(lapack_call *call, size_t value) {
    call->numbers[call->count] = (int)value;
    add_array(call, &call->numbers[call->count], 0);
}

static void add_operand(lapack_call *call, const cn_entry *entry, const cn_solve_array *array,
                        size_t operand) {
    static int unused_info;
    size_t i = 0;
    while (i < entry->problem->array_count && entry->problem->operands[i] != operand)
        i++;
    add_array(call, array->access ? entry->arrays[i] : &unused_info,
              array->access ? array->batch_stride * cn_types[array->type].bytes : 0);
    if (operand <= CN_SOLVE_B)
        add_number(call, array->leading);
}

clnum_status lapack_prepare(cn_entry *entry) {
    const cn_problem *problem = entry->problem;
    const clnum_solve_desc *desc = &problem->solve;
    const cn_solve_problem sizes = cn_solve_problem_of(desc);
    const bool complex_valued = cn_types[problem->type].complex_valued;
    const size_t work = desc->routine >= CLNUM_SYEVD
                            ? 2 * sizes.n * (sizes.n + 64) + 1
                            : 128 * (sizes.n + sizes.k + (desc->side == CLNUM_RIGHT ? sizes.m : 0)) + 8192,
                 work_bytes = cn_round_up(work * cn_types[problem->type].bytes, 16);
    CN_TRY(create_state(entry, sizeof(lapack_call) + 3 * work_bytes));
    lapack_call *call = entry->state;
    *(void **)&call->routine = find_routine(problem);
    static const char letters[] = "MNKIUTSJ";
    const size_t values[] = {sizes.m,
                             sizes.n,
                             sizes.k,
                             1,
                             (size_t)"LU"[desc->triangle],
                             (size_t)(complex_valued ? "NTC" : "NTT")[desc->op],
                             (size_t)"LR"[desc->side],
                             (size_t)"VN"[desc->values_only]};
    const char *free_work = call->work;
    for (const char *letter = signatures[desc->routine]; *letter; letter++) {
        if (*letter == '+') {
            letter += !complex_valued;
        } else if (*letter == 'W') {
            add_array(call, free_work, 0);
            add_number(call, work);
            free_work += work_bytes;
        } else if (strchr(letters, *letter)) {
            add_number(call, values[strchr(letters, *letter) - letters]);
        } else {
            add_operand(call, entry, &sizes.arrays[*letter - '0'], (size_t)(*letter - '0'));
        }
    }
    return CLNUM_OK;
}

void lapack_run(const cn_entry *entry) {
    const lapack_call *call = entry->state;
    for (size_t item = 0; item < entry->problem->batch; item++) {
        /* The lengths of its letters follow a routine's own arguments. */
        const char *at[MOST_ARGUMENTS];
        for (size_t i = 0; i < MOST_ARGUMENTS; i++)
            at[i] = i < call->count ? call->arguments[i] + item * call->strides[i] : (const char *)1;
        call->routine(at[0], at[1], at[2], at[3], at[4], at[5], at[6], at[7], at[8], at[9], at[10], at[11],
                      at[12], at[13], at[14], at[15], 1, 1);
    }
}
