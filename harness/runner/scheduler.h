#ifndef GFXBUDGET_RUNNER_SCHEDULER_H
#define GFXBUDGET_RUNNER_SCHEDULER_H

#include "runner/farm_round.h"

/* Decides which phone of one farm does what. It has no threads and no clock of its own. */

enum {
    PHONE_MOST_FAILURES = 2, /* in a row; then the phone is left alone */
    SCENE_MOST_LOSSES = 3,   /* a scene that has lost this many phones may be the cause */
};

enum phone_slot_state { SLOT_IDLE, SLOT_CHOSEN, SLOT_LEASING, SLOT_HOLDING };

/* One phone that the farm has listed. */
struct phone_slot {
    struct farm_phone phone;
    bool quarantined;
    enum phone_slot_state state;
    enum build installed; /* in this turn, or BUILD_COUNT */
    int failures;
    int refusals; /* listed as free, but the lease was not to be had */
    double not_before;
    const char *failure;
    enum cause failure_cause;
};

/* Set `round` and zero the rest. */
struct scheduler {
    const struct farm_round *round;
    struct phone_slot **slots;
    size_t slot_count;
    const char *farm_failure; /* why the last listing failed */
    struct arena arena;
};

bool scheduler_has_waiting_scene(const struct scheduler *scheduler);
/* With NULL for `phones`, `failure` says why there is no listing. */
void scheduler_update(struct scheduler *scheduler, const struct farm_phones *phones,
                      const char *failure);
/* Assigns scenes to phones, marks those to lease as SLOT_CHOSEN, and abandons the scenes that no
 * phone can take. */
void scheduler_plan(struct scheduler *scheduler, double now);
/* Whether the scene waits because no phone for it is free. */
bool scheduler_lacks_phone_for(const struct scene_work *work);

/*
 * The scene of the phone's next task, for `profile` or with NULL for any: by rank, and among equals
 * its own first, then anybody's.
 */
struct scene_work *scheduler_take(struct scheduler *scheduler, struct phone_slot *slot,
                                  const struct profile *profile);
/* Each of these ends the phone's turn, and its scenes wait again. */
void scheduler_finished(struct scheduler *scheduler, struct phone_slot *slot);
void scheduler_refused(struct scheduler *scheduler, struct phone_slot *slot, double now);
/* `running` is the scene that was on the phone, or NULL. */
void scheduler_failed(struct scheduler *scheduler, struct phone_slot *slot,
                      struct scene_work *running, const struct error *failure, double now);

#endif
