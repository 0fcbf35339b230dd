/* Guards against drivers that miscompile. */
#ifndef CN_VERIFY_H
#define CN_VERIFY_H

#include "runtime/plan.h"
#include "trial/trial.h"

/* On a driver that the project has not tested, runs the plan's new programs once against the reference.
 * `trial` has the plan's descriptor. CLNUM_ERROR_UNSUPPORTED means a wrong result. */
[[nodiscard]] clnum_status cn_verify(const clnum_plan *plan, const cn_trial *trial);

#endif
