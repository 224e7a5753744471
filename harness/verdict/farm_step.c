#include "verdict/farm_step.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "config/names.h"
#include "gate/lapse.h"
#include "verdict/regression_record.h"

/* The same scene and metric as a suspect's, on other devices. */
struct peers {
    struct series *series;
    struct peer {
        struct gated_metric metric; /* without a scene where the value is a recorded one */
        struct farm_suspect *suspect;
    } * items;
    size_t count;
};

static void add_peer(struct peers *peers, struct series series, struct peer peer)
{
    size_t count = peers->count;
    *ARRAY_PUSH(peers->series, count) = series;
    *ARRAY_PUSH(peers->items, peers->count) = peer;
}

static void peers_release(struct peers *peers)
{
    series_release(peers->series, peers->count);
    free(peers->series);
    free(peers->items);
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
                               struct farm_suspect *suspect)
{
    const struct series_name *name = suspect->name;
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
            struct gated_metric metric = {scene, check->pass, check->limit, check->value.value};
            add_peer(peers, series, (struct peer){metric, suspect});
        }
    }
}

/* The devices that the result lacks, which an earlier shard may have recorded. */
static void add_absent_peers(struct peers *absent, struct gating *gating,
                             struct farm_suspect *suspect)
{
    const struct series_name *name = suspect->name;
    const struct history_run *run = &gating->run;
    if (!gating->listed)
        gating->listed =
            history_list(gating->history, run->title, run->branch, &gating->listed_count);
    for (size_t i = 0; i < gating->listed_count; i++) {
        struct series_name other = gating->listed[i].name;
        if (text_equal(other.metric, name->metric) &&
            text_equal(other.key.scene, name->key.scene) &&
            text_equal(other.key.pass, name->key.pass) && !find_scene(gating->result, other.key)) {
            other.worse = name->worse;
            add_peer(absent, (struct series){.name = other}, (struct peer){.suspect = suspect});
        }
    }
}

static void add_recorded_peers(struct peers *peers, struct gating *gating, struct peers *absent)
{
    /* Several runs may have this one's date. */
    struct history_run after = {.date = gating->run.date + 1, .commit = ""};
    history_load(gating->history, absent->series, absent->count,
                 (struct series_filter){&after, .newest = BASELINE_RUNS, .comparable = true});
    for (size_t i = 0; i < absent->count; i++) {
        const struct series *series = &absent->series[i];
        for (size_t j = 0; j < series->count; j++) {
            const struct point *point = &series->points[j];
            const struct conditions *conditions = point->conditions;
            if (point->run->id == gating->run.id && conditions->gated &&
                conditions->mode != MODE_HOST)
                add_peer(peers, (struct series){.name = series->name, .mode = conditions->mode},
                         (struct peer){{.value = point->value}, absent->items[i].suspect});
        }
    }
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

static void count_rising_peers(struct gating *gating, struct peers *peers)
{
    gating_load_recent(gating, peers->series, peers->count);
    bool *needs_whole = xcalloc(peers->count, sizeof *needs_whole);
    for (size_t i = 0; i < peers->count; i++) {
        if (peers->items[i].metric.scene)
            gating_drop_own_point(gating, &peers->items[i].metric, &peers->series[i]);
        needs_whole[i] = lapses_are_possible(&peers->series[i].name, gating->budget);
    }
    gating_fall_back(gating, peers->series, peers->count, gating_recent_filter(gating));
    gating_read_ahead(gating, peers->series, needs_whole, peers->count);
    free(needs_whole);
    for (size_t i = 0; i < peers->count; i++) {
        const struct peer *peer = &peers->items[i];
        struct gate_verdict verdict = judge_peer(gating, &peers->series[i], peer->metric.value);
        peer->suspect->devices += farm_counts(&verdict, peer->suspect->verdict->streak);
    }
}

void farm_steps_find(struct gating *gating, struct farm_suspect *suspects, size_t count)
{
    struct peers peers = {0};
    struct peers absent = {0};
    for (size_t i = 0; i < count; i++) {
        struct farm_suspect *suspect = &suspects[i];
        /* Loading other devices is the cost, so it waits until enough of them could rise. */
        if (!suspect->name || !farm_confirms(suspect->odds, suspect->odds.devices))
            continue;
        suspect->devices = farm_counts(suspect->verdict, suspect->verdict->streak);
        add_measured_peers(&peers, gating, suspect);
        if (gating->run.id)
            add_absent_peers(&absent, gating, suspect);
    }
    if (absent.count)
        add_recorded_peers(&peers, gating, &absent);
    if (peers.count)
        count_rising_peers(gating, &peers);
    for (size_t i = 0; i < count; i++)
        if (!farm_confirms(suspects[i].odds, suspects[i].devices))
            suspects[i].devices = 0;
    peers_release(&absent);
    peers_release(&peers);
}
