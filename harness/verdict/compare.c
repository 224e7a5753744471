#include "verdict/compare.h"

#include <math.h>
#include <string.h>

#include "base/id_map.h"
#include "gate/gate.h"
#include "gate/sequential.h"
#include "verdict/alignment.h"
#include "verdict/pass_wording.h"

static const char *describe(const struct check *check, const struct difference *difference,
                            struct arena *arena)
{
    enum unit unit = check->limit->key.metric->unit;
    const char *values =
        arena_printf(arena, "%s is %s against %s for the baseline build",
                     check_subject(check, arena), quantity_format(check->value.value, unit).text,
                     quantity_format(difference->baseline, unit).text);
    double confidence = 100 * difference->confidence;
    if (difference->baseline == 0)
        return arena_printf(arena, "%s (%.4g%% interval %s to %s)", values, confidence,
                            quantity_format(check->baseline.low, unit).text,
                            quantity_format(check->baseline.high, unit).text);
    double percent = 100 / fabs(difference->baseline);
    return arena_printf(arena, "%s: %+.1f%% (%.4g%% interval %+.1f%% to %+.1f%%)", values,
                        difference->change * percent, confidence,
                        (difference->change - difference->margin) * percent,
                        (difference->change + difference->margin) * percent);
}

static const char *describe_exact(const struct check *check, struct arena *arena)
{
    enum unit unit = check->limit->key.metric->unit;
    double value = check->value.value;
    double baseline = check->baseline.level;
    int digits = digits_to_tell_apart(value, baseline, unit);
    double percent = baseline == 0 ? 0 : 100 * (value - baseline) / fabs(baseline);
    const char *change = value == baseline     ? ": no change"
                         : baseline == 0       ? ""
                         : fabs(percent) < 0.1 ? arena_printf(arena, ": %+.2g%%", percent)
                                               : arena_printf(arena, ": %+.1f%%", percent);
    return arena_printf(
        arena,
        "%s is %s against %s for the baseline build%s (exact: each build's %zu repeats agree)",
        check_subject(check, arena), quantity_format_digits(value, unit, digits).text,
        quantity_format_digits(baseline, unit, digits).text, change, check->baseline.runs);
}

/* What one check is judged by. */
struct judging {
    const struct scene_result *scene;
    const struct comparison *comparison;
    const struct budget *budget;
    struct arena *arena;
};

static const char *tolerate(struct check *check, const struct sequential_result *result,
                            const struct judging *judging)
{
    const struct difference *difference = &result->difference;
    bool on_host = judging->scene->measurement.counted_by != NULL;
    if (on_host && result->harm > difference->margin)
        return arena_printf(judging->arena, ", within the %g%% that is tolerated",
                            100 * budget_min_change(judging->budget, check->name));
    double implausible = GATE_IMPLAUSIBLE_PERCENT * fabs(difference->baseline) / 100;
    if (on_host && !check->pass && !check->limit->key.metric->observed_on_host &&
        difference->baseline != 0 && -result->harm > fmax(implausible, difference->margin)) {
        check->verdict = VERDICT_WARN;
        return ", an implausible improvement; check that the scene still draws";
    }
    return -result->harm > fmax(result->tolerated, difference->margin) ? ", an improvement" : "";
}

/* Before the last pair, an entry must also cover what the remaining ones are likely to give. */
static const struct acceptance *find_acceptance(const struct check *check,
                                                const struct sequential_result *result,
                                                const struct judging *judging)
{
    bool higher_is_worse = check->limit->key.metric->worse == WORSE_HIGHER;
    double shift = result->answer == ANSWER_OPEN ? result->most_shift : 0;
    return budget_accepts(
        judging->budget, check_key(judging->scene, check), check->name, result->difference.baseline,
        check->value.value + (higher_is_worse ? shift : -shift), judging->comparison->date);
}

/* Sets the verdict, and returns the words that end the message. */
static const char *decide(struct check *check, const struct sequential_result *result,
                          const struct judging *judging)
{
    struct arena *arena = judging->arena;
    check->verdict = VERDICT_PASS;
    if (result->answer == ANSWER_TOLERATED)
        return tolerate(check, result, judging);
    check->acceptance = find_acceptance(check, result, judging);
    if (check->acceptance)
        return arena_printf(arena, ", accepted at %s:%d", check->acceptance->position.file,
                            check->acceptance->position.line);
    check->suspect = result->wants_pair;
    if (result->answer == ANSWER_OPEN) {
        check->verdict = VERDICT_ERROR;
        return arena_printf(arena,
                            ", which is not clear after %zu of %zu pairs; finish the comparison "
                            "with 'gfxbudget run --resume'",
                            check->baseline.runs, judging->comparison->most_pairs);
    }
    if (result->answer == ANSWER_NOISY) {
        check->verdict = VERDICT_WARN;
        return ", which noise could explain; more pairs would tell";
    }
    check->verdict = VERDICT_FAIL;
    check->accept_entry =
        acceptance_entry(check_key(judging->scene, check), check->name, check->limit->key.metric,
                         check->value.value, NULL, arena);
    return arena_printf(arena, ", a regression over the %g%% that is tolerated",
                        100 * budget_min_change(judging->budget, check->name));
}

static bool all_equal(const double *values, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (values[i] != values[0])
            return false;
    return true;
}

static void refuse(struct check *check, bool excused, const char *reason, struct arena *arena)
{
    check->verdict = excused ? VERDICT_SKIPPED : VERDICT_ERROR;
    check->message = arena_printf(arena, "%s cannot be compared with the baseline build: %s",
                                  check_subject(check, arena), reason);
}

static const char *why_unpaired(const struct comparison *comparison)
{
    size_t count = comparison->builds[BUILD_CANDIDATE].count;
    if (comparison->baseline_error ||
        (count >= 2 && comparison->builds[BUILD_BASELINE].count == count))
        return comparison->baseline_error;
    return "it takes at least two captures of each build, and as many of one as of the other";
}

/*
 * Heat changes rates, loads and times, but not the work in a frame. A candidate that is slower than
 * even a throttled baseline has regressed all the same, and more pairs may yet show that.
 */
static bool holds_against_throttled_baseline(const struct check *check,
                                             const struct sequential_result *result)
{
    const struct metric *metric = check->limit->key.metric;
    if (metric->worsened_by_heat)
        return check->verdict == VERDICT_FAIL ||
               (check->suspect && result->harm > result->tolerated);
    return metric->unit == UNIT_NUMBER || metric->unit == UNIT_BYTES;
}

/* The repeats of the scene or of one pass. `before` is NULL for a new pass, which counts zero. */
struct sides {
    const struct repeats *before;
    const struct repeats *after;
};

static void compare(struct check *check, struct sides sides, const struct judging *judging)
{
    const struct comparison *comparison = judging->comparison;
    struct arena *arena = judging->arena;
    struct metric_key key = check->limit->key;
    if (!sides.before && !key.metric->adds_over_passes) {
        refuse(check, true, "the pass is new", arena);
        return;
    }
    size_t count = sides.after->count;
    const char *reason = NULL;
    const double *baseline = sides.before ? repeats_values(sides.before, key, arena, &reason)
                                          : arena_calloc(arena, count, sizeof *baseline);
    const double *candidate = baseline ? repeats_values(sides.after, key, arena, &reason) : NULL;
    if (!candidate) {
        for (size_t i = 0; sides.before && i < sides.before->count; i++)
            if (sides.before->items[i]->froze)
                check->cause = CAUSE_GAME;
        refuse(check, check->limit->optional, reason, arena);
        return;
    }

    /* A phone's figures can agree by the coarseness of their counters, which proves less. */
    bool exact = judging->scene->measurement.counted_by && all_equal(baseline, count) &&
                 all_equal(candidate, count);
    struct sequential_result result = sequential_test_run(
        &(struct sequential_test){.candidate = candidate,
                                  .baseline = baseline,
                                  .serials = comparison->serials.items,
                                  .pairs = count,
                                  .most_pairs = comparison->most_pairs,
                                  .figures = comparison->figures,
                                  .min_change = budget_min_change(judging->budget, check->name),
                                  .lower_is_worse = key.metric->worse == WORSE_LOWER,
                                  .is_exact = exact});
    struct difference difference = result.difference;
    double level = exact ? *candidate : difference.baseline + difference.change;
    check->value = optional_of(level);
    check->baseline = (struct baseline){.present = true,
                                        .level = difference.baseline,
                                        .low = level - difference.margin,
                                        .high = level + difference.margin,
                                        .runs = count};
    const char *ending = decide(check, &result, judging);
    check->message = arena_printf(
        arena, "%s%s%s", exact ? describe_exact(check, arena) : describe(check, &difference, arena),
        sides.before ? "" : ", in a new pass", ending);
    if (comparison->baseline_throttled && !holds_against_throttled_baseline(check, &result)) {
        check->accept_entry = NULL;
        check->suspect = false;
        check->baseline.present = false;
        check->cause = CAUSE_PHONE;
        refuse(check, false, "the baseline was throttled by heat; cool the phone and run again",
               arena);
    }
}

static uint64_t id_of(const char *pass)
{
    return text_hash(pass, strlen(pass));
}

/* Finds each pass's sides by its name. The baseline's pass may have another, such as "blur #2". */
static struct id_map pair_passes(struct scene_result *scene, const struct repeats *builds,
                                 struct arena *arena)
{
    struct id_map by_name = {0};
    const struct measurement *after = &scene->measurement;
    if (after->pass_count == 0)
        return by_name;
    struct measurement before = repeats_merge(&builds[BUILD_BASELINE], arena);
    const struct repeats *earlier = repeats_of_passes(&builds[BUILD_BASELINE], &before, arena);
    const struct repeats *later = repeats_of_passes(&builds[BUILD_CANDIDATE], after, arena);
    scene->passes = passes_align(&before, "the baseline build", after, arena);
    for (size_t i = 0; i < scene->passes.count; i++) {
        struct pass_pair pair = scene->passes.items[i];
        if (!pair.after)
            continue;
        struct sides sides = {pair.before ? &earlier[pair.before - before.passes] : NULL,
                              &later[pair.after - after->passes]};
        id_map_put(&by_name, id_of(pair.after->name), arena_copy(arena, &sides, 1, sizeof sides));
    }
    return by_name;
}

void comparison_check(struct scene_result *scene, const struct comparison *comparison,
                      const struct budget *budget, struct arena *arena)
{
    const struct repeats *builds = comparison->builds;
    const struct sides whole = {&builds[BUILD_BASELINE], &builds[BUILD_CANDIDATE]};
    const char *unpaired = why_unpaired(comparison);
    struct id_map passes = unpaired ? (struct id_map){0} : pair_passes(scene, builds, arena);
    size_t existing = scene->check_count;
    for (size_t i = 0; i < existing; i++) {
        const struct check *limited = &scene->checks[i];
        if (limited->kind != CHECK_BUDGET || !limited->value.present)
            continue;
        struct check check = {.kind = CHECK_COMPARISON,
                              .cause = comparison->baseline_cause,
                              .name = limited->name,
                              .pass = limited->pass,
                              .limit = limited->limit,
                              .spread = limited->spread};
        const struct sides *sides = check.pass ? id_map_find(&passes, id_of(check.pass)) : &whole;
        if (unpaired)
            refuse(&check, check.limit->optional && !comparison->baseline_error, unpaired, arena);
        else
            compare(&check, *sides, &(struct judging){scene, comparison, budget, arena});
        *ARENA_PUSH(arena, scene->checks, scene->check_count) = check;
    }
    id_map_release(&passes);
}
