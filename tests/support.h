/* What the suites share: contexts, seeded random numbers, and arrays that notice stray writes. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include "problem/problem.h"
#include "runtime/context.h"

#include <check.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each suite defines this. */
void add_tests(TCase *tests);

/* On another device the nvidia family runs with the portable forms of its primitives. */
enum { NATIVE, PORTABLE, NVIDIA, FAMILIES };
clnum_context *context_of(int family);
#define ADD_FOR_FAMILIES(tests, test) tcase_add_loop_test(tests, test, 0, FAMILIES)

/* The caller releases it. */
clnum_context *new_context(clnum_context_desc desc);

#define OK(call)                                                                                             \
    do {                                                                                                     \
        if ((call) != CLNUM_OK)                                                                              \
            ck_abort_msg("%s: %.1500s", #call, clnum_error_message());                                       \
    } while (0)

#define REFUSED(call, status, words)                                                                         \
    do {                                                                                                     \
        ck_assert_int_eq(call, status);                                                                      \
        ck_assert_msg(strstr(clnum_error_message(), words) != NULL, "\"%.1500s\" lacks \"%s\"",              \
                      clnum_error_message(), words);                                                         \
    } while (0)

/* Whether $TEST_COUNT is set, as by `make check-long`. */
bool is_long_run(void);

/* Every test starts from one seed; $TEST_SEED changes it. */
size_t random_below(size_t bound);
bool one_in(size_t count);
#define RANDOM_OF(array) ((array)[random_below(CN_COUNT(array))])
cn_complex random_value(clnum_type type);

/* Checks a problem in the syntax of `clnum check`. */
void check_problem(clnum_context *context, const char *text);

/* A device array and its image on the host. It starts with all bits set, which is a NaN, between guard zones.
 */
typedef struct guarded {
    clnum_context *context;
    clnum_type type;
    clnum_array array;
    size_t bytes;
    unsigned char *before, *after;
} guarded;

/* Elements `lowest` to `highest` exist, at an odd or an aligned offset. */
guarded guarded_create(clnum_context *context, clnum_type type, ptrdiff_t lowest, ptrdiff_t highest);
void *guarded_at(const guarded *data, ptrdiff_t index);
cn_complex guarded_get(const guarded *data, ptrdiff_t index);

/* Returns the value as it was rounded. */
cn_complex guarded_set(const guarded *data, ptrdiff_t index, cn_complex value);
void guarded_upload(const guarded *data);
void guarded_download(const guarded *data);

/* Returns a downloaded element, and allows it to have changed. */
cn_complex guarded_take(const guarded *data, ptrdiff_t index);

/* Fails if anything changed that was not taken. */
void guarded_finish(guarded *data, const char *what);

static inline long double distance_between(cn_complex a, cn_complex b) {
    return hypotl(a.re - b.re, a.im - b.im);
}

#endif
