/* The result of a line or segment whose elements combine to `total`. An operator defines RESULT_OF_NONE if
 * that is not finish(nothing()).
 * Settings: HAS_INITIAL, if the last argument is a value to start from. */
#if HAS_INITIAL
#define INITIAL_ARGUMENT , result initial
#define RESULT_OF(initial, total, is_empty) finish(merge(partial_of(initial), total))
#else
#define INITIAL_ARGUMENT
#ifdef RESULT_OF_NONE
#define RESULT_OF(initial, total, is_empty) ((is_empty) ? RESULT_OF_NONE : finish(total))
#else
#define RESULT_OF(initial, total, is_empty) finish(total)
#endif
#endif
