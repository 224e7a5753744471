#include "runner/hosted.h"

#include <limits.h>

#include "runner/share.h"

/* Each further device would bill its own set-up, and may run another Android version. */
static const char *choose_device(const struct farm_round *round, const struct farm_phones *phones,
                                 const struct profile *profile)
{
    const struct farm_phone *best = NULL;
    for (size_t i = 0; i < phones->count; i++) {
        const struct farm_phone *phone = &phones->items[i];
        if (phone->state == PHONE_UNUSABLE || !farm_phone_matches(phone, profile) ||
            budget_quarantines_phone(round->budget, phone->serial, round->date))
            continue;
        if (!best || share_affinity(profile->name, phone->serial) >
                         share_affinity(profile->name, best->serial))
            best = phone;
    }
    return best ? best->serial : NULL;
}

static const char *explain_no_device(struct farm_round *round, const struct farm_phones *phones,
                                     const struct profile *profile)
{
    for (size_t i = 0; i < phones->count; i++) {
        const struct farm_phone *phone = &phones->items[i];
        if (farm_phone_matches(phone, profile))
            return arena_printf(&round->arena, "no phone for '%s' can be used: %s is %s",
                                profile->name, phone->serial,
                                phone->trouble ? phone->trouble : "in quarantine");
    }
    return farm_explain_no_match(round->farm, profile, phones, &round->arena);
}

static struct batch_share *share_of(const struct batch *batch, const struct profile *profile)
{
    for (size_t i = 0; i < batch->share_count; i++) {
        if (batch->shares[i].profile == profile)
            return &batch->shares[i];
    }
    return NULL;
}

static void add_share(struct farm_round *round, struct batch *batch, struct scene_work *work,
                      const struct farm_phones *phones)
{
    const struct profile *profile = work->job->profile;
    const char *serial = choose_device(round, phones, profile);
    if (!serial) {
        scene_work_abandon(work, CAUSE_FARM, explain_no_device(round, phones, profile));
        return;
    }
    if (!share_of(batch, profile))
        *ARENA_PUSH(batch->arena, batch->shares, batch->share_count) =
            (struct batch_share){.serial = serial, .profile = profile};
}

/* In the order in which a leased phone would make them. */
static void add_tasks(struct farm_round *round, struct batch_share *share)
{
    int *positions = arena_calloc(&round->arena, round->scene_count, sizeof *positions);
    for (enum build installed = BUILD_COUNT;;) {
        int best = INT_MAX;
        size_t chosen = 0;
        struct capture_task task;
        for (size_t i = 0; i < round->scene_count; i++) {
            const struct scene_work *work = round->scenes[i];
            if (work->job->profile == share->profile &&
                scene_work_next(work, NULL, &(int){positions[i]}, &task) &&
                scene_work_due_count(work) > 0 && scene_work_rank(work, &task, installed) < best) {
                best = scene_work_rank(work, &task, installed);
                chosen = i;
            }
        }
        if (best == INT_MAX)
            return;
        scene_work_next(round->scenes[chosen], NULL, &positions[chosen], &task);
        *ARENA_PUSH(&round->arena, share->tasks, share->task_count) = task;
        installed = task.build;
    }
}

static void show_stage(void *context, const char *stage)
{
    const struct farm_round *round = context;
    progress_show(round->progress, round->farm->name, "%s", stage);
}

static struct batch gather_batch(struct farm_round *round, const struct farm_phones *phones)
{
    struct batch batch = {.manifest = round->manifest,
                          .arena = &round->arena,
                          .context = round,
                          .progress = show_stage};
    for (size_t i = 0; i < round->scene_count; i++) {
        if (scene_work_due_count(round->scenes[i]) > 0)
            add_share(round, &batch, round->scenes[i], phones);
    }
    for (size_t i = 0; i < batch.share_count; i++) {
        struct batch_share *share = &batch.shares[i];
        add_tasks(round, share);
        share->answers = arena_calloc(batch.arena, share->task_count, sizeof *share->answers);
    }
    return batch;
}

/* A capture that failed stays due, but after the `last` batch it needs no further explaining. */
static void take_answers(struct farm_round *round, struct scene_work *work,
                         const struct batch_share *share, bool last)
{
    for (size_t i = 0; i < share->task_count; i++) {
        const struct batch_answer *answer = &share->answers[i];
        if (share->tasks[i].job != work->job || !(answer->serial || (last && answer->returned)))
            continue;
        struct task_status *status = scene_work_status(work, &share->tasks[i]);
        progress_count(round->progress, status->state == TASK_MADE, 1);
        status->explained = true;
        if (answer->serial) {
            *status = (struct task_status){.state = TASK_MADE, .serial = answer->serial};
            work->preferred_serial = answer->serial;
        }
    }
}

static void abandon(struct farm_round *round, struct scene_work *work, const char *reason)
{
    if (!work->abandoned && !cancel_requested(round->cancel))
        scene_work_abandon(work, CAUSE_FARM,
                           arena_printf(&round->arena, "%s: %s", round->farm->name, reason));
}

static bool work_batch(struct farm_round *round, const struct farm_phones *phones, bool last,
                       struct error *err)
{
    const struct farm_ops *ops = round->farm->ops;
    struct batch batch = gather_batch(round, phones);
    bool ok = batch.share_count == 0 ||
              (last ? ops->run_batch : ops->recover_batch)(round->farm, &batch, round->cancel, err);
    for (size_t i = 0; i < round->scene_count; i++) {
        struct scene_work *work = round->scenes[i];
        const struct batch_share *share = share_of(&batch, work->job->profile);
        if (share)
            take_answers(round, work, share, last);
        if (share && share->error && last)
            abandon(round, work, share->error);
    }
    if (batch.leftover)
        text_list_add(&round->leftovers, &round->arena, batch.leftover);
    return ok;
}

void farm_round_run_hosted(struct farm_round *round)
{
    struct farm *farm = round->farm;
    struct farm_phones phones = {0};
    struct error err = {0};
    show_stage(round, "listing its devices");
    bool ok = farm->ops->list(farm, round->cancel, &round->arena, &phones, &err) &&
              work_batch(round, &phones, false, &err) && work_batch(round, &phones, true, &err);
    for (size_t i = 0; !ok && i < round->scene_count; i++)
        abandon(round, round->scenes[i], err.message);
    progress_hide(round->progress, farm->name);
}
