#include "gate/window.h"

#include <string.h>

#include "base/memory.h"

struct window window_of(const double *values, size_t count)
{
    struct window window = {0};
    for (size_t i = 0; i < count; i++)
        window_add(&window, values[i]);
    return window;
}

/* Counting has no branch to mispredict, which a search of so few values would. */
static size_t rank_of(const double *sorted, double value)
{
    size_t rank = 0;
    for (size_t i = 0; i < BASELINE_RUNS; i++)
        rank += sorted[i] < value;
    return rank;
}

static void replace_sorted(double *sorted, double old, double value)
{
    size_t from = rank_of(sorted, old);
    size_t to = rank_of(sorted, value);
    if (to > from)
        memmove(sorted + from, sorted + from + 1, (--to - from) * sizeof value);
    else
        memmove(sorted + to + 1, sorted + to, (from - to) * sizeof value);
    sorted[to] = value;
}

void window_add(struct window *window, double value)
{
    if (window->count < BASELINE_RUNS)
        sorted_insert(window->sorted, window->count, value);
    else
        replace_sorted(window->sorted, *window_last(window, BASELINE_RUNS), value);
    if (window->count == ARRAY_LENGTH(window->values))
        memmove(window->values, window->values + 1, --window->count * sizeof value);
    window->values[window->count++] = value;
    window->knows_noise = false;
}

size_t window_runs(const struct window *window)
{
    return window->count < BASELINE_RUNS ? window->count : BASELINE_RUNS;
}

double window_level(const struct window *window)
{
    return sorted_level(window->sorted, window_runs(window));
}

double window_noise(struct window *window)
{
    if (!window->knows_noise)
        window->noise = sorted_noise(window->sorted, window_runs(window));
    window->knows_noise = true;
    return window->noise;
}

const double *window_last(const struct window *window, size_t count)
{
    return window->values + window->count - count;
}
