/* The caller's OpenCL C inside the library's kernels. It may use any name that does not begin with clnum_ or
 * CLNUM_: where one is also the library's, the caller's is renamed. Templates give that prefix to the names
 * that they paste together, since those cannot be seen. */
#ifndef CN_USER_CODE_H
#define CN_USER_CODE_H

#include "runtime/text.h"

/* Appends `code`, with its own line numbers. `shared` lists, with spaces between them, the names that both
 * sides use: those that the code defines for the library, and the types that the library defines for it. The
 * prelude's types need no mention. */
void cn_add_user_code(cn_text *text, const char *code, const char *shared);

/* Does that renaming in a whole, expanded program. */
void cn_separate_user_names(cn_text *program);

/* Whether `function` would fault on a null pointer as its last argument: it uses that argument, and `code`
 * tests no pointer for null. */
[[nodiscard]] clnum_status cn_user_code_needs_pointer(const char *code, const char *function, bool *needs);

#endif
