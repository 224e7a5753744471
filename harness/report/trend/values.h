#ifndef GFXBUDGET_REPORT_TREND_VALUES_H
#define GFXBUDGET_REPORT_TREND_VALUES_H

#include "base/id_map.h"
#include "trend/trend.h"

/* The points of the series that are being drawn, loaded ahead in batches. Zeroed, it holds none. */
struct trend_values {
    struct series *batch;
    size_t count;
    struct id_map by_summary; /* by the address of a trend_series */
};

/* Series in the order in which they will be drawn. */
struct series_queue {
    const struct trend_series **items;
    size_t count;
};

/*
 * The points of the first series in `now`, valid until the next call. If they must be loaded, those
 * of the rest of `now` and then of `later` come along, as far as one batch goes.
 */
const struct series *trend_values_get(struct trend_values *values, const struct trend *trend,
                                      struct series_queue now, struct series_queue later);
void trend_values_release(struct trend_values *values);

#endif
