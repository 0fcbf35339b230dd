/* What the drop-in knows of the plans that the program holds. A handle is the host FFTW's own plan, so it is
 * safe in any function of FFTW; one that is not in the table is simply left to the host. */
#ifndef CN_FFTW_TABLE_H
#define CN_FFTW_TABLE_H

#include "dropin/fftw_plan.h"

/* Takes no lock. */
cn_fftw_plan *cn_table_find(const void *handle);

/* Enters a new handle, or with a null `plan` leaves it out. Returns what an earlier handle at that address
 * had left behind, if FFTW destroyed it unseen. */
cn_fftw_plan *cn_table_enter(const void *handle, cn_fftw_plan *plan);

void cn_table_add_copy(const void *handle);

/* Returns whether that was the last copy, and if so gives its plan, or null. */
bool cn_table_drop_copy(const void *handle, cn_fftw_plan **plan);

#endif
