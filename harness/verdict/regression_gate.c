#include "verdict/regression_gate.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "gate/lapse.h"
#include "verdict/farm_step.h"
#include "verdict/regression_check.h"
#include "verdict/regression_origin.h"
#include "verdict/regression_record.h"

struct device_metrics {
    struct gated_metric *metrics;
    struct series *series; /* one for each metric */
    size_t count;
};

static void add_metrics(struct device_metrics *device, struct gating *gating,
                        struct scene_result *scene)
{
    for (size_t i = 0; i < scene->check_count; i++) {
        const struct check *check = &scene->checks[i];
        if (check->kind != CHECK_BUDGET || !check->value.present)
            continue;
        size_t series_count = device->count;
        *ARRAY_PUSH(device->series, series_count) =
            (struct series){.name = series_name_in(&gating->run, check_key(scene, check),
                                                   check->name, check->limit->key.metric),
                            .mode = scene_conditions(scene).mode,
                            .driver = scene->measurement.counted_by};
        *ARRAY_PUSH(device->metrics, device->count) =
            (struct gated_metric){scene, check->pass, check->limit, check->value.value};
    }
}

/* Further captures count as further runs, until one of them is back within the band. */
static void confirm(struct gate_finding *finding, struct gate *gate,
                    const struct gated_metric *metric)
{
    const struct scene_result *scene = metric->scene;
    for (size_t i = 0;
         i < scene->confirmation_count && gate_status_is_rise(finding->verdict.status); i++) {
        struct optional again = scene_confirming_value(scene, i, metric->pass, metric->limit->key);
        if (!again.present)
            continue;
        struct gate_verdict next = gate_feed(gate, again.value, (struct optional){0});
        finding->captures_again++;
        finding->verdict.acceptance = next.acceptance;
        if (next.streak > 0) {
            finding->verdict.status = next.status;
        } else {
            finding->verdict.status = GATE_STEADY;
            finding->cleared_by = again;
        }
    }
}

/*
 * Only a metric that is gated can fail a run, so the spikes of the others do not count. Nor do
 * those of the host, which say nothing about a phone.
 */
static void load_farm_spikes(struct gating *gating, const char *branch, struct farm_spikes *spikes)
{
    const struct result *result = gating->result;
    struct text_list metrics = {0};
    for (size_t i = 0; i < result->scene_count; i++)
        for (size_t j = 0; j < result->scenes[i].check_count; j++)
            if (result->scenes[i].checks[j].kind == CHECK_BUDGET &&
                !result->scenes[i].measurement.counted_by)
                text_list_add_once(&metrics, gating->arena, result->scenes[i].checks[j].name);
    size_t listed = 0;
    size_t count = 0;
    struct series *series = history_list(gating->history, gating->run.title, branch, &listed);
    for (size_t i = 0; i < listed; i++) {
        if (!series[i].name.key.pass && text_list_contains(&metrics, series[i].name.metric)) {
            series_use_budget_metric(&series[i].name, gating->budget);
            series[count++] = series[i];
        }
    }
    for (size_t first = 0, same = 0; first < count; first += same) {
        same = series_count_of_device(series + first, count - first);
        gating_load_recent(gating, series + first, same);
        if (!series_is_from_host(series + first))
            farm_spikes_add(spikes, series + first, same, &gating->farm, gating->budget);
        series_release(series + first, same);
    }
}

/* A pull request has no next run to wait for, so the spikes of the whole farm decide. */
static void judge_pull_request(struct gating *gating, const struct gate *gate,
                               struct gate_finding *finding)
{
    struct gate_verdict *verdict = &finding->verdict;
    if (verdict->status != GATE_SUSPECT || !verdict->far_out || finding->captures_again ||
        finding->series->count < BASELINE_RUNS)
        return;
    bool fell_back = finding->fallback != NULL;
    struct farm_spikes *spikes = &gating->farm_spikes[fell_back];
    if (!gate->on_host && !spikes->count)
        load_farm_spikes(gating, fell_back ? gating->fallback : gating->run.branch, spikes);
    double size = fabs(percent_change(verdict->level, finding->value));
    if (gate->on_host ? !spikes_have_similar(gate->spikes, size)
                      : farm_spike_never_seen(spikes, finding->series, size))
        verdict->status = GATE_REGRESSED;
}

/* `first` gets the verdict from before any further capture. */
static struct gate_finding judge_metric(struct gating *gating, struct gate *gate,
                                        const struct series *series,
                                        const struct gated_metric *metric,
                                        struct gate_verdict *first)
{
    const struct scene_result *scene = metric->scene;
    *first = (struct gate_verdict){0};
    struct gate_finding finding = {.series = series,
                                   .value = metric->value,
                                   .pull_request = gating->result->identity.target_branch,
                                   .conditions = scene_conditions(scene)};
    if (series_has_fallen_back(series))
        finding.fallback = gating->fallback;
    /* Heat may be all that a value shows, so it neither fails nor passes a standing regression. */
    if (scene_is_spoiled_by_heat(scene)) {
        finding.failed_before =
            gate->failing && !gate->was_in_band &&
            gate_feed(gate, finding.value, (struct optional){0}).status == GATE_REGRESSED;
        return finding;
    }
    double margin = series->count ? gate_margin(gate) : 0;
    finding.failed_before = gate->failing;
    finding.verdict = gate_feed(gate, metric->value, (struct optional){0});
    /* A step that was found by ranks has moved the band. */
    if (!gate_status_is_rise(finding.verdict.status))
        finding.verdict.margin = margin;
    *first = finding.verdict;
    if (!finding.failed_before)
        confirm(&finding, gate, metric);
    if (finding.pull_request)
        judge_pull_request(gating, gate, &finding);
    struct acceptance_scope scope = gate_scope(gate);
    finding.lapse = acceptance_find_lapsed(&scope, finding.verdict.level, finding.value);
    return finding;
}

/* The other devices can stand in for the next run. */
static void ask_farm(struct gating *gating, const struct replay *replay,
                     struct gate_finding *findings, size_t count)
{
    struct farm_suspect *suspects = xcalloc(count, sizeof *suspects);
    for (size_t i = 0; i < count; i++)
        if (findings[i].verdict.status == GATE_SUSPECT && !replay->gates[i].on_host)
            suspects[i] = (struct farm_suspect){
                &findings[i].series->name, &findings[i].verdict,
                .odds = farm_odds_of(replay->gates, replay->verdicts, count, i)};
    farm_steps_find(gating, suspects, count);
    for (size_t i = 0; i < count; i++) {
        findings[i].devices = suspects[i].devices;
        if (findings[i].devices)
            findings[i].verdict.status = GATE_REGRESSED;
    }
    free(suspects);
}

/* A device's series are replayed together, as they share what is known of its spikes. */
void regression_gate_device(struct gating *gating, const char *name, struct error *err)
{
    struct device_metrics device = {0};
    struct replay replay;
    for (size_t i = 0; i < gating->result->scene_count; i++)
        if (text_equal(gating->result->scenes[i].key.device, name))
            add_metrics(&device, gating, &gating->result->scenes[i]);
    gating_load_recent(gating, device.series, device.count);
    for (size_t i = 0; i < device.count; i++)
        gating_drop_own_point(gating, &device.metrics[i], &device.series[i]);
    gating_fall_back(gating, device.series, device.count, gating_recent_filter(gating));
    bool *needs_whole = xcalloc(device.count, sizeof *needs_whole);
    for (size_t i = 0; i < device.count; i++)
        needs_whole[i] = lapses_are_possible(&device.series[i].name, gating->budget);
    gating_read_ahead(gating, device.series, needs_whole, device.count);
    struct lapses *lapses = xcalloc(device.count, sizeof *lapses);
    for (size_t i = 0; i < device.count; i++)
        lapses[i] = gating_find_lapses(gating, &device.series[i], gating->budget);
    replay_run(&replay, device.series, device.count, &gating->farm, gating->budget, lapses, NULL);
    /* It comes after all the runs that it sees, stored or not. */
    const struct history_run now = {.id = INT64_MAX, .date = gating->run.date};
    spikes_begin_run(&replay.spikes, device.count, devices_at(&gating->farm, gating->run.date));
    struct gate_finding *findings = xcalloc(device.count, sizeof *findings);
    for (size_t i = 0; i < device.count && history_ok(gating->history, err); i++) {
        replay.gates[i].run = &now;
        findings[i] = judge_metric(gating, &replay.gates[i], &device.series[i], &device.metrics[i],
                                   &replay.verdicts[i]);
    }
    if (history_ok(gating->history, err))
        ask_farm(gating, &replay, findings, device.count);
    for (size_t i = 0; i < device.count; i++)
        needs_whole[i] = findings[i].verdict.status == GATE_REGRESSED ||
                         findings[i].verdict.status == GATE_DRIFTING;
    gating_read_ahead(gating, device.series, needs_whole, device.count);
    for (size_t i = 0; i < device.count && history_ok(gating->history, err); i++) {
        regression_add_check(gating, &device.metrics[i], &findings[i]);
        regression_find_origins(gating, device.metrics[i].scene, &findings[i]);
    }
    free(findings);
    free(needs_whole);
    series_release(device.series, device.count);
    replay_release(&replay);
    lapses_release(lapses, device.count);
    free(device.series);
    free(device.metrics);
}
