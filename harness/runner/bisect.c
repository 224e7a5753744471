#include "runner/bisect.h"

#include <inttypes.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/terminal.h"
#include "base/text.h"
#include "bisect/builds.h"
#include "bisect/journal.h"
#include "report/bisect/wording.h"
#include "verdict/judge.h"
#include "verdict/measuring.h"

struct bisect_state {
    const struct bisect_request *request;
    struct bisection *bisection;
    struct journal journal;
    struct fetched_builds builds;
    struct arena *arena;
};

/* Preparing */

static bool accept_plan(struct bisect_state *state, const struct run *run, struct error *err)
{
    const struct bisect_request *request = state->request;
    const struct plan *plan = &run->plan;

    struct arena *arena = state->arena;
    if (plan->job_count > 1)
        return error_usage(err, "--scene matches %zu scenes, and a search follows one",
                           plan->job_count);

    for (size_t i = 0; i < run->farms.secret_count; i++)
        text_list_add(&state->builds.settings.hidden_variables, arena, run->farms.secrets[i].name);
    state->journal.settings =
        arena_printf(arena, "%016" PRIx64 "%s", plan_fingerprint(plan), plan->pushed_digest);
    return bisection_choose_figure(state->bisection, request->run.plan.budget, &plan->jobs[0],
                                   request->metric, request->pass, arena, err);
}

/* So that a mistake shows before a phone is leased, and is never put down to a commit's build. */
static bool check_plan(struct bisect_state *state, struct error *err)
{
    struct run_request request = state->request->run;
    if (request.plan.profile->target == TARGET_HOST)
        file_list_add(&request.plan.builds[BUILD_CANDIDATE], state->arena, ROLE_BUILD_FOLDER,
                      state->builds.folder);
    struct run run = {0};
    bool ok = run_prepare(&run, &request, state->arena, err) && accept_plan(state, &run, err);
    /* This comes before whatever else such a farm has against the plan. */
    const struct farm *farm = run.farms.of_profile ? run.farms.of_profile[0] : NULL;
    if (farm && !farm->ops->lease)
        ok = error_usage(err,
                         "a search needs the same phone for every capture, which %s cannot "
                         "promise; use local adb, STF or the host",
                         farm->name);
    run_release(&run);
    return ok;
}

static bool prepare(struct bisect_state *state, struct error *err)
{
    const struct bisect_request *request = state->request;
    const struct run_request *run = &request->run;
    const struct budget *budget = run->plan.budget;
    struct bisection *bisection = state->bisection;
    struct fetch_settings fetching = {.command = request->fetch_command,
                                      .timeout_s = request->fetch_timeout_s,
                                      .target = run->plan.profile->target,
                                      .log = run->progress,
                                      .cancel = run->cancel};
    if (!commit_line_read(&bisection->commits, request->good, request->bad, run->cancel,
                          state->arena, err) ||
        !fetched_builds_open(&state->builds, run->folder, &fetching, err) ||
        !check_plan(state, err))
        return false;
    bisection->title = budget->title;
    bisection->repo_url = budget->repo_url ? budget->repo_url : run->judging.identity.repo_url;
    bisection->search =
        (struct search){.commit_count = bisection->commits.count,
                        .worse = bisection->limit->key.metric->worse,
                        .min_change = budget_min_change(budget, bisection->limit->name),
                        .counts_exactly = fetching.target == TARGET_HOST &&
                                          !bisection->limit->key.metric->observed_on_host};
    return journal_open(&state->journal, run->resume, err);
}

/* One try */

struct outcome {
    struct commit_sample sample;
    struct build_try try;
};

static const char *run_folder_path(const struct bisect_state *state, const char *run)
{
    return path_join(state->arena, state->journal.folder, run);
}

/* False where the fault lies with the phone, the farm or the disk, and not with the commit. */
static bool read_result(const struct bisect_state *state, const struct result *result,
                        struct outcome *outcome, struct error *err)
{
    if (result->errors.count > 0 || result->scene_count == 0)
        return error_set(err, "%s",
                         result->errors.count ? result->errors.items[0] : "nothing was captured");
    const struct scene_result *scene = &result->scenes[0];
    if (scene->error && (scene->error_cause == CAUSE_PHONE || scene->error_cause == CAUSE_FARM))
        return error_of(err, scene->error_cause, "%s", scene->error);
    outcome->sample.value = bisection_read_figure(state->bisection, outcome->sample.commit, scene,
                                                  &outcome->try.failure, state->arena);
    outcome->try.scene = outcome->sample.value.present ? scene : NULL;
    return true;
}

static bool capture(struct bisect_state *state, struct file_list build, const char *run_folder,
                    struct outcome *outcome, struct error *err)
{
    struct bisection *bisection = state->bisection;
    struct arena *arena = state->arena;
    struct run_request request = state->request->run;
    struct profile profile = *request.plan.profile;
    if (bisection->serial)
        profile.match_serials = (struct text_list){&bisection->serial, 1};
    request.plan.profile = &profile;
    request.plan.builds[BUILD_CANDIDATE] = build;
    request.judging.identity.commit = bisection->commits.items[outcome->sample.commit].id;
    request.folder = run_folder_path(state, run_folder);
    request.resume = false;

    struct run run = {0};
    struct result result = {0};
    bool ran = run_execute(&run, &request, arena, &result, err);
    run_release(&run);
    /* The same plan was accepted without a build, so this build is what is wrong with it. */
    if (!ran && err->kind == ERROR_USAGE) {
        outcome->try.failure = arena_strdup(arena, err->message);
        return true;
    }
    outcome->try.run = run_folder;
    return ran && read_result(state, &result, outcome, err);
}

/* Builds are large, so only those stay that the next steps may ask for again. */
static bool fetch(struct bisect_state *state, struct file_list *build, const char **missing,
                  struct error *err)
{
    const struct search_step *step = &state->bisection->step;
    const struct commit *commits = state->bisection->commits.items;
    const char *wanted[] = {commits[step->commit].id, commits[step->bracket.from].id,
                            commits[step->bracket.to].id};
    return fetched_builds_keep(&state->builds, &(struct text_list){wanted, ARRAY_LENGTH(wanted)},
                               err) &&
           fetched_builds_get(&state->builds, wanted[0], build, missing, err);
}

static bool make_try(struct bisect_state *state, struct error *err)
{
    struct bisection *bisection = state->bisection;
    struct journal *journal = &state->journal;
    FILE *progress = state->request->run.progress;
    struct outcome outcome = {.sample = {.commit = bisection->step.commit,
                                         .confirms = bisection->step.state == SEARCH_CONFIRMING}};
    terminal_line(progress, TONE_STRONG, 0, "%s", next_try_text(bisection, state->arena));

    /* Listed first, so that a later search knows the folder of a try that was killed. */
    struct journal_entry *entry = ARENA_PUSH(state->arena, journal->entries, journal->count);
    *entry = (struct journal_entry){.commit = bisection->commits.items[outcome.sample.commit].id,
                                    .confirms = outcome.sample.confirms};
    struct file_list build = {0};
    const char *missing = NULL;
    if (!journal_save(journal, err) || !fetch(state, &build, &missing, err))
        return false;
    outcome.try.failure = arena_strdup(state->arena, missing);
    if (!missing &&
        !capture(state, build, journal_run_folder(journal, journal->count - 1), &outcome, err))
        return false;

    entry->measured = outcome.sample.value.present;
    entry->failure = outcome.try.failure;
    bisection_add(bisection, outcome.sample, outcome.try, state->arena);
    terminal_line(progress, entry->measured ? TONE_PLAIN : TONE_WARN, 2, "%s",
                  last_try_text(bisection, state->arena));
    return journal_save(journal, err);
}

/* Resuming */

static bool measure_again(const struct bisect_state *state, struct outcome *outcome)
{
    struct judge_request judging = state->request->run.judging;
    const char *folder = run_folder_path(state, outcome->try.run);
    judging.sources = (struct text_list){arena_copy(state->arena, &folder, 1, sizeof folder), 1};
    judging.own_shard_only = true;
    judging.cancel = state->request->run.cancel;
    struct inputs inputs = {0};
    struct result result = {0};
    struct error err = {0};
    const char *serial = state->bisection->serial;
    return inputs_measure(&inputs, &judging, state->arena, &err) &&
           judge(&inputs, &judging, state->arena, &result, &err) &&
           read_result(state, &result, outcome, &err) && outcome->try.scene &&
           (!serial || text_equal(serial, outcome->try.scene->phone.serial));
}

/*
 * A capture that can no longer be read is made again. A commit's failures count as one, so it gets
 * another try if it stands in the way: its build may have been supplied since.
 */
static void take_earlier_tries(struct bisect_state *state)
{
    struct bisection *bisection = state->bisection;
    const struct journal *journal = &state->journal;
    for (size_t i = 0; i < journal->count; i++) {
        const struct journal_entry *entry = &journal->entries[i];
        const char *run = journal_run_folder(journal, i);
        struct outcome outcome = {
            .sample = {.commit = commit_line_find(&bisection->commits, entry->commit),
                       .confirms = entry->confirms},
            .try = {.failure = entry->failure,
                    .run = manifest_exists(run_folder_path(state, run)) ? run : NULL}};
        if (outcome.sample.commit == bisection->commits.count)
            continue;
        if (entry->failure ? !bisection_failed_try(bisection, outcome.sample.commit)
                           : entry->measured && outcome.try.run && measure_again(state, &outcome))
            bisection_add(bisection, outcome.sample, outcome.try, state->arena);
    }
}

static void search(struct bisect_state *state)
{
    struct bisection *bisection = state->bisection;
    const struct cancel *cancel = state->request->run.cancel;
    struct arena latest = {0};
    for (bool goes_on = true;;) {
        arena_release(&latest);
        bisection->step = search_next(&bisection->search, &latest);
        if (!goes_on || search_is_over(bisection->step.state))
            break;
        struct error err = {0};
        goes_on = !cancel_requested(cancel) && make_try(state, &err);
        if (!goes_on && cancel_requested(cancel))
            error_set(&bisection->stop, "it was interrupted");
        else if (!goes_on)
            bisection->stop = err;
    }
    arena_adopt(state->arena, &latest);
}

bool bisect_execute(struct bisection *bisection, const struct bisect_request *request,
                    struct arena *arena, struct error *err)
{

    struct bisect_state state = {.request = request,
                                 .bisection = bisection,
                                 .journal = {.folder = request->run.folder, .arena = arena},
                                 .arena = arena};
    bool ok = prepare(&state, err);
    if (ok) {
        take_earlier_tries(&state);
        search(&state);
        bisection_conclude(bisection, arena);
    }
    struct error leftover = {0};
    if (!fetched_builds_release(&state.builds, &leftover))
        text_list_add(&bisection->notes, arena, leftover.message);
    return ok;
}
