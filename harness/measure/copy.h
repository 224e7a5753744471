#ifndef GFXBUDGET_MEASURE_COPY_H
#define GFXBUDGET_MEASURE_COPY_H

#include "base/text_pool.h"
#include "measure/measurement.h"

/*
 * A copy that needs nothing of the arena that it was measured into, most of which is left over from
 * the work. It has no room to spare, so only its lists of texts can grow. Its texts go to the pool,
 * since those of a run's captures are mostly the same.
 */
struct measurement measurement_copy(const struct measurement *measurement, struct text_pool *pool,
                                    struct arena *arena);

#endif
