#include "verdict/moved.h"

#include <math.h>

#include "base/statistics.h"
#include "verdict/pass_wording.h"

/* A smaller change explains no failure. */
static const double least_size = 0.01;
/* Below this share of its usual scale, a figure doubles without any effect on the frame. */
static const double negligible_scale = 0.25;

/* A metric whose row has no weight explains a cost more than it makes it. */
struct diff_weight metric_diff_weight(const struct metric *metric)
{
    if (metric->weight.importance > 0)
        return metric->weight;
    switch (metric->unit) {
    case UNIT_PERCENT:
        return (struct diff_weight){.importance = 0.15, .scale = 100};
    case UNIT_PER_SECOND:
        return (struct diff_weight){.importance = 0.1, .scale = 10e6};
    case UNIT_BYTES_PER_SECOND:
        return (struct diff_weight){.importance = 0.1, .scale = 2e9};
    default:
        return (struct diff_weight){.importance = 0.1, .scale = 10};
    }
}

bool figure_can_move(const struct figure *figure)
{
    return figure->value.present && isfinite(figure->value.value) &&
           metric_key_is_plain(figure->key);
}

static void insert(struct moved_figures *moved, struct moved_figure figure)
{
    size_t place = moved->count;
    moved->count += moved->count < MOST_MOVED_FIGURES;
    for (; place > 0 && moved->items[place - 1].size < figure.size; place--)
        if (place < MOST_MOVED_FIGURES)
            moved->items[place] = moved->items[place - 1];
    if (place < MOST_MOVED_FIGURES)
        moved->items[place] = figure;
}

void moved_figures_offer(struct moved_figures *moved, const struct figure *after, double *before,
                         size_t count)
{
    if (count == 0)
        return;
    struct moved_figure figure = {
        .key = after->key, .before = statistics_median(before, count), .after = after->value.value};
    double beyond = fmax(before[0] - figure.after, figure.after - before[count - 1]);
    double scale = negligible_scale * metric_diff_weight(after->key.metric).scale;
    figure.size = beyond / fmax(scale, fmax(fabs(figure.before), fabs(figure.after)));
    if (figure.size >= least_size)
        insert(moved, figure);
}

struct moved_figures moved_figures_of_repeats(const struct repeats *before, const char *before_name,
                                              const struct measurement *after)
{
    struct moved_figures moved = {.before_name = before_name};
    struct arena scratch = {0};
    for (size_t i = 0; i < after->figure_count; i++) {
        const struct figure *now = &after->figures[i];
        const char *reason = NULL;
        double *values =
            figure_can_move(now) ? repeats_values(before, now->key, &scratch, &reason) : NULL;
        if (values)
            moved_figures_offer(&moved, now, values, before->count);
    }
    arena_release(&scratch);
    return moved;
}

const char *moved_figure_text(const struct moved_figure *figure, struct arena *arena)
{
    enum unit unit = figure->key.metric->unit;
    double before = figure->before;
    double percent = before == 0 ? 0 : 100 * (figure->after - before) / fabs(before);
    int digits = digits_to_tell_apart(before, figure->after, unit);
    return arena_printf(
        arena, "%s%s (%s to %s)", figure_title(figure->key, arena),
        before == 0 ? "" : arena_printf(arena, " %+.*f%%", fabs(percent) < 9.95, percent),
        quantity_format_digits(before, unit, digits).text,
        quantity_format_digits(figure->after, unit, digits).text);
}
