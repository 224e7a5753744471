#include "verdict/renames.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/nearest.h"
#include "base/text.h"
#include "config/names.h"
#include "text/date.h"
#include "verdict/shell_words.h"

/* The dates of a scene's runs on the branch, over all devices. */
struct scene_span {
    const char *name;
    int64_t first; /* of the last GATE_LEAST_RUNS runs */
    int64_t last;
    bool is_established; /* some series has enough runs for the gate */
};

struct scene_spans {
    struct scene_span *items;
    size_t count;
};

static struct scene_span *find_span(const struct scene_spans *spans, const char *name)
{
    for (size_t i = 0; i < spans->count; i++)
        if (names_match(spans->items[i].name, name))
            return &spans->items[i];
    return NULL;
}

static bool is_in_use(const struct gating *gating, const char *name)
{
    for (size_t i = 0; i < gating->result->scene_count; i++)
        if (names_match(gating->result->scenes[i].key.scene, name))
            return true;
    return names_include(&gating->budget->scene_names, name);
}

/* Of the scenes that lack history, and of those that the budget file and the run no longer have. */
static struct scene_spans load_spans(struct gating *gating, const struct history_run *run)
{
    size_t listed = 0;
    size_t count = 0;
    struct series *series = history_list(gating->history, run->title, run->branch, &listed);
    for (size_t i = 0; i < listed; i++) {
        const struct scene_key *key = &series[i].name.key;
        if (!key->pass &&
            (names_include(&gating->unjudged_scenes, key->scene) || !is_in_use(gating, key->scene)))
            series[count++] = series[i];
    }
    history_load(gating->history, series, count,
                 (struct series_filter){.before = &gating->run, .newest = GATE_LEAST_RUNS});
    struct scene_spans spans = {0};
    for (size_t i = 0; i < count; i++) {
        if (!series[i].count)
            continue;
        int64_t first = series[i].points[0].run->date;
        int64_t last = series[i].points[series[i].count - 1].run->date;
        struct scene_span *span = find_span(&spans, series[i].name.key.scene);
        if (!span)
            *(span = ARRAY_PUSH(spans.items, spans.count)) =
                (struct scene_span){.name = series[i].name.key.scene, .first = first, .last = last};
        span->first = first < span->first ? first : span->first;
        span->last = last > span->last ? last : span->last;
        span->is_established |= series[i].count == GATE_LEAST_RUNS;
    }
    series_release(series, count);
    return spans;
}

/* Those of the branch's last run before `start`. Its shards may be dated hours apart. */
static struct text_list vanished_before(struct gating *gating, const struct history_run *run,
                                        const struct scene_spans *spans, int64_t start)
{
    struct text_list names = {0};
    int64_t previous = history_newest_date(gating->history, run, start - 1);
    for (size_t i = 0; i < spans->count; i++) {
        const struct scene_span *span = &spans->items[i];
        if (span->last < start && span->last + SECONDS_PER_DAY / 2 >= previous &&
            !is_in_use(gating, span->name))
            text_list_add(&names, gating->arena, span->name);
    }
    return names;
}

static void note_rename(struct gating *gating, const struct text_list *vanished, const char *scene)
{
    struct nearest nearest = {.typed = scene};
    for (size_t i = 0; i < vanished->count; i++)
        nearest_offer(&nearest, vanished->items[i]);
    struct buffer command = {0};
    shell_add_flag(&command, "--scene", nearest.best ? nearest.best : vanished->items[0]);
    shell_add_flag(&command, "--to", scene);
    shell_add_flag(&command, "--history", history_name(gating->history));
    text_list_addf(&gating->result->notes, gating->arena,
                   "the scene '%s' began as '%s' vanished; if it was renamed, keep its history "
                   "with: gfxbudget history rename%s",
                   scene, text_list_join(*vanished, "', '", gating->arena), buffer_text(&command));
    buffer_release(&command);
}

void renames_suggest(struct gating *gating)
{
    struct history_run run = gating->run;
    if (gating->fallback && history_newest_date(gating->history, &run, run.date) == INT64_MIN)
        run.branch = gating->fallback;
    struct scene_spans spans = load_spans(gating, &run);
    for (size_t i = 0; spans.count && i < gating->unjudged_scenes.count; i++) {
        const char *scene = gating->unjudged_scenes.items[i];
        const struct scene_span *own = find_span(&spans, scene);
        if (own && own->is_established)
            continue;
        struct text_list vanished =
            vanished_before(gating, &run, &spans, own ? own->first : run.date);
        if (vanished.count)
            note_rename(gating, &vanished, scene);
    }
    free(spans.items);
}
