#ifndef GFXBUDGET_REPORT_OVERRUN_H
#define GFXBUDGET_REPORT_OVERRUN_H

#include "report/outline.h"

/* The series behind a check, or NULL where there is none worth drawing. */
const struct timeline *finding_timeline(const struct finding *finding);
/*
 * When in the scene it was past its limit, as "over the limit from 4 s to 9 s", or NULL. For a
 * statistic such as `.max` it ends in the time of the worst sample.
 */
const char *overrun_text(const struct finding *finding, struct arena *arena);

#endif
