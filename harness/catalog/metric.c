#include "catalog/metric.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static const char *const suffixes[STATISTIC_COUNT] = {
    [STATISTIC_OVERALL] = "", [STATISTIC_MIN] = ".min", [STATISTIC_P50] = ".p50",
    [STATISTIC_P90] = ".p90", [STATISTIC_P95] = ".p95", [STATISTIC_P99] = ".p99",
    [STATISTIC_MAX] = ".max",
};

static bool refuse_name(const char *name, const struct own_metrics *own, struct error *err)
{
    struct nearest nearest = {.typed = name};
    metric_offer_names(own, &nearest);
    return error_usage(err, "unknown metric '%s'%s", name,
                       nearest_hint(&nearest, " ('gfxbudget explain' lists them)"));
}

static bool parse_statistic(const char *suffix, struct metric_key *key, struct error *err)
{
    const char *name = key->metric->name;
    if (*suffix && key->metric->overall_only)
        return error_usage(err, "'%s' is one figure for the whole scene and has no '%s'", name,
                           suffix);
    for (key->statistic = 0; key->statistic < STATISTIC_COUNT; key->statistic++) {
        if (strcmp(suffix, suffixes[key->statistic]) == 0)
            return true;
    }
    return error_usage(err,
                       "unknown statistic '%s' of '%s': use .min, .p50, .p90, .p95, .p99 or .max",
                       suffix, name);
}

size_t metric_stem_length(const char *name)
{
    return strcspn(name, ".@");
}

bool metric_key_check_part(struct metric_key key, struct error *err)
{
    if (key.metric->outside_scene && !scene_part_is_whole(key.part))
        return error_usage(err, "'%s' is not measured over time, so it takes no 'from' or 'to'",
                           key.metric->name);
    return key.part.to_ms == 0 || key.part.to_ms > key.part.from_ms ||
           error_usage(err, "'to' must be later than 'from'");
}

static bool parse_time(const char *text, int *time_ms)
{
    double seconds = 0;
    struct error ignored;
    if (!quantity_parse(text, UNIT_SECONDS, &seconds, &ignored) ||
        !(seconds >= 0 && seconds <= SCENE_PART_MOST_S))
        return false;
    *time_ms = (int)lround(seconds * 1e3);
    return true;
}

/* Cuts the text up in place. */
static bool parse_part(char *text, struct metric_key *key, struct error *err)
{
    const char *from = strsep(&text, "-");
    if (!text || !parse_time(from, &key->part.from_ms) ||
        (strcmp(text, "end") != 0 && (!parse_time(text, &key->part.to_ms) || !key->part.to_ms)))
        return error_usage(err,
                           "a part of the scene is written as in '%s@0s-5min' or '%s@25min-end'",
                           key->metric->name, key->metric->name);
    return metric_key_check_part(*key, err);
}

bool metric_key_parse(const char *text, const struct own_metrics *own, struct metric_key *key,
                      struct error *err)
{
    size_t length = metric_stem_length(text);
    char *name = xstrndup(text, length);
    char *part = xstrdup(text + length);
    char *suffix = strsep(&part, "@");
    *key = (struct metric_key){.metric = metric_find(name, own)};
    bool ok = key->metric
                  ? parse_statistic(suffix, key, err) && (!part || parse_part(part, key, err))
                  : refuse_name(name, own, err);
    free(name);
    free(suffix);
    return ok;
}

/* A history knows a figure by its name, so each time has one spelling. */
static const char *time_name(int time_ms, struct arena *arena)
{
    if (time_ms % 1000)
        return arena_printf(arena, "%dms", time_ms);
    return time_ms % 60000 || !time_ms ? arena_printf(arena, "%ds", time_ms / 1000)
                                       : arena_printf(arena, "%dmin", time_ms / 60000);
}

const char *metric_key_name(struct metric_key key, struct arena *arena)
{
    const char *name = arena_printf(arena, "%s%s", key.metric->name, suffixes[key.statistic]);
    if (scene_part_is_whole(key.part))
        return name;
    return arena_printf(arena, "%s@%s-%s", name, time_name(key.part.from_ms, arena),
                        key.part.to_ms ? time_name(key.part.to_ms, arena) : "end");
}

const char *statistic_suffix(enum statistic statistic)
{
    return suffixes[statistic];
}

const char *metric_describe_counter(const struct metric *metric, struct arena *arena)
{
    static const char *const summaries[] = {SUMMARY_NAMES};
    const char *alias =
        metric->counter_alias ? arena_printf(arena, " or '%s'", metric->counter_alias) : "";
    return arena_printf(arena, "the %s of the engine's counter '%s'%s", summaries[metric->summary],
                        metric->counter, alias);
}

bool metric_is_countable(const struct metric *metric, const struct own_metrics *own,
                         const struct gpu *gpu)
{
    struct arena arena = {0};
    struct program program = {.gpu = gpu, .own = own, .arena = &arena};
    struct error ignored;
    size_t step = NO_STEP;
    bool countable = program_link(&program, metric, &step, &ignored) && step != NO_STEP;
    arena_release(&arena);
    return countable;
}

const char *metric_uncountable_reason(const struct gpu *gpu, struct arena *arena)
{
    if (gpu->set & SETS_RAW)
        return arena_printf(arena, "gfxbudget knows no counter of the %s for it", gpu->name);
    return arena_printf(arena, "the %s cannot count it", gpu->name);
}

const struct metric *metric_substitute(const struct metric *metric, const struct gpu *gpu)
{
    for (const char *rest = metric->substitutes; rest && *rest; rest += *rest == ' ') {
        char *name = xstrndup(rest, strcspn(rest, " "));
        const struct metric *substitute = metric_find(name, NULL);
        rest += strlen(name);
        free(name);
        if (substitute && metric_is_countable(substitute, NULL, gpu))
            return substitute;
    }
    return gpu->set == SET_HOST ? metric_host_substitute(metric) : NULL;
}

double metric_auto_limit(const struct metric *metric, const double values[CONSTANT_COUNT])
{
    struct arena arena = {0};
    struct program program = {.arena = &arena};
    size_t root = program_link_text(&program, metric->auto_limit);
    struct value *results = arena_calloc(&arena, program.step_count, sizeof *results);
    for (size_t i = 0; i < program.step_count; i++)
        if (program.steps[i].kind == STEP_CONSTANT)
            results[i].number = values[program.steps[i].constant];
    program_run(&program, NULL, SCOPE_WINDOW, results);
    double limit = results[root].number;
    arena_release(&arena);
    return limit;
}
