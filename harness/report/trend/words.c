#include "report/trend/words.h"

#include <math.h>

#include "base/text.h"
#include "report/outline.h"
#include "report/wording.h"
#include "text/date.h"
#include "verdict/bisect_command.h"

const struct state_words *trend_state_words(enum trend_state state)
{
    static const struct state_words words[TREND_STATE_COUNT] = {
        [TREND_RETIRED] = {"retired", "–", "retired", NULL, VERDICT_SKIPPED},
        [TREND_NEW] = {"new", "○", "too few runs", "with too few runs", VERDICT_SKIPPED},
        [TREND_STEADY] = {"steady", "✓", "steady", NULL, VERDICT_PASS},
        [TREND_BETTER] = {"better", "★", "better", "better", VERDICT_PASS},
        [TREND_DRIFTING] = {"drifting", "≈", "drifting", "drifting", VERDICT_WARN},
        [TREND_SUSPECT] = {"suspect", "?", "suspect", "suspect", VERDICT_WARN},
        [TREND_MISSING] = {"missing", "∅", "missing", "missing", VERDICT_ERROR},
        [TREND_WORSE] = {"worse", "!", "worse", "worse", VERDICT_WARN},
        [TREND_REGRESSED] = {"regressed", "✗", "regressed", "failing the gate", VERDICT_FAIL},
        [TREND_OVER] = {"over", "✗", "past limit", "past a limit", VERDICT_FAIL},
    };
    return &words[state];
}

enum trend_state trend_worst_state(const struct trend *trend)
{
    enum trend_state state = TREND_STATE_COUNT - 1;
    while (state > TREND_RETIRED && !trend->in_state[state])
        state--;
    return state;
}

const char *trend_title(const struct trend *trend)
{
    return *trend->title ? trend->title : "Trend";
}

const char *trend_headline(const struct trend *trend, struct arena *arena)
{
    struct text_list parts = {0};
    const char *live =
        arena_printf(arena, "%zu series", trend->series_count - trend->in_state[TREND_RETIRED]);
    for (enum trend_state state = TREND_STATE_COUNT - 1; state > TREND_RETIRED; state--) {
        const char *counted = trend_state_words(state)->counted;
        if (counted && trend->in_state[state])
            text_list_addf(&parts, arena, "%zu%s%s %s", trend->in_state[state],
                           parts.count ? "" : " of ", parts.count ? "" : live, counted);
    }
    if (!parts.count)
        text_list_addf(&parts, arena, "%s steady", live);
    if (trend->throttled)
        text_list_addf(&parts, arena, "%zu more always throttled or quarantined", trend->throttled);
    return text_list_join(parts, ", ", arena);
}

const char *trend_news(const struct trend *trend, struct arena *arena)
{
    enum { WORSE, FAILING, SUSPECT, BETTER, MAYBE_BETTER, KINDS };
    static const char *const verbs[KINDS] = {"got worse", "began to fail", "may have got worse",
                                             "got better", "may have got better"};
    size_t counts[KINDS] = {0};
    size_t missing = 0;
    size_t judged = 0;
    for (const struct trend_series *series = trend->series;
         series < trend->series + trend->series_count; series++) {
        const struct trend_change *last =
            series->level_count > 1 ? &series->changes[series->level_count - 2] : NULL;
        if (last && last->is_newest && last->worse)
            counts[last->confirmed ? WORSE : SUSPECT]++;
        else if (last && last->is_newest)
            counts[last->confirmed ? BETTER : MAYBE_BETTER]++;
        counts[FAILING] += series->began_to_fail;
        missing += series->is_missing;
        judged += series->state != TREND_RETIRED && series->runs > GATE_LEAST_RUNS;
    }
    struct text_list parts = {0};
    for (size_t kind = 0; kind < KINDS; kind++)
        if (counts[kind])
            text_list_addf(&parts, arena, "%zu%s %s", counts[kind], parts.count ? "" : " series",
                           verbs[kind]);
    if (!parts.count && !judged)
        return "too few runs to tell a change";
    if (!parts.count && !missing)
        return "nothing changed in the newest runs";
    if (!parts.count)
        return arena_printf(arena, "nothing changed in the newest runs, but they lack %zu series",
                            missing);
    if (missing)
        text_list_addf(&parts, arena, "%zu %s missing", missing, missing == 1 ? "is" : "are");
    return arena_printf(arena, "in the newest runs, %s", text_list_join(parts, ", ", arena));
}

const char *counted_text(size_t count, const char *noun, struct arena *arena)
{
    return arena_printf(arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

const char *commits_text(const struct history_run *before, const struct history_run *after,
                         struct arena *arena)
{
    if (!*before->commit || !*after->commit)
        return arena_printf(arena, "%s..%s", date_format_day(before->date).text,
                            date_format_day(after->date).text);
    if (text_equal(before->commit, after->commit))
        return arena_printf(arena, "%s (no new commit)", short_commit(after->commit, arena));
    return arena_printf(arena, "%s..%s", short_commit(before->commit, arena),
                        short_commit(after->commit, arena));
}

static const char *series_metric_text(const struct series_name *name, struct arena *arena)
{
    return series_name_is_model(name) ? arena_printf(arena, "%s" MODEL_TAG, name->metric)
                                      : name->metric;
}

static const char *names_text(const struct text_list *names, const char *noun, struct arena *arena)
{
    return names->count <= 2 ? text_list_join(*names, " and ", arena)
                             : counted_text(names->count, noun, arena);
}

/* Two devices may have very unequal parts in a range. */
static const char *devices_text(const struct trend_range *range, const struct text_list *devices,
                                struct arena *arena)
{
    size_t first = 0;
    for (size_t i = 0; i < range->count; i++)
        first += text_equal(range->changes[i]->series->name->key.device, devices->items[0]);
    if (devices->count != 2 || 2 * first == range->count)
        return names_text(devices, "device", arena);
    return arena_printf(arena, "%s (%zu) and %s (%zu)", devices->items[0], first, devices->items[1],
                        range->count - first);
}

const char *range_scope_text(const struct trend_range *range, struct arena *arena)
{
    struct text_list metrics = {0};
    struct text_list scenes = {0};
    struct text_list devices = {0};
    for (size_t i = 0; i < range->count; i++) {
        const struct series_name *name = range->changes[i]->series->name;
        text_list_add_once(&metrics, arena, series_metric_text(name, arena));
        text_list_add_once(&scenes, arena, name->key.scene);
        text_list_add_once(&devices, arena, name->key.device);
    }
    return arena_printf(arena, "%s in %s on %s", names_text(&metrics, "metric", arena),
                        names_text(&scenes, "scene", arena), devices_text(range, &devices, arena));
}

/* Past a tripling, a factor is easier to picture than a percentage. */
const char *change_size_text(const struct trend_change *change, struct arena *arena)
{
    double percent = trend_change_percent(change);
    if (change->before == 0 || !isfinite(percent))
        return "from 0";
    if (percent >= 200 && change->before > 0)
        return arena_printf(
            arena, "×%s",
            quantity_format_digits(change->after / change->before, UNIT_NUMBER, 2).text);
    return arena_printf(arena, "%+.*f%%", fabs(percent) < 9.95, percent);
}

const char *range_size_text(const struct trend_range *range, struct arena *arena)
{
    const struct trend_change *least = range->changes[0];
    const struct trend_change *most = least;
    for (size_t i = 1; i < range->count; i++) {
        const struct trend_change *change = range->changes[i];
        least = trend_change_weight(change) < trend_change_weight(least) ? change : least;
        most = trend_change_weight(change) > trend_change_weight(most) ? change : most;
    }
    const char *low = change_size_text(least, arena);
    const char *high = change_size_text(most, arena);
    return text_equal(low, high) ? low : arena_printf(arena, "%s to %s", low, high);
}

const char *range_status_text(const struct trend_range *range, struct arena *arena)
{
    size_t undone = 0;
    size_t accepted = 0;
    size_t missing = 0;
    for (size_t i = 0; i < range->count; i++) {
        undone += range->changes[i]->undone;
        missing += range->changes[i]->series->is_missing;
        accepted += range->changes[i]->acceptance != NULL;
    }
    if (!range->confirmed)
        return "may be a spike";
    if (undone == range->count)
        return "undone since";
    if (accepted == range->count)
        return "accepted";
    if (range->standing == range->count && missing)
        return missing == range->count ? "now missing"
                                       : arena_printf(arena, "%zu now missing", missing);
    if (range->standing == range->count)
        return "";
    return range->standing ? arena_printf(arena, "%zu of %zu still stand%s", range->standing,
                                          range->count, range->standing == 1 ? "s" : "")
                           : "none still stands";
}

const char *range_age_text(const struct trend *trend, const struct trend_range *range,
                           struct arena *arena)
{
    int64_t days = trend_newest_run(trend)->date / SECONDS_PER_DAY -
                   range->first_after->date / SECONDS_PER_DAY;
    if (days <= 0 || range->changes[0]->is_newest)
        return "";
    return arena_printf(arena, "%s before the newest run",
                        counted_text((size_t)days, "day", arena));
}

const char *range_bisect_command(const struct trend *trend, const struct trend_range *range,
                                 struct arena *arena)
{
    const struct trend_change *change = range->changes[0];
    const struct series_name *name = change->series->name;
    const struct own_metrics *own = trend->budget ? &trend->budget->metrics : NULL;
    struct metric_key key;
    struct error unknown;
    /* An imported metric may be one that gfxbudget cannot measure. */
    if (!range->worse || !range->confirmed || !range->standing || !*change->last_before->commit ||
        !*change->first_after->commit || !metric_key_parse(name->metric, own, &key, &unknown))
        return NULL;
    struct commit_range commits = {.last_good = change->last_before->commit,
                                   .first_bad = change->first_after->commit};
    struct judge_request request = {.budget = trend->budget,
                                    .device_sources = trend->device_sources};
    return bisect_command_text(&commits, name->key, name->metric, &request, arena);
}

const char *change_note_text(const struct trend_change *change, struct arena *arena)
{
    struct text_list notes = {0};
    const char *reason = change->acceptance ? change->acceptance->reason : NULL;
    if (change->undone)
        text_list_add(&notes, arena, "undone since");
    if (change->acceptance)
        text_list_addf(&notes, arena, "accepted%s%s", reason ? ": " : "", reason ? reason : "");
    if (change->cause)
        text_list_addf(&notes, arena, "came with %s", change->cause);
    return text_list_join(notes, "; ", arena);
}

const char *series_figure_text(const struct series_name *name, struct arena *arena)
{
    const char *metric = series_metric_text(name, arena);
    return name->key.pass ? arena_printf(arena, "%s in the pass '%s'", metric, name->key.pass)
                          : metric;
}

const char *series_text(const struct trend_series *series, struct arena *arena)
{
    const struct series_name *name = series->name;
    return arena_printf(arena, "%s of %s", series_metric_text(name, arena),
                        scene_key_text(name->key, arena));
}

const char *series_missing_text(const struct trend_series *series, struct arena *arena)
{
    if (!series->is_missing)
        return "";
    return arena_printf(arena, "missing, last on %s",
                        date_format_day(series->newest.run->date).text);
}

const char *series_drift_text(const struct trend_series *series, struct arena *arena)
{
    struct trend_change drift = {.before = series->now.began_at, .after = series->now.level};
    return arena_printf(arena, "%s since %s", change_size_text(&drift, arena),
                        date_format_day(series->drifts_since->date).text);
}

const char *series_movement_text(const struct trend_series *series, struct arena *arena)
{
    struct text_list parts = {0};
    if (series->main_change)
        text_list_addf(&parts, arena, "%s%s on %s", change_size_text(series->main_change, arena),
                       series->main_change->confirmed ? "" : "?",
                       date_format_day(series->main_change->first_after->date).text);
    else if (series->drifts_since)
        text_list_add(&parts, arena, series_drift_text(series, arena));
    if (series->is_missing)
        text_list_add(&parts, arena, series_missing_text(series, arena));
    return text_list_join(parts, "; ", arena);
}

const char *series_limit_text(const struct trend_series *series, struct arena *arena)
{
    struct optional bound = series->near_min ? series->min : series->max;
    return arena_printf(arena, "%s %s", series->near_min ? "min" : "max",
                        quantity_format(bound.value, series->name->unit).text);
}

const char *series_room_text(const struct trend_series *series, struct arena *arena)
{
    double percent = 100 * fabs(series->used.value - 1);
    const char *past = series->near_min ? "under" : "over";
    return arena_printf(arena, "%.*f%% %s",
                        percent<9.95, fmin(percent, 1e9), series->used.value> 1 ? past : "left");
}
