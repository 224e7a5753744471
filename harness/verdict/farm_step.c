#include "verdict/farm_step.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "config/names.h"
#include "gate/lapse.h"
#include "verdict/regression_record.h"

/* The same scene and metric on other devices. */
struct peers {
    struct series *series;
    struct gated_metric *metrics; /* without a scene where the value is a recorded one */
    size_t count;
};

static void add_peer(struct peers *peers, struct series series, struct gated_metric metric)
{
    size_t count = peers->count;
    *ARRAY_PUSH(peers->series, count) = series;
    *ARRAY_PUSH(peers->metrics, peers->count) = metric;
}

static struct scene_result *find_scene(const struct result *result, struct scene_key key)
{
    for (size_t i = 0; i < result->scene_count; i++)
        if (text_equal(result->scenes[i].key.scene, key.scene) &&
            names_match(result->scenes[i].key.device, key.device))
            return &result->scenes[i];
    return NULL;
}

/* As in a history, values from the host and those that are throttled or quarantined stay out. */
static bool is_comparable(const struct gating *gating, const struct scene_result *scene)
{
    return !scene->measurement.counted_by && !scene_conditions(scene).throttled &&
           !scene->quarantine &&
           !budget_quarantines_phone(gating->budget, scene->phone.serial, gating->result->today);
}

static void add_measured_peers(struct peers *peers, const struct gating *gating,
                               const struct series_name *name)
{
    for (size_t i = 0; i < gating->result->scene_count; i++) {
        struct scene_result *scene = &gating->result->scenes[i];
        if (!text_equal(scene->key.scene, name->key.scene) || !scene->key.device ||
            text_equal(scene->key.device, name->key.device) || !is_comparable(gating, scene))
            continue;
        for (size_t j = 0; j < scene->check_count; j++) {
            const struct check *check = &scene->checks[j];
            if (check->kind != CHECK_BUDGET || !check->value.present ||
                !text_equal(check->name, name->metric) || !text_equal(check->pass, name->key.pass))
                continue;
            struct series series = {.name = *name, .mode = scene_conditions(scene).mode};
            series.name.key.device = scene->key.device;
            add_peer(peers, series,
                     (struct gated_metric){scene, check->pass, check->limit, check->value.value});
        }
    }
}

static void add_recorded_peers(struct peers *peers, struct gating *gating,
                               const struct series_name *name)
{
    const struct history_run *run = &gating->run;
    if (!gating->listed)
        gating->listed =
            history_list(gating->history, run->title, run->branch, &gating->listed_count);
    struct series *series = NULL;
    size_t count = 0;
    for (size_t i = 0; i < gating->listed_count; i++) {
        struct series_name other = gating->listed[i].name;
        if (text_equal(other.metric, name->metric) &&
            text_equal(other.key.scene, name->key.scene) &&
            text_equal(other.key.pass, name->key.pass) && !find_scene(gating->result, other.key)) {
            other.worse = name->worse;
            *ARRAY_PUSH(series, count) = (struct series){.name = other};
        }
    }
    /* Several runs may have this one's date. */
    struct history_run after = {.date = run->date + 1, .commit = ""};
    history_load(gating->history, series, count,
                 (struct series_filter){&after, .newest = BASELINE_RUNS, .comparable = true});
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < series[i].count; j++) {
            const struct point *point = &series[i].points[j];
            const struct conditions *conditions = point->conditions;
            if (point->run->id == run->id && conditions->gated && conditions->mode != MODE_HOST)
                add_peer(peers, (struct series){.name = series[i].name, .mode = conditions->mode},
                         (struct gated_metric){.value = point->value});
        }
    }
    series_release(series, count);
    free(series);
}

/* Whether a value is a rise, and since when, depends on its own series alone. */
static struct gate_verdict judge_peer(struct gating *gating, const struct series *series,
                                      double value)
{
    struct lapses lapses = gating_find_lapses(gating, series, gating->budget);
    struct replay replay;
    replay_run(&replay, series, 1, &gating->farm, gating->budget, &lapses, NULL);
    const struct history_run now = {.id = INT64_MAX, .date = gating->run.date};
    spikes_begin_run(&replay.spikes, 1, devices_at(&gating->farm, now.date));
    replay.gates->run = &now;
    struct gate_verdict verdict = gate_feed(replay.gates, value, (struct optional){0});
    replay_release(&replay);
    free(lapses.items);
    return verdict;
}

static size_t count_rising_peers(struct gating *gating, struct peers *peers, size_t streak)
{
    gating_load_recent(gating, peers->series, peers->count);
    for (size_t i = 0; i < peers->count; i++)
        if (peers->metrics[i].scene)
            gating_drop_own_point(gating, &peers->metrics[i], &peers->series[i]);
    gating_fall_back(gating, peers->series, peers->count, gating_recent_filter(gating));
    size_t rising = 0;
    for (size_t i = 0; i < peers->count; i++) {
        struct gate_verdict verdict =
            judge_peer(gating, &peers->series[i], peers->metrics[i].value);
        rising += farm_counts(&verdict, streak);
    }
    series_release(peers->series, peers->count);
    return rising;
}

size_t farm_step_devices(struct gating *gating, const struct series_name *name,
                         const struct gate_verdict *verdict, struct farm_odds odds)
{
    /* Loading other devices is the cost, so it waits until enough of them could rise. */
    if (!farm_confirms(odds, odds.devices))
        return 0;
    struct peers peers = {0};
    add_measured_peers(&peers, gating, name);
    if (gating->run.id)
        add_recorded_peers(&peers, gating, name);
    size_t rising = farm_counts(verdict, verdict->streak);
    if (farm_confirms(odds, rising + peers.count))
        rising += count_rising_peers(gating, &peers, verdict->streak);
    free(peers.series);
    free(peers.metrics);
    return farm_confirms(odds, rising) ? rising : 0;
}
