#ifndef GFXBUDGET_VERDICT_ACCEPT_GRID_H
#define GFXBUDGET_VERDICT_ACCEPT_GRID_H

#include "base/id_map.h"
#include "verdict/accept/cover.h"

/* A run's figures by device, scene, pass and metric, each with the bounds that would suit it. */

enum bound_form { FORM_VALUE, FORM_CHANGE, FORM_COUNT };

/* The values of `up_to` that allow enough and not too much. A higher one is always looser. */
struct bounds {
    double least;
    double most;
};

struct cell {
    size_t place[AXIS_COUNT];
    size_t order; /* in the run */
    enum figure_state state;
    struct bounds bounds[FORM_COUNT];
    const struct judged_figure **figures; /* those that are not FIGURE_UNCHANGED */
    size_t figure_count;
    int boxes; /* how many cover it */
};

/* The first place among the passes. Its name is NULL. */
enum { WHOLE_SCENE };

struct grid {
    struct text_list names[AXIS_COUNT];
    struct cell **cells;
    size_t cell_count;
    struct id_map by_place;
    bool *measured; /* for each device and scene */
};

void grid_make(struct grid *grid, const struct judged_run *run, struct arena *arena);
void grid_release(struct grid *grid);
/* NULL where the run compared nothing. */
struct cell *grid_cell(const struct grid *grid, const size_t place[AXIS_COUNT]);
/* Whether the place's scene was measured on its device. */
bool grid_has_scene(const struct grid *grid, const size_t place[AXIS_COUNT]);

bool bounds_are_empty(struct bounds bounds);
/* Keeps what both allow. False if that is nothing. */
bool bounds_narrow(struct bounds *bounds, struct bounds other);

#endif
