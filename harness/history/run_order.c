#include "history/run_order.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

static uint64_t hash_with(uint64_t hash, const char *text)
{
    return hash * 31 + (text ? text_hash(text, strlen(text)) : 0);
}

void run_order_add(struct run_order *order, const struct history_run *run)
{
    struct arena *arena = &order->arena;
    uint64_t hash = text_hash((const char *)&run->date, sizeof run->date);
    hash = hash_with(hash_with(hash_with(hash, run->title), run->branch), run->commit);
    if (id_map_find(&order->seen, hash))
        return;
    id_map_put(&order->seen, hash, order);
    *ARENA_PUSH(arena, order->runs, order->count) =
        (struct history_run){.title = arena_strdup(arena, run->title),
                             .branch = arena_strdup(arena, run->branch),
                             .date = run->date,
                             .commit = arena_strdup(arena, run->commit),
                             .url = arena_strdup(arena, run->url)};
}

/* Steps forwards in time less steps backwards. A table sorted by device has a few of the other. */
static int64_t direction(const struct run_order *order)
{
    int64_t sum = 0;
    const struct history_run *runs = order->runs;
    for (size_t i = 1; i < order->count; i++)
        sum += (runs[i].date > runs[i - 1].date) - (runs[i].date < runs[i - 1].date);
    return sum;
}

bool run_order_is_unknown(const struct run_order *order)
{
    bool tied = false;
    for (size_t i = 1; i < order->count; i++)
        tied |= order->runs[i].date == order->runs[i - 1].date &&
                !text_equal(order->runs[i].commit, order->runs[i - 1].commit);
    return tied && direction(order) == 0;
}

void run_order_store(const struct run_order *order, struct history *history, bool newest_first)
{
    bool backwards = newest_first || direction(order) < 0;
    struct history_run *runs = xcalloc(order->count, sizeof *runs);
    for (size_t i = 0; i < order->count; i++)
        runs[i] = order->runs[backwards ? order->count - 1 - i : i];
    history_add_runs(history, runs, order->count);
    free(runs);
}

void run_order_release(struct run_order *order)
{
    id_map_release(&order->seen);
    arena_release(&order->arena);
}
