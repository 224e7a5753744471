#include "verdict/accept/entries.h"

#include <math.h>
#include <string.h>

#include "config/budget_edit.h"
#include "config/values.h"
#include "gate/gate.h"
#include "text/date.h"

static const char *const axis_keys[] = {[AXIS_DEVICE] = "device",
                                        [AXIS_SCENE] = "scene",
                                        [AXIS_PASS] = "pass",
                                        [AXIS_METRIC] = "metric"};

/* Choosing */

/* From then on the history holds no earlier step, by which an entry could be used up or lapse. */
static int64_t regression_start(const struct judged_figure *figure, int64_t date)
{
    if (!figure->against_history)
        return date - date % SECONDS_PER_DAY;
    return figure->last_good.present ? (int64_t)fmin(figure->last_good.value + 1, (double)date)
                                     : date;
}

/* The gate may have passed over an entry that allows the values, for what came before them. */
static bool is_sure_to_apply(const struct acceptance *entry, const struct judged_figure *figure,
                             int64_t date)
{
    if (!figure->against_history)
        return acceptance_names_device(entry, figure->key.device);
    bool is_new =
        entry->since.present && entry->since.value >= (double)regression_start(figure, date);
    return (!entry->since.present || entry->since.value <= (double)date) &&
           (is_new || (!entry->relative && !figure->needs_date));
}

static const struct acceptance *find_entry(const struct budget *budget,
                                           const struct judged_figure *figure, int64_t date)
{
    for (size_t i = 0; i < budget->acceptance_count; i++) {
        const struct acceptance *entry = &budget->acceptances[i];
        if (exception_holds_on(entry->until, date) && is_sure_to_apply(entry, figure, date) &&
            acceptance_allows(entry, figure->key, figure->name, &budget->metrics, figure->baseline,
                              figure->value))
            return entry;
    }
    return NULL;
}

static const char *name_on(const struct judged_figure *figure, enum axis axis)
{
    const char *names[] = {[AXIS_DEVICE] = figure->key.device,
                           [AXIS_SCENE] = figure->key.scene,
                           [AXIS_PASS] = figure->key.pass,
                           [AXIS_METRIC] = figure->name};
    return names[axis];
}

static bool passes_filters(const struct judged_figure *figure, const struct accept_request *request)
{
    for (enum axis axis = 0; axis < AXIS_COUNT; axis++)
        if (!globs_allow(&request->filters[axis], name_on(figure, axis)))
            return false;
    return true;
}

/* A typo would otherwise accept less than was meant, without a word. */
static bool check_filter(const struct judged_run *run, enum axis axis, const char *glob,
                         struct error *err)
{
    struct nearest nearest = {.typed = glob};
    for (size_t i = 0; i < run->figure_count; i++) {
        const char *name = name_on(&run->figures[i], axis);
        if (name && text_matches_glob(name, glob))
            return true;
        if (name)
            nearest_offer(&nearest, name);
    }
    return error_usage(err, "--%s '%s' matches no %s that the run compared with a baseline%s",
                       axis_keys[axis], glob, axis_keys[axis], nearest_hint(&nearest, ""));
}

static enum figure_state choose(struct accept_plan *plan, const struct judged_figure *figure,
                                const struct accept_request *request, struct arena *arena)
{
    enum figure_state state = figure->state;
    if (state == FIGURE_UNCHANGED)
        return state;
    state = request->with_warnings ? FIGURE_REGRESSED : state;
    if (!passes_filters(figure, request)) {
        plan->filtered_count += state == FIGURE_REGRESSED;
        return FIGURE_UNCHANGED;
    }
    const struct acceptance *entry = find_entry(request->budget, figure, plan->run->date);
    if (entry) {
        text_list_add_once(
            &plan->existing, arena,
            arena_printf(arena, "%s:%d", entry->position.file, entry->position.line));
        return FIGURE_UNCHANGED;
    }
    plan->regression_count += state == FIGURE_REGRESSED;
    plan->warning_count += state != FIGURE_REGRESSED;
    return state == FIGURE_WARNED ? FIGURE_UNCHANGED : state;
}

/* Wording */

/* As a glob that matches no other name. */
static void add_name(struct buffer *out, const char *name)
{
    struct buffer glob = {0};
    for (const char *at = name; *at; at++)
        buffer_printf(&glob, "%s%c", strchr("*?[\\", *at) ? "\\" : "", *at);
    yaml_add_scalar(out, buffer_text(&glob));
    buffer_release(&glob);
}

static void add_names(struct buffer *out, const char *key, const struct text_list *names)
{
    if (names->count == 0)
        return;
    buffer_printf(out, "%s: %s", key, names->count > 1 ? "[" : "");
    for (size_t i = 0; i < names->count; i++) {
        buffer_add_text(out, i ? ", " : "");
        add_name(out, names->items[i]);
    }
    buffer_add_text(out, names->count > 1 ? "], " : ", ");
}

static const char *up_to_of(const struct cover_group *group, struct arena *arena)
{
    const struct judged_figure *worst = group->figures[0];
    bool all_fall = true;
    for (size_t i = 0; i < group->figure_count; i++) {
        const struct judged_figure *figure = group->figures[i];
        all_fall &= figure->metric->worse == WORSE_LOWER;
        if (worse_sign(figure->metric->worse) * (figure->value - worst->value) > 0)
            worst = figure;
    }
    if (!group->relative)
        return acceptance_up_to(worst->metric, worst->value, arena);
    /* Tenths of a percent matter where little of the figure is left. */
    double percent = 100 * group->change;
    double steps = all_fall && percent > 50 ? 10 : 1;
    return arena_printf(arena, "%c%.10g%%", all_fall ? '-' : '+',
                        ceil(percent * steps - 1e-6) / steps);
}

/* A whole day, if one begins after the last good run and not after the run itself. */
static struct date_text since_of(const struct cover_group *group, int64_t date)
{
    int64_t start = INT64_MIN;
    for (size_t i = 0; i < group->figure_count; i++) {
        int64_t own = regression_start(group->figures[i], date);
        start = own > start ? own : start;
    }
    int64_t midnight = (start + SECONDS_PER_DAY - 1) / SECONDS_PER_DAY * SECONDS_PER_DAY;
    return midnight <= date ? date_format_day(midnight) : date_format(start);
}

static const char *entry_of(const struct cover_group *group, const struct accept_request *request,
                            int64_t date, struct arena *arena)
{
    struct buffer line = {0};
    buffer_add_char(&line, '{');
    for (enum axis axis = 0; axis < AXIS_COUNT; axis++)
        if (axis != AXIS_DEVICE || !(group->has_every_device || request->all_devices))
            add_names(&line, axis_keys[axis], &group->names[axis]);
    buffer_printf(&line, "up_to: %s, since: ", up_to_of(group, arena));
    struct date_text since = since_of(group, date);
    yaml_add_scalar(&line, since.text);
    if (request->until.present)
        buffer_printf(&line, ", until: %s", date_format_day((int64_t)request->until.value).text);
    buffer_add_text(&line, ", reason: ");
    yaml_add_text(&line, request->reason);
    buffer_add_char(&line, '}');
    return arena_take_text(arena, &line);
}

static void add_entry(struct accept_plan *plan, const struct cover_group *group,
                      const struct accept_request *request, struct arena *arena)
{
    text_list_add(&plan->entries, arena, entry_of(group, request, plan->run->date, arena));
    for (size_t i = 0; i < group->figure_count; i++)
        plan->repeats_in_comparisons |= group->relative && !group->figures[i]->against_history;
}

bool accept_plan_make(struct accept_plan *plan, struct judged_run *run,
                      const struct accept_request *request, struct arena *arena, struct error *err)
{
    *plan = (struct accept_plan){.run = run};
    if (!exception_holds_on(request->until, run->date))
        return error_usage(err, "--until is before the run's own day, %s",
                           date_format_day(run->date).text);
    for (enum axis axis = 0; axis < AXIS_COUNT; axis++)
        for (size_t i = 0; i < request->filters[axis].count; i++)
            if (!check_filter(run, axis, request->filters[axis].items[i], err))
                return false;
    for (size_t i = 0; i < run->figure_count; i++)
        run->figures[i].state = choose(plan, &run->figures[i], request, arena);
    plan->cover = cover_find(run, request->form, arena);
    for (size_t i = 0; i < plan->cover.count; i++)
        add_entry(plan, &plan->cover.groups[i], request, arena);
    for (size_t i = 0; i < run->figure_count; i++)
        plan->warning_count -=
            run->figures[i].state == FIGURE_SUSPECTED && cover_has(&plan->cover, &run->figures[i]);
    return true;
}

/* Writing */

static bool verify(const struct budget *edited, const void *context, struct error *err)
{
    const struct judged_run *run = context;
    for (size_t i = 0; i < run->figure_count; i++) {
        const struct judged_figure *figure = &run->figures[i];
        if (figure->state == FIGURE_REGRESSED && !find_entry(edited, figure, run->date))
            return error_set(err, "%s of %s on %s would not be accepted", figure->name,
                             figure->key.scene, figure->key.device);
    }
    return true;
}

bool accept_plan_write(const struct accept_plan *plan, const struct budget *budget,
                       struct arena *arena, struct error *err)
{
    struct budget_edit edit = {.verify = verify, .context = plan->run};
    yaml_edit_append(&edit.changes, "accept", plan->entries, arena);
    return budget_edit_write(&edit, budget, arena, err);
}
