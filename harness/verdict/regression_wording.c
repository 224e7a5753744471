#include "verdict/regression_wording.h"

#include <math.h>
#include <string.h>

#include "base/buffer.h"
#include "text/date.h"

const struct point *finding_first_risen(const struct gate_finding *finding)
{
    const struct series *series = finding->series;
    size_t streak = finding->verdict.streak;
    return streak > 1 && streak <= series->count ? &series->points[series->count - (streak - 1)]
                                                 : NULL;
}

const char *baseline_run_text(const struct history_run *run, struct arena *arena)
{
    return arena_printf(arena, "the run of %s%s%.12s", date_format_day(run->date).text,
                        *run->commit ? " at commit " : "", run->commit);
}

const char *acceptance_text(const struct acceptance *entry, struct arena *arena)
{
    return arena_printf(arena, "accepted up to %s%s%s%s at %s:%d", entry->up_to,
                        entry->until.present ? " until " : "",
                        entry->until.present ? date_format_day((int64_t)entry->until.value).text
                                             : "",
                        entry->reason ? arena_printf(arena, " (%s)", entry->reason) : "",
                        entry->position.file, entry->position.line);
}

static bool differs(const char *before, const char *after)
{
    return before && after && *before && *after && strcmp(before, after) != 0;
}

const char *conditions_update_text(const struct conditions *before, const struct conditions *after,
                                   struct arena *arena)
{
    struct text_list updates = {0};
    if (differs(before->os_build, after->os_build))
        text_list_addf(&updates, arena, "an OS update (%s to %s)", before->os_build,
                       after->os_build);
    if (differs(before->driver, after->driver))
        text_list_addf(&updates, arena, "a driver update (%s to %s)", before->driver,
                       after->driver);
    return updates.count ? text_list_join(updates, " and ", arena) : NULL;
}

static void add_comparison(struct buffer *line, const struct gate_finding *finding)
{
    const struct gate_verdict *verdict = &finding->verdict;
    double percent = percent_change(verdict->level, finding->value);
    if (verdict->level != 0 && fabs(percent) >= 0.05)
        buffer_printf(line, ", %.1f%% %s", fabs(percent), percent > 0 ? "above" : "below");
    else
        buffer_add_text(line, ", against");
    buffer_printf(line, " its baseline of %s",
                  quantity_format(verdict->level, finding->series->name.unit).text);
    if (finding->fallback)
        buffer_printf(line, " from %s", finding->fallback);
}

/* Where the rise began, and what else changed just then. */
static void add_origin(struct buffer *line, const struct gate_finding *finding, struct arena *arena)
{
    const struct series *series = finding->series;
    size_t earlier = finding->verdict.streak - 1;
    const struct conditions *first = &finding->conditions;
    if (earlier >= series->count) {
        buffer_printf(line, ", for over %zu runs", series->count);
        return;
    }
    const struct point *good = &series->points[series->count - earlier - 1];
    if (earlier > 0) {
        first = good[1].conditions;
        buffer_printf(line, ", since %s%s%.12s", date_format_day(good[1].run->date).text,
                      *good[1].run->commit ? " at commit " : "", good[1].run->commit);
    }
    if (*good->run->commit)
        buffer_printf(line, " (last good commit %.12s)", good->run->commit);
    const char *update = conditions_update_text(good->conditions, first, arena);
    if (update)
        buffer_printf(line, "; the step coincides with %s", update);
}

static void add_drift(struct buffer *line, const struct gate_finding *finding)
{
    double from = finding->verdict.drifted_from;
    buffer_printf(line, ": a slow drift has taken it %.1f%% from %s, in steps too small to fail",
                  fabs(percent_change(from, finding->value)),
                  quantity_format(from, finding->series->name.unit).text);
}

static void add_conclusion(struct buffer *line, const struct gate_finding *finding,
                           struct arena *arena)
{
    static const char *const remarks[GATE_REGRESSED] = {
        [GATE_IMPLAUSIBLE] = ": an implausible improvement; check that the scene still draws",
        [GATE_IMPROVED] = ": an improvement",
        [GATE_SPIKY] = ": a jump that this series often makes and takes back"};
    const struct gate_verdict *verdict = &finding->verdict;
    switch (verdict->status) {
    case GATE_REGRESSED:
        buffer_add_text(line, ": a confirmed regression");
        if (finding->devices)
            buffer_printf(line, ", on %zu devices at once", finding->devices);
        if (finding->captures_again)
            buffer_printf(line, ", in %zu captures", finding->captures_again + 1);
        add_origin(line, finding, arena);
        break;
    case GATE_SUSPECT:
        buffer_add_text(line, ": a suspected regression that fails if it holds");
        add_origin(line, finding, arena);
        if (finding->pull_request && !finding->captures_again)
            buffer_add_text(line, "; one capture cannot tell, so gate pull requests with 'run'");
        break;
    default:
        buffer_add_text(line, remarks[verdict->status] ? remarks[verdict->status] : "");
        if (verdict->acceptance)
            buffer_printf(line, ": %s", acceptance_text(verdict->acceptance, arena));
        return;
    }
    if (finding->lapse)
        buffer_printf(line,
                      "; the accept entry at %s:%d lapsed on %s, as its regression had been fixed",
                      finding->lapse->entry->position.file, finding->lapse->entry->position.line,
                      date_format_day(finding->lapse->run->date).text);
}

const char *regression_describe(const struct gate_finding *finding, struct arena *arena)
{
    const struct series_name *name = &finding->series->name;
    struct buffer line = {0};
    buffer_add_text(&line, quantity_format(finding->value, name->unit).text);
    if (finding->conditions.throttled && finding->failed_before) {
        buffer_add_text(&line, ", but the phone was throttled, so it cannot show whether the "
                               "confirmed regression of the run before is fixed");
    } else if (finding->conditions.throttled) {
        buffer_add_text(&line, ", but the phone was throttled, so it is not held against history");
    } else if (finding->verdict.status == GATE_LEARNING) {
        buffer_printf(&line, ", with too little history to judge: %zu of %d earlier runs",
                      finding->verdict.runs, GATE_LEAST_RUNS);
        if (finding->series->other_driver)
            buffer_add_text(&line, " with this driver and method of counting");
    } else if (finding->verdict.status == GATE_DRIFTING) {
        add_drift(&line, finding);
    } else {
        add_comparison(&line, finding);
        add_conclusion(&line, finding, arena);
    }
    if (finding->cleared_by.present)
        buffer_printf(&line, ": a spike, as capturing again gave %s",
                      quantity_format(finding->cleared_by.value, name->unit).text);
    return arena_take_text(arena, &line);
}
