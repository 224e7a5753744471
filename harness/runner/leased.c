#include "runner/leased.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "runner/scheduler.h"
#include "target/target.h"

static const double FIRST_LOOK_PAUSE_S = 0.1;
static const double LONGEST_LOOK_PAUSE_S = 5;

struct worker_pool {
    struct farm_round *round;
    struct scheduler scheduler;
    struct worker **workers;
    size_t worker_count;
    size_t ended_count;
    pthread_mutex_t lock; /* guards all of the above, and the scenes */
};

struct worker {
    struct worker_pool *pool;
    struct phone_slot *slot;
    pthread_t thread;
    bool joinable;
    const char *serial;
    const struct profile *profile;
    struct scene_work *work;
    bool launched; /* the scene has been started for the capture in hand */
    /* A capture that failed. Only the target's next move tells whether the phone was at fault. */
    struct task_status *failed;
};

static void blame_scene(struct worker *worker)
{
    if (worker->failed) {
        worker->failed->state = TASK_FAILED;
        progress_count(worker->pool->round->progress, 0, 1);
    }
    worker->failed = NULL;
}

static bool next_task(void *context, struct capture_task *task)
{
    struct worker *worker = context;
    struct worker_pool *pool = worker->pool;
    pthread_mutex_lock(&pool->lock);
    blame_scene(worker);
    worker->launched = false;
    worker->work = scheduler_take(&pool->scheduler, worker->slot, worker->profile);
    if (worker->work && scene_work_next(worker->work, worker->serial, &(int){0}, task))
        worker->slot->installed = task->build;
    pthread_mutex_unlock(&pool->lock);
    return worker->work != NULL;
}

static void finish_task(void *context, const struct capture_task *task,
                        const struct attempt_record *record)
{
    struct worker *worker = context;
    struct farm_round *round = worker->pool->round;
    pthread_mutex_lock(&worker->pool->lock);
    struct task_status *status = scene_work_status(worker->work, task);
    if (record->error) {
        status->explained = true;
        worker->failed = status;
    } else {
        progress_count(round->progress, status->state == TASK_MADE, 1);
        *status = (struct task_status){.state = TASK_MADE, .serial = worker->serial};
        worker->work->preferred_serial = worker->serial;
        worker->slot->failures = 0;
    }
    pthread_mutex_unlock(&worker->pool->lock);
    if (record->error && !cancel_requested(round->cancel))
        progress_say(round->progress, "%s: %s on %s failed: %s", worker->serial, record->key.scene,
                     record->key.device, record->error);
}

static void show_stage(void *context, const struct capture_task *task, enum stage entered)
{
    struct worker *worker = context;
    worker->launched |= entered == STAGE_LAUNCHING;
    const char *stage = stage_text(entered);
    struct progress *progress = worker->pool->round->progress;
    const char *device = worker->profile->name;
    if (!task) {
        progress_show(progress, worker->serial, "%s: %s", device, stage);
        return;
    }
    const struct scene *scene = &task->job->scene;
    const char *build = task->build == BUILD_BASELINE ? " (baseline)" : "";
    if (task->repeat > scene->repeat)
        progress_show(progress, worker->serial, "%s, %s again%s: %s", device, scene->name, build,
                      stage);
    else
        progress_show(progress, worker->serial, "%s, %s %d/%d%s: %s", device, scene->name,
                      task->repeat, scene->repeat, build, stage);
}

/* Several profiles may describe one phone, for instance with and without fixed performance. */
static bool next_profile(struct worker *worker)
{
    struct worker_pool *pool = worker->pool;
    pthread_mutex_lock(&pool->lock);
    blame_scene(worker);
    worker->slot->state = SLOT_HOLDING;
    worker->slot->refusals = 0;
    worker->slot->installed = BUILD_COUNT;
    worker->work = NULL;
    const struct scene_work *work = scheduler_take(&pool->scheduler, worker->slot, NULL);
    pthread_mutex_unlock(&pool->lock);
    worker->profile = work ? work->job->profile : NULL;
    return work != NULL;
}

static bool capture_all(struct worker *worker, const struct lease *lease, struct error *err)
{
    const struct farm_round *round = worker->pool->round;
    while (next_profile(worker)) {
        struct target_request request = {
            .manifest = round->manifest,
            .profile = worker->profile,
            .address = lease->address,
            .feed = {worker, next_task, finish_task, show_stage},
            .cancel = round->cancel,
        };
        if (!target_capture(&request, err))
            return false;
    }
    return true;
}

static void end_turn(struct worker *worker, enum lease_outcome outcome, const struct error *failure)
{
    struct worker_pool *pool = worker->pool;
    if (outcome == LEASE_GRANTED || cancel_requested(pool->round->cancel)) {
        scheduler_finished(&pool->scheduler, worker->slot);
    } else if (outcome == LEASE_BUSY) {
        scheduler_refused(&pool->scheduler, worker->slot, monotonic_seconds());
    } else {
        progress_say(pool->round->progress, "%s: set aside: %s", worker->serial, failure->message);
        scheduler_failed(&pool->scheduler, worker->slot, worker->launched ? worker->work : NULL,
                         failure, monotonic_seconds());
    }
    pool->ended_count++;
}

static void *run_worker(void *context)
{
    struct worker *worker = context;
    struct farm_round *round = worker->pool->round;
    struct farm *farm = round->farm;
    struct lease lease = {.address.serial = worker->serial};
    struct error err = {0};
    progress_show(round->progress, worker->serial, "leasing");
    enum lease_outcome outcome = farm->ops->lease(farm, &lease, round->cancel, &err);
    if (outcome != LEASE_GRANTED)
        error_blame(&err, CAUSE_FARM);
    else if (!capture_all(worker, &lease, &err))
        outcome = LEASE_FAILED;
    struct error leftover = {0};
    bool released = farm->ops->release(farm, &lease, &leftover);
    progress_hide(round->progress, worker->serial);

    pthread_mutex_lock(&worker->pool->lock);
    if (!released)
        text_list_add_once(&round->leftovers, &round->arena, leftover.message);
    end_turn(worker, outcome, &err);
    pthread_mutex_unlock(&worker->pool->lock);
    return NULL;
}

static void start_chosen_workers(struct worker_pool *pool)
{
    for (size_t i = 0; i < pool->scheduler.slot_count; i++) {
        struct phone_slot *slot = pool->scheduler.slots[i];
        if (slot->state != SLOT_CHOSEN)
            continue;
        slot->state = SLOT_LEASING;
        struct worker *worker = xcalloc(1, sizeof *worker);
        *ARRAY_PUSH(pool->workers, pool->worker_count) = worker;
        *worker = (struct worker){.pool = pool, .slot = slot};
        worker->serial = arena_strdup(&pool->round->arena, slot->phone.serial);
        int failure = pthread_create(&worker->thread, NULL, run_worker, worker);
        worker->joinable = failure == 0;
        if (failure)
            end_turn(
                worker, LEASE_FAILED,
                &(struct error){.cause = CAUSE_FARM, .message = "cannot start a thread for it"});
    }
}

static void show_waiting(const struct farm_round *round, struct arena *arena)
{
    struct text_list devices = {0};
    for (size_t i = 0; i < round->scene_count; i++)
        if (scheduler_lacks_phone_for(round->scenes[i]))
            text_list_add_once(&devices, arena, round->scenes[i]->job->profile->name);
    if (devices.count)
        progress_show(round->progress, round->farm->name, "waiting for a phone for %s",
                      text_list_join(devices, ", ", arena));
    else
        progress_hide(round->progress, round->farm->name);
}

static void look_for_phones(struct worker_pool *pool)
{
    struct farm_round *round = pool->round;
    struct arena scratch = {0};
    struct farm_phones phones = {0};
    struct error err = {0};
    bool listed = round->farm->ops->list(round->farm, round->cancel, &scratch, &phones, &err);

    pthread_mutex_lock(&pool->lock);
    if (!cancel_requested(round->cancel)) {
        scheduler_update(&pool->scheduler, listed ? &phones : NULL, err.message);
        scheduler_plan(&pool->scheduler, monotonic_seconds());
        start_chosen_workers(pool);
        show_waiting(round, &scratch);
    }
    pthread_mutex_unlock(&pool->lock);
    arena_release(&scratch);
}

static void watch(struct worker_pool *pool)
{
    double pause = FIRST_LOOK_PAUSE_S;
    double next_look = 0;
    size_t ended_before = 0;
    do {
        pthread_mutex_lock(&pool->lock);
        bool waiting = scheduler_has_waiting_scene(&pool->scheduler);
        size_t ended = pool->ended_count;
        pthread_mutex_unlock(&pool->lock);
        if (!waiting && ended == pool->worker_count)
            return;
        if (ended != ended_before) {
            pause = FIRST_LOOK_PAUSE_S;
            next_look = fmin(next_look, monotonic_seconds() + pause);
            ended_before = ended;
        }
        if (waiting && monotonic_seconds() >= next_look) {
            look_for_phones(pool);
            next_look = monotonic_seconds() + pause;
            pause = fmin(pause * 2, LONGEST_LOOK_PAUSE_S);
        }
    } while (cancel_sleep(pool->round->cancel, CANCEL_POLL_MS / 1e3));
}

void farm_round_run_leased(struct farm_round *round)
{
    struct worker_pool pool = {.round = round, .scheduler = {.round = round}};
    pthread_mutex_init(&pool.lock, NULL);
    watch(&pool);
    for (size_t i = 0; i < pool.worker_count; i++) {
        if (pool.workers[i]->joinable)
            pthread_join(pool.workers[i]->thread, NULL);
        free(pool.workers[i]);
    }
    free(pool.workers);
    progress_hide(round->progress, round->farm->name);
    arena_adopt(&round->arena, &pool.scheduler.arena);
    pthread_mutex_destroy(&pool.lock);
}
