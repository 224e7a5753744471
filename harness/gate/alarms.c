#include "gate/alarms.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* Equal for the rises that began in one run, scene and metric, on whatever device. */
static int compare_rises(const struct alarm *a, const struct alarm *b)
{
    const struct series_name *x = a->name;
    const struct series_name *y = b->name;
    const char *texts[][2] = {{x->title, y->title},
                              {x->branch, y->branch},
                              {x->key.scene, y->key.scene},
                              {x->key.pass ? x->key.pass : "", y->key.pass ? y->key.pass : ""},
                              {x->metric, y->metric}};
    int order = history_run_compare(a->began, b->began);
    for (size_t i = 0; !order && i < ARRAY_LENGTH(texts); i++)
        order = strcmp(texts[i][0], texts[i][1]);
    return order;
}

static int by_rise_device_and_run(const void *left, const void *right)
{
    const struct alarm *a = left;
    const struct alarm *b = right;
    int order = compare_rises(a, b);
    order = order ? order : strcmp(a->name->key.device, b->name->key.device);
    return order ? order : history_run_compare(a->point.run, b->point.run);
}

void alarms_keep_failures(struct alarms *alarms)
{
    struct alarm *items = alarms->items;
    if (alarms->count)
        qsort(items, alarms->count, sizeof *items, by_rise_device_and_run);
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < alarms->count; first = end) {
        size_t rising = 0;
        for (; end < alarms->count && !compare_rises(&items[first], &items[end]); end++)
            rising += farm_counts(&items[end].verdict, 1);
        const struct series_name *failed = NULL;
        for (size_t i = first; i < end; i++) {
            struct gate_verdict *verdict = &items[i].verdict;
            if (verdict->status == GATE_SUSPECT && farm_confirms(items[i].odds, rising))
                verdict->status = GATE_REGRESSED;
            if (verdict->status == GATE_REGRESSED && items[i].name != failed) {
                failed = items[i].name;
                items[kept++] = items[i];
            }
        }
    }
    alarms->count = kept;
}
