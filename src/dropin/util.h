/* All that the drop-ins have of the library, and a few macros. */
#ifndef CN_DROPIN_UTIL_H
#define CN_DROPIN_UTIL_H

#include "clnum.h"

#include <stdlib.h>
#include <sys/param.h> /* MIN, MAX, howmany and roundup */

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Returns from the caller if `call` fails. */
#define TRY(call)                                                                                            \
    do {                                                                                                     \
        const clnum_status outcome = (call);                                                                 \
        if (outcome != CLNUM_OK)                                                                             \
            return outcome;                                                                                  \
    } while (0)

#endif
