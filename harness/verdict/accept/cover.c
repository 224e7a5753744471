#include "verdict/accept/cover.h"

#include <stdlib.h>

#include "base/memory.h"
#include "verdict/accept/grid.h"

/* The smallest cover by boxes is NP-hard to find, so boxes are grown greedily, side by side. */
static const enum axis growth_orders[][AXIS_COUNT] = {
    {AXIS_DEVICE, AXIS_PASS, AXIS_METRIC, AXIS_SCENE},
    {AXIS_DEVICE, AXIS_SCENE, AXIS_PASS, AXIS_METRIC},
    {AXIS_PASS, AXIS_METRIC, AXIS_DEVICE, AXIS_SCENE},
    {AXIS_METRIC, AXIS_PASS, AXIS_SCENE, AXIS_DEVICE},
    {AXIS_SCENE, AXIS_DEVICE, AXIS_METRIC, AXIS_PASS},
    {AXIS_SCENE, AXIS_METRIC, AXIS_PASS, AXIS_DEVICE},
};

/* Some names of each axis, and all their combinations. */
struct box {
    struct side {
        size_t *places;
        size_t count;
    } sides[AXIS_COUNT];
    enum bound_form form;
    struct bounds bounds; /* those that suit all its cells */
    size_t gain;          /* its regressions that no other box covers */
};

struct boxes {
    struct box *items;
    size_t count;
};

/* Steps through a box's combinations, like the digits of a counter. A zeroed cursor is the first.
 */
struct cursor {
    size_t digits[AXIS_COUNT];
    bool done;
    size_t place[AXIS_COUNT];
};

static bool box_next(const struct box *box, struct cursor *cursor)
{
    if (cursor->done)
        return false;
    for (size_t axis = 0; axis < AXIS_COUNT; axis++)
        cursor->place[axis] = box->sides[axis].places[cursor->digits[axis]];
    size_t axis = 0;
    while (axis < AXIS_COUNT && ++cursor->digits[axis] == box->sides[axis].count)
        cursor->digits[axis++] = 0;
    cursor->done = axis == AXIS_COUNT;
    return true;
}

/* The box with one name in place of a side. */
static struct box slice_of(const struct box *box, enum axis axis, size_t *place)
{
    struct box slice = *box;
    slice.sides[axis] = (struct side){place, 1};
    return slice;
}

/* Adds the name if all that it brings fits, and some of that is in the state `sought`. */
static void try_name(const struct grid *grid, struct box *box, enum axis axis, size_t place,
                     enum figure_state sought, struct arena *arena)
{
    struct box slice = slice_of(box, axis, &place);
    bool brings_something = false;
    for (struct cursor at = {0}; box_next(&slice, &at);) {
        const struct cell *cell = grid_cell(grid, at.place);
        if (!cell && grid_has_scene(grid, at.place))
            continue;
        if (!cell || cell->state == FIGURE_UNCHANGED ||
            !bounds_narrow(&slice.bounds, cell->bounds[box->form]))
            return;
        slice.gain += cell->state == FIGURE_REGRESSED && !cell->boxes;
        brings_something |= cell->state == sought && !cell->boxes;
    }
    if (!brings_something)
        return;
    *ARENA_PUSH(arena, box->sides[axis].places, box->sides[axis].count) = place;
    box->bounds = slice.bounds;
    box->gain = slice.gain;
}

static bool side_has(const struct side *side, size_t place)
{
    for (size_t i = 0; i < side->count; i++)
        if (side->places[i] == place)
            return true;
    return false;
}

static void grow(const struct grid *grid, struct box *box, enum axis axis, enum figure_state sought,
                 struct arena *arena)
{
    /* A value suits one metric, and an entry is either for passes or for whole scenes. */
    bool is_fixed = (axis == AXIS_METRIC && box->form == FORM_VALUE) ||
                    (axis == AXIS_PASS && box->sides[axis].places[0] == WHOLE_SCENE);
    for (size_t place = 0; !is_fixed && place < grid->names[axis].count; place++)
        if ((axis != AXIS_PASS || place != WHOLE_SCENE) && !side_has(&box->sides[axis], place))
            try_name(grid, box, axis, place, sought, arena);
}

/* A name that brought only what is covered may bring more once another side has grown. */
static void grow_fully(const struct grid *grid, struct box *box, const enum axis *order,
                       struct arena *arena)
{
    for (size_t before = 0; box->gain > before;) {
        before = box->gain;
        for (size_t step = 0; step < AXIS_COUNT; step++)
            grow(grid, box, order[step], FIGURE_REGRESSED, arena);
    }
}

static enum bound_form last_form(enum form_preference preference)
{
    return preference == PREFER_ONLY_VALUES ? FORM_VALUE : FORM_CHANGE;
}

/* One way to search: in which of the orders a box is grown. */
struct strategy {
    enum form_preference preference;
    size_t first_order;
    size_t order_count;
};

static struct box box_of(const struct cell *seed, enum bound_form form, struct arena *arena)
{
    struct box box = {.form = form, .bounds = seed->bounds[form], .gain = 1};
    for (size_t axis = 0; axis < AXIS_COUNT; axis++)
        *ARENA_PUSH(arena, box.sides[axis].places, box.sides[axis].count) = seed->place[axis];
    return box;
}

static struct box largest_box(const struct grid *grid, const struct cell *seed,
                              const struct strategy *strategy, struct arena *arena)
{
    enum bound_form last =
        bounds_are_empty(seed->bounds[FORM_CHANGE]) ? FORM_VALUE : last_form(strategy->preference);
    enum bound_form first = strategy->preference == PREFER_CHANGES ? last : FORM_VALUE;
    struct box best = box_of(seed, first, arena);
    for (enum bound_form form = first; form <= last; form++) {
        for (size_t i = 0; i < strategy->order_count; i++) {
            struct box box = box_of(seed, form, arena);
            grow_fully(grid, &box, growth_orders[strategy->first_order + i], arena);
            best = box.gain > best.gain ? box : best;
        }
    }
    /* Last, so that a suspect never takes the place of a regression. */
    grow(grid, &best, AXIS_DEVICE, FIGURE_SUSPECTED, arena);
    return best;
}

static void count_box(const struct grid *grid, const struct box *box, int step)
{
    for (struct cursor at = {0}; box_next(box, &at);) {
        struct cell *cell = grid_cell(grid, at.place);
        if (cell)
            cell->boxes += step;
    }
}

static bool is_needed(const struct grid *grid, const struct box *box)
{
    for (struct cursor at = {0}; box_next(box, &at);) {
        const struct cell *cell = grid_cell(grid, at.place);
        if (cell && cell->state == FIGURE_REGRESSED && cell->boxes == 1)
            return true;
    }
    return false;
}

/* Along one scale, taking the loosest bound first gives the fewest groups. */
static int loosest_first(const void *a, const void *b, void *form)
{
    const struct cell *first = *(struct cell *const *)a;
    const struct cell *second = *(struct cell *const *)b;
    double one = first->bounds[*(enum bound_form *)form].least;
    double other = second->bounds[*(enum bound_form *)form].least;
    if (one != other)
        return one > other ? -1 : 1;
    return (first->order > second->order) - (first->order < second->order);
}

static struct boxes find_boxes(const struct grid *grid, const struct strategy *strategy,
                               struct arena *arena)
{
    enum bound_form last = last_form(strategy->preference);
    if (grid->cell_count)
        qsort_r(grid->cells, grid->cell_count, sizeof(struct cell *), loosest_first, &last);
    for (size_t i = 0; i < grid->cell_count; i++)
        grid->cells[i]->boxes = 0;
    struct boxes found = {0};
    for (size_t i = 0; i < grid->cell_count; i++) {
        if (grid->cells[i]->state != FIGURE_REGRESSED || grid->cells[i]->boxes)
            continue;
        struct box box = largest_box(grid, grid->cells[i], strategy, arena);
        count_box(grid, &box, 1);
        *ARENA_PUSH(arena, found.items, found.count) = box;
    }
    struct boxes needed = {0};
    for (size_t i = 0; i < found.count; i++) {
        if (is_needed(grid, &found.items[i]))
            *ARENA_PUSH(arena, needed.items, needed.count) = found.items[i];
        else
            count_box(grid, &found.items[i], -1);
    }
    return needed;
}

/* The largest box may cut up the others, so covers in a single order are tried as well. */
static struct boxes fewest_boxes(const struct grid *grid, enum form_preference preference,
                                 struct arena *arena)
{
    struct boxes best =
        find_boxes(grid, &(struct strategy){preference, 0, ARRAY_LENGTH(growth_orders)}, arena);
    for (size_t i = 0; best.count > 1 && i < ARRAY_LENGTH(growth_orders); i++) {
        struct boxes other = find_boxes(grid, &(struct strategy){preference, i, 1}, arena);
        best = other.count < best.count ? other : best;
    }
    return best;
}

/* A device that lacks the box's metrics does not count, but one that was not measured does. */
static bool has_every_device(const struct grid *grid, const struct box *box)
{
    for (size_t device = 0; device < grid->names[AXIS_DEVICE].count; device++) {
        if (side_has(&box->sides[AXIS_DEVICE], device))
            continue;
        struct box slice = slice_of(box, AXIS_DEVICE, &device);
        for (struct cursor at = {0}; box_next(&slice, &at);)
            if (grid_cell(grid, at.place) || !grid_has_scene(grid, at.place))
                return false;
    }
    return box->sides[AXIS_DEVICE].count > 1;
}

static struct cover_group group_of(const struct grid *grid, const struct box *box,
                                   struct arena *arena)
{
    struct cover_group group = {.has_every_device = has_every_device(grid, box),
                                .relative = box->form == FORM_CHANGE,
                                .change = box->bounds.least};
    for (size_t axis = 0; axis < AXIS_COUNT; axis++)
        for (size_t place = 0; place < grid->names[axis].count; place++)
            if (grid->names[axis].items[place] && side_has(&box->sides[axis], place))
                text_list_add(&group.names[axis], arena, grid->names[axis].items[place]);
    for (struct cursor at = {0}; box_next(box, &at);) {
        const struct cell *cell = grid_cell(grid, at.place);
        for (size_t i = 0; cell && i < cell->figure_count; i++)
            *ARENA_PUSH(arena, group.figures, group.figure_count) = cell->figures[i];
    }
    return group;
}

static const struct judged_figure *first_figure(const struct cover_group *group)
{
    const struct judged_figure *first = group->figures[0];
    for (size_t i = 1; i < group->figure_count; i++)
        first = group->figures[i] < first ? group->figures[i] : first;
    return first;
}

static int in_order_of_run(const void *a, const void *b)
{
    const struct judged_figure *first = first_figure(a);
    const struct judged_figure *second = first_figure(b);
    return (first > second) - (first < second);
}

struct cover cover_find(const struct judged_run *run, enum form_preference preference,
                        struct arena *arena)
{
    struct arena scratch = {0};
    struct grid grid;
    grid_make(&grid, run, &scratch);
    struct boxes boxes = fewest_boxes(&grid, preference, &scratch);
    if (preference == PREFER_FEWEST) {
        struct boxes values = fewest_boxes(&grid, PREFER_ONLY_VALUES, &scratch);
        boxes = values.count <= boxes.count ? values : boxes;
    }
    struct cover cover = {0};
    for (size_t i = 0; i < boxes.count; i++)
        *ARENA_PUSH(arena, cover.groups, cover.count) = group_of(&grid, &boxes.items[i], arena);
    if (cover.count)
        qsort(cover.groups, cover.count, sizeof *cover.groups, in_order_of_run);
    grid_release(&grid);
    arena_release(&scratch);
    return cover;
}

bool cover_has(const struct cover *cover, const struct judged_figure *figure)
{
    for (size_t i = 0; i < cover->count; i++)
        for (size_t j = 0; j < cover->groups[i].figure_count; j++)
            if (cover->groups[i].figures[j] == figure)
                return true;
    return false;
}
