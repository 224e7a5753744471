#include "verdict/accept/grid.h"

#include <math.h>

#include "gate/gate.h"

static const struct bounds no_bounds = {INFINITY, -INFINITY};

bool bounds_are_empty(struct bounds bounds)
{
    return !(bounds.least <= bounds.most);
}

bool bounds_narrow(struct bounds *bounds, struct bounds other)
{
    *bounds = (struct bounds){fmax(bounds->least, other.least), fmin(bounds->most, other.most)};
    return !bounds_are_empty(*bounds);
}

static struct bounds bounds_of(const struct judged_figure *figure, enum bound_form form)
{
    double sign = worse_sign(figure->metric->worse);
    double percent = fabs(figure->value) / 100;
    struct bounds value = {sign * figure->value + ACCEPTED_NOISE_PERCENT * percent,
                           sign * figure->value + COVER_MOST_ROOM_PERCENT * percent};
    if (form == FORM_VALUE)
        return value;
    double from = sign * figure->baseline;
    if (from == 0 || figure->drifted)
        return no_bounds;
    return (struct bounds){(value.least - from) / fabs(from), (value.most - from) / fabs(from)};
}

/* A figure may have been compared both with the history and with a baseline build. */
static void add_figure(struct cell *cell, const struct judged_figure *figure, struct arena *arena)
{
    for (enum bound_form form = 0; form < FORM_COUNT; form++) {
        struct bounds *bounds = &cell->bounds[form];
        if (!cell->figure_count)
            *bounds = bounds_of(figure, form);
        /* Where the two differ widely, the worse value must still be allowed. */
        else if (!bounds_narrow(bounds, bounds_of(figure, form)) && form == FORM_VALUE)
            bounds->most = bounds->least;
    }
    cell->state = figure->state > cell->state ? figure->state : cell->state;
    *ARENA_PUSH(arena, cell->figures, cell->figure_count) = figure;
}

/* Results come scene by scene, so the name is mostly among the last. */
static size_t place_of(struct text_list *names, const char *name, struct arena *arena)
{
    for (size_t i = names->count; i-- > 0;)
        if (text_equal(names->items[i], name))
            return i;
    *ARENA_PUSH(arena, names->items, names->count) = name;
    return names->count - 1;
}

static void find_place(struct grid *grid, struct scene_key key, const char *metric,
                       size_t place[AXIS_COUNT], struct arena *arena)
{
    const char *names[] = {[AXIS_DEVICE] = key.device,
                           [AXIS_SCENE] = key.scene,
                           [AXIS_PASS] = key.pass,
                           [AXIS_METRIC] = metric};
    for (size_t axis = 0; axis < AXIS_COUNT; axis++)
        place[axis] = place_of(&grid->names[axis], names[axis], arena);
}

static uint64_t id_of(const struct grid *grid, const size_t place[AXIS_COUNT])
{
    uint64_t id = 0;
    for (size_t axis = 0; axis < AXIS_COUNT; axis++)
        id = id * grid->names[axis].count + place[axis];
    return id;
}

static bool *measured_flag(const struct grid *grid, const size_t place[AXIS_COUNT])
{
    return &grid->measured[place[AXIS_DEVICE] * grid->names[AXIS_SCENE].count + place[AXIS_SCENE]];
}

void grid_make(struct grid *grid, const struct judged_run *run, struct arena *arena)
{
    *grid = (struct grid){0};
    place_of(&grid->names[AXIS_PASS], NULL, arena);
    struct cell *cells = arena_calloc(arena, run->figure_count, sizeof *cells);
    struct cell *scenes = arena_calloc(arena, run->scene_count, sizeof *scenes);
    for (size_t i = 0; i < run->figure_count; i++)
        find_place(grid, run->figures[i].key, run->figures[i].name, cells[i].place, arena);
    for (size_t i = 0; i < run->scene_count; i++)
        find_place(grid, run->scenes[i].key, NULL, scenes[i].place, arena);

    grid->measured = arena_calloc(arena, grid->names[AXIS_DEVICE].count,
                                  grid->names[AXIS_SCENE].count * sizeof *grid->measured);
    for (size_t i = 0; i < run->scene_count; i++)
        *measured_flag(grid, scenes[i].place) |= run->scenes[i].measured;
    for (size_t i = 0; i < run->figure_count; i++) {
        struct cell *cell = grid_cell(grid, cells[i].place);
        if (!cell) {
            cell = *ARENA_PUSH(arena, grid->cells, grid->cell_count) = &cells[i];
            cell->order = i;
            id_map_put(&grid->by_place, id_of(grid, cell->place), cell);
        }
        if (run->figures[i].state != FIGURE_UNCHANGED)
            add_figure(cell, &run->figures[i], arena);
    }
}

void grid_release(struct grid *grid)
{
    id_map_release(&grid->by_place);
}

struct cell *grid_cell(const struct grid *grid, const size_t place[AXIS_COUNT])
{
    return id_map_find(&grid->by_place, id_of(grid, place));
}

bool grid_has_scene(const struct grid *grid, const size_t place[AXIS_COUNT])
{
    return *measured_flag(grid, place);
}
