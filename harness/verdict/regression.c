#include "verdict/regression.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "text/date.h"
#include "verdict/regression_gate.h"
#include "verdict/renames.h"

/*
 * A wrong clock must not hide runs, so the gate sees all up to now. A run that is older than those
 * by more than a time zone explains is also dated now, or it would be recorded before them.
 */
static void distrust_date(struct gating *gating)
{
    struct result *result = gating->result;
    if (result->today > result->date)
        gating->run.date = result->today;
    int64_t newest = history_newest_date(gating->history, &gating->run, gating->run.date);
    if (newest <= result->date + SECONDS_PER_DAY)
        return;
    text_list_addf(&result->notes, gating->arena,
                   "the capture is dated %s, before the history's run of %s, so the run is dated "
                   "now; if it really is that old, give --date",
                   date_format_day(result->date).text, date_format_day(newest).text);
    result->date = result->today;
}

static void choose_fallback(struct gating *gating)
{
    const struct history_run *run = &gating->run;
    const char *named = gating->budget->fallback_branch;
    const char *own = branch_plain_name(run->branch);
    /* Before its first run, the history would take any other branch for the main one. */
    if (!named && (text_equal(own, "main") || text_equal(own, "master")))
        return;
    const char *branch = named ? history_branch_named(gating->history, run->title, named)
                               : history_main_branch(gating->history, run->title);
    if (!*branch || text_equal(branch, run->branch))
        return;
    gating->fallback = branch;
    /* A larger farm has more spikes, and a young branch has not met all of its devices yet. */
    struct device_dates farm = history_device_dates(gating->history, run->title, branch);
    if (farm.count >= gating->farm.count)
        gating->farm = farm;
}

static void choose_run(struct gating *gating)
{
    const struct build_identity *identity = &gating->result->identity;
    const char *branch = identity->target_branch ? identity->target_branch : identity->branch;
    gating->run = (struct history_run){
        .title = gating->budget->title,
        .branch = branch ? history_branch_named(gating->history, gating->budget->title, branch)
                         : history_main_branch(gating->history, gating->budget->title),
        .date = gating->result->date,
        .commit = identity->commit ? identity->commit : ""};
    gating->run.id = history_find_run(gating->history, &gating->run);
    if (!gating->run.id && gating->result->dated_by_capture)
        distrust_date(gating);
    gating->farm = history_device_dates(gating->history, gating->run.title, gating->run.branch);
    choose_fallback(gating);
}

/* The usual reason is a young history. The others are mistakes, and are named. */
static void explain_too_little_history(struct gating *gating)
{
    struct text_list *notes = &gating->result->notes;
    struct arena *arena = gating->arena;
    const struct history_run *run = &gating->run;
    text_list_addf(notes, arena,
                   "too little history for %zu of %zu regression checks: each needs "
                   "%d earlier runs of its device and scene%s%s%s",
                   gating->unjudged, gating->checks, GATE_LEAST_RUNS, *run->branch ? " on '" : "",
                   run->branch, *run->branch ? "'" : "");
    const char *main_branch = history_main_branch(gating->history, run->title);
    if (gating->fallback)
        text_list_addf(notes, arena, "the fallback branch '%s' has too few such runs as well",
                       gating->fallback);
    if (*main_branch && !text_equal(main_branch, run->branch) &&
        !text_equal(main_branch, gating->fallback))
        text_list_addf(notes, arena,
                       "to compare with the history of '%s', give that as --target-branch, or as "
                       "'fallback_branch' in the budget file",
                       main_branch);
    int64_t newest = history_newest_date(gating->history, run, INT64_MAX);
    struct text_list titles = history_titles(gating->history);
    if (newest > run->date + SECONDS_PER_DAY)
        text_list_addf(notes, arena,
                       "the history goes on to %s, but a run dated %s sees only earlier runs; "
                       "check --date and this machine's clock",
                       date_format_day(newest).text, date_format_day(run->date).text);
    else if (newest == INT64_MIN && titles.count && !text_list_contains(&titles, run->title))
        text_list_addf(notes, arena, "the history has no runs of '%s', only of '%s'", run->title,
                       text_list_join(titles, "', '", arena));
}

static void add_notes(struct gating *gating, bool will_record)
{
    struct text_list *notes = &gating->result->notes;
    struct arena *arena = gating->arena;
    const struct build_identity *identity = &gating->result->identity;
    const char *branch = gating->run.branch;
    if (identity->target_branch)
        text_list_addf(notes, arena, "this pull request is compared with the history of '%s'%s",
                       branch, will_record ? ", and is not recorded" : "");
    else if (!identity->branch && *branch)
        text_list_addf(notes, arena, "no branch was given, so the history of '%s' is used", branch);
    if (gating->fallen_back) {
        text_list_addf(
            notes, arena,
            "'%s' has fewer than %d runs of its own for %zu of %zu regression checks, so "
            "they use the history of '%s' up to its first",
            branch, GATE_LEAST_RUNS, gating->fallen_back, gating->checks, gating->fallback);
        text_list_addf(&gating->result->caveats, arena, "%zu series compared with '%s'",
                       gating->fallen_back, gating->fallback);
    }
    if (gating->unjudged) {
        explain_too_little_history(gating);
        renames_suggest(gating);
    }
}

bool regressions_check(struct result *result, const struct budget *budget, const char *history_path,
                       bool will_record, const struct cancel *cancel, struct arena *arena,
                       struct error *err)
{
    struct gating gating = {.result = result, .budget = budget, .arena = arena};
    bool fills_history = will_record && !result->identity.target_branch;
    unsigned access =
        (will_record ? HISTORY_OR_EMPTY : 0) | (fills_history ? 0 : HISTORY_NOT_BLANK);
    gating.history = history_open_cancellable(history_path, access, cancel, err);
    if (gating.history) {
        struct text_list devices = {0};
        choose_run(&gating);
        for (size_t i = 0; i < result->scene_count; i++)
            if (result->scenes[i].check_count && result->scenes[i].key.device)
                text_list_add_once(&devices, arena, result->scenes[i].key.device);
        for (size_t i = 0; i < devices.count; i++)
            regression_gate_device(&gating, devices.items[i], err);
        add_notes(&gating, will_record);
    }
    bool ok = gating.history && history_ok(gating.history, err);
    result->against_history = true;
    result->history_refused = !ok;
    for (size_t i = 0; i < ARRAY_LENGTH(gating.farm_spikes); i++)
        farm_spikes_release(&gating.farm_spikes[i]);
    history_close(gating.history);
    if (ok && file_exists(history_path) && !file_read_start(history_path, &(char){0}, 1))
        text_list_addf(&result->notes, arena,
                       "the history '%s' was an empty file, so this run begins a new one; if a "
                       "download failed, do not keep it in place of the old one",
                       history_path);
    return ok;
}
