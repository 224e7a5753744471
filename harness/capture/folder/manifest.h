#ifndef GFXBUDGET_CAPTURE_FOLDER_MANIFEST_H
#define GFXBUDGET_CAPTURE_FOLDER_MANIFEST_H

#include <pthread.h>
#include <stdint.h>

#include "capture/folder/plan.h"

/* A run folder is manifest.json and the files that it lists. */

/* A zeroed struct can be released. */
struct manifest {
    const char *folder;
    int64_t date; /* when the run began */
    bool resumed; /* this process goes on with an earlier one's run */
    struct plan plan;
    struct attempt_record *records;
    size_t record_count;
    struct arena arena;
    pthread_mutex_t lock;
};

bool manifest_exists(const char *folder);
/* Creates the folder and saves the plan, which it borrows. */
bool manifest_create(struct manifest *manifest, const char *folder, const struct plan *plan,
                     struct error *err);
bool manifest_load(struct manifest *manifest, const char *folder, struct error *err);
/* For a plan that was changed. Not while another thread adds. */
bool manifest_save(const struct manifest *manifest, struct error *err);
/* Copies the record and saves. Any thread may call it. */
bool manifest_add(struct manifest *manifest, const struct attempt_record *record,
                  struct error *err);
/* Adds an attempt that says why the capture was not made. */
bool manifest_add_unmade(struct manifest *manifest, const struct capture_task *task,
                         const char *reason, enum cause cause, struct error *err);
/* The record of the task's next attempt, with no outcome yet. Any thread may call it. */
struct attempt_record manifest_begin_attempt(struct manifest *manifest,
                                             const struct capture_task *task);
/* The attempt that counts, or NULL. Not while another thread adds. */
const struct attempt_record *manifest_find(const struct manifest *manifest, const struct job *job,
                                           enum build build, int repeat);
/* The planned repeats that must be there: of a comparison that may stop, all that it has begun. */
int manifest_repeats_due(const struct manifest *manifest, const struct job *job);
/* Equal for the shards of one run and for a run that may resume another. */
uint64_t plan_fingerprint(const struct plan *plan);
void manifest_release(struct manifest *manifest);

#endif
