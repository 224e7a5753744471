#ifndef GFXBUDGET_RUNNER_SCENE_WORK_H
#define GFXBUDGET_RUNNER_SCENE_WORK_H

#include "capture/folder/manifest.h"

enum task_state { TASK_DUE, TASK_MADE, TASK_FAILED };

struct task_status {
    enum task_state state;
    const char *serial; /* the phone that made it */
    bool explained;     /* this run has recorded why it is still due */
};

/* The captures of one scene that one phone should make, in order. */
struct scene_work {
    const struct job *job;
    int build_count; /* 2 when builds are compared: each repeat is then a pair */
    int first_repeat;
    int repeat_count;
    struct task_status *statuses;
    const char *preferred_serial; /* of the phone that made its captures so far */

    /* The scheduler's own. */
    struct phone_slot *slot; /* the phone that it is assigned to; NULL while it waits */
    int losses;
    const struct phone_slot *last_lost_slot;
    double no_phone_since;
    int no_phone_listings;
    const char *abandoned; /* why no phone will make the rest */
    enum cause abandoned_cause;
};

/* Takes what is made already, and the phone that made it, from the manifest. */
void scene_work_init(struct scene_work *work, const struct manifest *manifest,
                     const struct job *job, bool paired, int first_repeat, int repeat_count,
                     struct arena *arena);
struct task_status *scene_work_status(const struct scene_work *work,
                                      const struct capture_task *task);
/*
 * Finds the next capture due on this phone from `*position`, which starts at 0. Half a pair from
 * another phone is due again. A NULL serial stands for a phone that has made nothing yet.
 */
bool scene_work_next(const struct scene_work *work, const char *serial, int *position,
                     struct capture_task *task);
/*
 * Of the next tasks of several scenes, a phone makes the one of the lowest rank first. So all
 * scenes take each turn of the alternating order together, and one install serves them all.
 * `installed` is BUILD_COUNT before the first.
 */
int scene_work_rank(const struct scene_work *work, const struct capture_task *task,
                    enum build installed);
int scene_work_due_count(const struct scene_work *work);
double scene_work_seconds(const struct scene_work *work);
void scene_work_abandon(struct scene_work *work, enum cause cause, const char *reason);
/* Records why it was abandoned, or else interrupted, for each due capture that has no error. */
bool scene_work_explain(const struct scene_work *work, struct manifest *manifest,
                        struct error *err);

#endif
