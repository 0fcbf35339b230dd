/* What a run is given besides its arrays. */
#ifndef CN_RUN_OPTIONS_H
#define CN_RUN_OPTIONS_H

#include "clnum.h"

/* The options behind `events` if they are from clnum_with; otherwise null. */
const clnum_run_options *cn_run_options(const clnum_events *events);

#endif
