/* Problems as the `clnum` command and the benchmarks name them: trials on dense arrays. */
#ifndef CN_PROBLEM_H
#define CN_PROBLEM_H

#include "problem/routines.h"
#include "trial/trial.h"

enum { CN_MAX_PROBLEM_TEXT = 512, CN_MAX_WORDS = 32, CN_MAX_ARRAYS = 4 };

typedef enum cn_operation {
    CN_FFT,
    CN_CONVOLUTION,
    CN_GEMM,
    CN_SCAN,
    CN_REDUCE,
    CN_SELECT,
    CN_BLAS_ROUTINE,
    CN_SOLVE
} cn_operation;

typedef struct cn_problem cn_problem;

/* The colon-separated words of a problem, in lower case. A parser clears those that it has understood. */
typedef struct cn_words {
    size_t count;
    char *of[CN_MAX_WORDS];
} cn_words;

typedef struct cn_problem_class {
    clnum_status (*parse)(cn_words *words, cn_problem *problem);
    cn_trial (*trial)(const cn_problem *problem);
    clnum_status (*run)(const cn_problem *problem, clnum_context *context, clnum_plan *plan,
                        const clnum_array *arrays);
} cn_problem_class;

extern const cn_problem_class cn_fft_problems, cn_gemm_problems, cn_scan_problems, cn_select_problems,
    cn_routine_problems, cn_solve_problems;

struct cn_problem {
    char text[CN_MAX_PROBLEM_TEXT], parameters[CN_MAX_PROBLEM_TEXT];
    const cn_problem_class *methods;
    cn_operation operation;
    clnum_type type;
    size_t rank, shape[CLNUM_MAX_RANK], batch;
    bool in_place, inverse, exclusive, quick, reproducible, columns, partition;
    size_t segment;
    clnum_fft_kind kind;
    clnum_operator op;
    char transposes[3]; /* 'n', 't' or 'c' for each matrix */
    const cn_named_routine *routine;
    cn_blas_job job; /* without buffers */
    clnum_solve_desc solve;
    size_t array_count, output;
    cn_data arrays[CN_MAX_ARRAYS];
    size_t operands[CN_MAX_ARRAYS]; /* which of the plan's each array is */
    double flops;
    size_t bytes; /* that must be read and written */
};

clnum_status cn_problem_parse(const char *text, cn_problem *problem);
clnum_plan_options cn_problem_options(const cn_problem *problem);

/* A one-call routine's plan is only for its description. */
clnum_status cn_problem_plan(const cn_problem *problem, clnum_context *context, clnum_plan **plan);
clnum_status cn_problem_expect(const cn_problem *problem, cn_expectation *expected);

/* Measures results that have no expected elements; `results` has the arrays in the problem's order. */
clnum_status cn_problem_judge(const cn_problem *problem, const cn_results *results, cn_deviation *deviation);

/* For parsers. Each names what is wrong. */
clnum_status cn_parse_choice(cn_words *words, size_t at, const char *what, const char *const *names,
                             size_t count, size_t *choice);
clnum_status cn_parse_shape(cn_words *words, size_t at, size_t least_length, cn_problem *problem);
clnum_status cn_parse_count(cn_words *words, const char *name, size_t *count);
bool cn_parse_flag(cn_words *words, const char *name);
const char *cn_parse_value(cn_words *words, const char *name);

/* Adds an array of the product of `count` and `batch` elements, and counts its bytes. */
clnum_status cn_problem_add_array(cn_problem *problem, clnum_type type, size_t count, size_t batch,
                                  bool is_read);

/* A growing list of problems. */
typedef struct cn_problem_list {
    cn_problem *problems;
    size_t count;
} cn_problem_list;

clnum_status cn_list_add(cn_problem_list *list, const char *text);
clnum_status cn_list_read(cn_problem_list *list, const char *path);

#endif
