/* What all solvers share: their descriptors, layouts and references. */
#include "support.h"

START_TEST(cholesky) {
    check_problem(context_of(_i), "potrf:f32:150");
}
END_TEST

void add_tests(TCase *tests) {
    ADD_FOR_FAMILIES(tests, cholesky);
}
