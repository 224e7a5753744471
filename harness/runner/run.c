#include "runner/run.h"

#include <time.h>

#include "base/parallel.h"
#include "farm/resume_check.h"
#include "runner/hosted.h"
#include "runner/leased.h"
#include "verdict/judge.h"
#include "verdict/measuring.h"
#include "verdict/regression.h"

/* GitHub kills a job 10 s after its first signal, and the phones have to be put back first. */
enum { JUDGING_GRACE_S = 4 };

/* What has happened to one job in this run. */
struct job_state {
    bool has_no_phone; /* no phone could be had, so asking again would only wait again */
    int repeats;       /* the planned ones that were asked for so far */
    int confirmations;
};

struct run_state {
    const struct run_request *request;
    struct manifest *manifest;
    const struct farms *farms;
    struct judge_request judging; /* of the run's folder */
    struct progress progress;
    struct scene_work *scenes; /* of the round at hand */
    size_t scene_count;
    struct job_state *jobs; /* in the plan's order */
    struct inputs inputs;   /* measured so far */
    struct arena *measurements;
    struct text_list leftovers;
    struct text_list errors;
    struct arena arena;
};

static void add_scene(struct run_state *run, const struct job *job, bool paired, int first_repeat,
                      int repeat_count)
{
    struct scene_work work;
    scene_work_init(&work, run->manifest, job, paired, first_repeat, repeat_count, &run->arena);
    int due = scene_work_due_count(&work);
    if (due > 0)
        *ARENA_PUSH(&run->arena, run->scenes, run->scene_count) = work;
    progress_count(&run->progress, due, 0);
}

static const struct farm *farm_of(const struct run_state *run, const struct job *job)
{
    return run->farms->of_profile[job->profile - run->manifest->plan.profiles];
}

static void prepare_farm_round(struct run_state *run, struct farm_round *round, struct farm *farm)
{
    const struct run_request *request = run->request;
    struct optional date = run->judging.identity.date;
    *round = (struct farm_round){.farm = farm,
                                 .manifest = run->manifest,
                                 .budget = run->judging.budget,
                                 .date = date.present ? (int64_t)date.value : time(NULL),
                                 .progress = &run->progress,
                                 .cancel = request->cancel};
    for (size_t i = 0; i < run->scene_count; i++) {
        struct scene_work *work = &run->scenes[i];
        if (farm_of(run, work->job) == farm)
            *ARENA_PUSH(&round->arena, round->scenes, round->scene_count) = work;
    }
}

static void run_farm_round(void *context, size_t index)
{
    struct farm_round *round = (struct farm_round *)context + index;
    if (round->scene_count > 0)
        (round->farm->ops->lease ? farm_round_run_leased : farm_round_run_hosted)(round);
}

static void explain_missing_captures(struct run_state *run)
{
    for (size_t i = 0; i < run->scene_count; i++) {
        const struct scene_work *work = &run->scenes[i];
        run->jobs[work->job - run->manifest->plan.jobs].has_no_phone = work->abandoned != NULL;
        struct error err = {0};
        if (!scene_work_explain(work, run->manifest, &err))
            text_list_add_once(&run->errors, &run->arena, err.message);
    }
}

/* All farms work at once. */
static void work_round(struct run_state *run)
{
    const struct farms *farms = run->farms;
    struct farm_round *rounds = arena_calloc(&run->arena, farms->count, sizeof *rounds);
    for (size_t i = 0; i < farms->count; i++)
        prepare_farm_round(run, &rounds[i], farms->items[i]);
    parallel_for(farms->count, farms->count, run_farm_round, rounds);
    for (size_t i = 0; i < farms->count; i++) {
        for (size_t k = 0; k < rounds[i].leftovers.count; k++) {
            progress_say(&run->progress, "%s", rounds[i].leftovers.items[k]);
            text_list_add(&run->leftovers, &run->arena, rounds[i].leftovers.items[k]);
        }
        arena_adopt(&run->arena, &rounds[i].arena);
    }
    explain_missing_captures(run);
    run->scenes = NULL;
    run->scene_count = 0;
}

struct grace {
    const struct cancel *interrupted;
    struct cancel judged;
    struct cancel expired;
};

static void *expire_after_grace(void *context)
{
    struct grace *grace = context;
    while (!cancel_requested(grace->interrupted)) {
        if (!cancel_sleep(&grace->judged, CANCEL_POLL_MS / 1e3))
            return NULL;
    }
    if (cancel_sleep(&grace->judged, JUDGING_GRACE_S))
        cancel_request(&grace->expired);
    return NULL;
}

/* After a signal the finished captures are still worth judging, but the reports must get out. */
static bool judge_with_grace(struct run_state *run, struct arena *arena, struct result *result,
                             struct error *err)
{
    const struct run_request *request = run->request;
    struct grace grace = {.interrupted = request->cancel};
    pthread_t timer;
    bool timed = pthread_create(&timer, NULL, expire_after_grace, &grace) == 0;
    struct judge_request judging = run->judging;
    judging.cancel = timed ? &grace.expired : request->cancel;
    *result = (struct result){0};
    bool ok = inputs_measure(&run->inputs, &judging, run->measurements, err) &&
              judge(&run->inputs, &judging, arena, result, err);
    cancel_request(&grace.judged);
    if (timed)
        pthread_join(timer, NULL);
    return ok;
}

static const struct job *job_of(const struct plan *plan, const struct scene_result *scene)
{
    for (size_t i = 0; i < plan->job_count; i++) {
        const struct job *job = &plan->jobs[i];
        if (scene_key_equal(job_key(job), scene->key))
            return job;
    }
    return NULL;
}

static const struct check *find_suspect(const struct scene_result *scene, enum check_kind kind)
{
    for (size_t i = 0; i < scene->check_count; i++)
        if (scene->checks[i].suspect && scene->checks[i].kind == kind)
            return &scene->checks[i];
    return NULL;
}

/*
 * Each batch of a hosted farm bills its set-up, and may get another phone. So it makes half the
 * pairs in the first, and the rest in a second.
 */
static void add_planned(struct run_state *run, const struct job *job)
{
    const struct plan *plan = &run->manifest->plan;
    struct job_state *state = &run->jobs[job - plan->jobs];
    int before = state->repeats;
    int least = before ? before + 1 : manifest_repeats_due(run->manifest, job);
    int batch = farm_of(run, job)->ops->lease ? 0 : job->scene.repeat / (before ? 1 : 2);
    state->repeats = least > batch ? least : batch;
    add_scene(run, job, job_compares_builds(plan, job), before + 1, state->repeats - before);
}

/* An unclear comparison gets more pairs, and then a suspected regression another capture. */
static void follow_up(struct run_state *run, const struct scene_result *scene)
{
    const struct plan *plan = &run->manifest->plan;
    const struct job *job = job_of(plan, scene);
    struct job_state *state = job ? &run->jobs[job - plan->jobs] : NULL;
    if (!state || state->has_no_phone)
        return;
    const struct check *unclear = find_suspect(scene, CHECK_COMPARISON);
    const struct check *suspect = find_suspect(scene, CHECK_REGRESSION);
    if (unclear && state->repeats < job->scene.repeat) {
        progress_say(&run->progress, "comparing %s on %s further: %s is not clear after %d pairs",
                     scene->key.scene, scene->key.device, unclear->name, state->repeats);
        add_planned(run, job);
    } else if (suspect && !scene->quarantine) {
        /* A resumed run may have made the first of them already. */
        size_t before = run->scene_count;
        while (run->scene_count == before && state->confirmations < REGRESSION_CONFIRMATIONS)
            add_scene(run, job, false, job->scene.repeat + ++state->confirmations, 1);
        if (run->scene_count > before)
            progress_say(&run->progress, "capturing %s on %s again: %s may have regressed",
                         scene->key.scene, scene->key.device, suspect->name);
    }
}

static bool capture_and_judge(struct run_state *run, struct arena *arena, struct result *result,
                              struct error *err)
{
    const struct plan *plan = &run->manifest->plan;
    run->jobs = arena_calloc(&run->arena, plan->job_count, sizeof *run->jobs);
    for (size_t i = 0; i < plan->job_count; i++)
        if (plan->jobs[i].shard == plan->shard)
            add_planned(run, &plan->jobs[i]);
    do {
        work_round(run);
        arena_release(arena);
        if (!judge_with_grace(run, arena, result, err))
            return false;
        for (size_t i = 0; i < result->scene_count && !cancel_requested(run->request->cancel); i++)
            follow_up(run, &result->scenes[i]);
    } while (run->scene_count > 0);
    return true;
}

bool run_prepare(struct run *run, const struct run_request *request, struct arena *arena,
                 struct error *err)
{
    const struct plan *plan = &run->plan;
    if (!plan_build(&run->plan, &request->plan, arena, err) ||
        !farms_open(&run->farms, request->farm_path, plan->profiles, plan->profile_count, err))
        return false;
    for (size_t i = 0; i < plan->profile_count; i++) {
        const struct farm *farm = run->farms.of_profile[i];
        if (farm->ops->accepts && !farm->ops->accepts(farm, plan, &plan->profiles[i], err))
            return false;
    }
    return true;
}

static bool open_folder(struct run *run, const struct run_request *request, struct error *err)
{
    enum resume resume = request->judging.will_record ? RESUME_TO_RECORD : RESUME_TO_JUDGE;
    run->plan.commit = request->judging.identity.commit;
    return run_folder_open(&run->folder, request->folder, &run->plan,
                           request->resume ? resume : RESUME_NEVER, err) &&
           resume_check_phones(&run->folder, request->farm_path, request->cancel, err);
}

bool run_execute(struct run *run, const struct run_request *request, struct arena *arena,
                 struct result *result, struct error *err)
{
    if (!run_prepare(run, request, arena, err) || !open_folder(run, request, err))
        return false;
    struct run_state state = {request, &run->folder.manifest, &run->farms, request->judging,
                              .measurements = arena};
    state.judging.sources = (struct text_list){0};
    text_list_add(&state.judging.sources, arena, request->folder);
    state.judging.own_shard_only = true;
    struct arena verdicts = {0};
    progress_init(&state.progress, request->progress);
    bool ok = capture_and_judge(&state, &verdicts, result, err);
    progress_release(&state.progress);
    arena_adopt(arena, &verdicts);

    /* Even with every capture made, a suspect may have gone unconfirmed. */
    if (cancel_requested(request->cancel))
        text_list_add(&state.errors, &state.arena, "the run was interrupted; go on with --resume");
    for (size_t i = 0; ok && i < state.errors.count; i++)
        result_add_error(result, arena, state.errors.items[i]);
    for (size_t i = 0; ok && i < state.leftovers.count; i++)
        text_list_add(&result->notes, arena, state.leftovers.items[i]);
    for (size_t i = 0; ok && i < run->folder.notes.count; i++)
        text_list_add_once(&result->notes, arena, run->folder.notes.items[i]);
    arena_release(&state.arena);
    return ok;
}

void run_release(struct run *run)
{
    run_folder_release(&run->folder);
    farms_release(&run->farms);
    *run = (struct run){0};
}
