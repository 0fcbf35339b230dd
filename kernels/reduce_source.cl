/* What a reduction reads: the caller's items, or the partial results of an earlier launch. */
#if FROM_PARTIALS
typedef partial source;
#undef term
#define term(x, y, index) (x)
#else
typedef item source;
#endif
