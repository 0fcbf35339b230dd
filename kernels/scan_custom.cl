/* The caller's operator, under the names that the cores use. */
typedef accumulator partial, result;

#define nothing identity
#define merge combine
#define term(x, y, index) MAPPED(x, index)
#define finish(total) (total)
