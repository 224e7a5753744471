#ifndef GFXBUDGET_VERDICT_MARGIN_H
#define GFXBUDGET_VERDICT_MARGIN_H

#include "verdict/result.h"

/* How far a figure is from what it is held to. Reports print it, and order problems by it. */

/* One side of a limit. */
struct edge {
    double value;
    bool is_floor;
    const char *noun;
};

bool edge_is_crossed(struct edge edge, double value);
/* How far a change goes in the direction that crosses the edge; negative for the other way. */
double edge_harm(struct edge edge, double from, double to);
/* The bound that the value is past, or else the one it is nearest to. False without a bound. */
bool limit_nearest_edge(const struct limit *limit, double value, struct edge *edge);
struct edge limit_warning_edge(const struct limit *limit);

/* Whether it is a budget's check that passed its warning level, and no limit. */
bool check_is_past_warning(const struct check *check);
/* Its baseline, the warning level that it passed, or else its nearest limit. */
struct optional check_reference(const struct check *check);
/* The distance as a share of the reference. Any step from a reference of zero counts as 1. */
double check_margin(const struct check *check);
/* "27%", "6.7%" or "<0.1%", from a reference that is not zero. */
const char *margin_text(double value, double reference, struct arena *arena);

#endif
