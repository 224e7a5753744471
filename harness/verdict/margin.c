#include "verdict/margin.h"

#include <math.h>

bool edge_is_crossed(struct edge edge, double value)
{
    /* A figure that equals its limit on paper may be a rounding error past it. */
    double slack = 1e-12 * fabs(edge.value);
    return edge.is_floor ? value < edge.value - slack : value > edge.value + slack;
}

double edge_harm(struct edge edge, double from, double to)
{
    return edge.is_floor ? from - to : to - from;
}

struct edge limit_warning_edge(const struct limit *limit)
{
    return (struct edge){limit->warn.value, limit->warn_below, "warning level"};
}

bool limit_nearest_edge(const struct limit *limit, double value, struct edge *edge)
{
    bool use_floor = limit->min.present &&
                     (!limit->max.present || value - limit->min.value < limit->max.value - value);
    *edge = use_floor ? (struct edge){limit->min.value, true, "minimum"}
                      : (struct edge){limit->max.value, false, "limit"};
    return limit->min.present || limit->max.present;
}

bool check_is_past_warning(const struct check *check)
{
    return check->kind == CHECK_BUDGET && check->verdict == VERDICT_WARN &&
           !check->origin.is_excused;
}

struct optional check_reference(const struct check *check)
{
    if (!check->limit || !check->value.present)
        return (struct optional){0};
    if (check->kind != CHECK_BUDGET)
        return check->baseline.present ? optional_of(check->baseline.level) : (struct optional){0};
    struct edge edge = {0};
    bool bounded = limit_nearest_edge(check->limit, check->value.value, &edge);
    return bounded && !check_is_past_warning(check) ? optional_of(edge.value) : check->limit->warn;
}

double check_margin(const struct check *check)
{
    struct optional reference = check_reference(check);
    if (!reference.present || reference.value == check->value.value)
        return 0;
    return reference.value == 0 ? 1 : fabs(check->value.value / reference.value - 1);
}

const char *margin_text(double value, double reference, struct arena *arena)
{
    double percent = 100 * fabs(value - reference) / fabs(reference);
    /* A figure that equals its limit on paper may be a rounding error from it. */
    if (percent < 0.1)
        return percent < 1e-10 ? "0%" : "<0.1%";
    return arena_strdup(arena,
                        quantity_format_digits(percent, UNIT_PERCENT, percent < 100 ? 2 : 3).text);
}
