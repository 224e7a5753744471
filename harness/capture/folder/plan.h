#ifndef GFXBUDGET_CAPTURE_FOLDER_PLAN_H
#define GFXBUDGET_CAPTURE_FOLDER_PLAN_H

#include <stdint.h>

#include "capture/folder/file_list.h"
#include "config/off_scenes.h"
#include "config/profile.h"
#include "config/scene.h"
#include "config/scene_key.h"

enum build { BUILD_CANDIDATE, BUILD_BASELINE, BUILD_COUNT };

/* One scene on one device. scene.repeat captures are due for each build. */
struct job {
    const struct profile *profile;
    struct scene scene;
    int shard;        /* from 1 */
    int fewest_pairs; /* after so many, a comparison may stop once it is clear; 0: it may not */
};

static inline struct scene_key job_key(const struct job *job)
{
    return (struct scene_key){.device = job->profile->name, .scene = job->scene.name};
}

/* The user's programs that record GPU counters on a phone. Each is a path, or NULL. */
struct phone_tools {
    const char *gatord;
    const char *producer; /* a launcher of the driver's counter producer */
};

/* Everything needed to capture, with no other file but the builds and pushed files. */
struct plan {
    const char *title;
    struct profile *profiles;
    size_t profile_count;
    struct job *jobs; /* those of other shards included */
    size_t job_count;
    struct off_scenes off; /* for the preview; a run folder does not store them */
    struct setup_step *setup;
    size_t setup_count;
    struct file_list builds[BUILD_COUNT]; /* a baseline makes the run a comparison */
    const char *build_digest;             /* tells other builds apart on resume and merge */
    const char *pushed_digest; /* of what `setup` pushes; NULL in format 1, which did not say */
    const char *commit;        /* NULL if unknown */
    struct phone_tools tools;
    bool raw_counters; /* a formula of the team quotes a counter, so all are recorded */
    bool narrowed;     /* --scene left out scenes of the budget file */
    int shard;         /* this folder's, from 1 */
    int shard_count;
};

/* One capture of a job. */
struct capture_task {
    const struct job *job;
    enum build build;
    int repeat;
};

struct phone_identity {
    const char *serial;
    const char *model;
    const char *os_build;
    const char *driver;
    const char *gpu; /* as its driver names it */
};

/* The game as a phone had it. What the phone did not tell is NULL. */
struct installed_build {
    const char *version;
    const char *checksum; /* of its base APK; only taken when the run installs none */
};

/* What a run measures beside its capture's files. 0 stands for what it did not. */
struct run_figures {
    double startup_s;
    double load_s;
    double apk_bytes;
    double host_rss_bytes;
};

/* One try at one capture. The last attempt without an error counts, or else the last. */
struct attempt_record {
    struct scene_key key;
    enum build build;
    int repeat;  /* from 1; those above scene.repeat confirm a suspected regression */
    int attempt; /* from 1 */
    int64_t date;
    struct phone_identity phone;
    struct installed_build installed;
    struct file_list files; /* inside the run folder */
    struct run_figures figures;
    bool throttled;
    bool fixed_performance;
    const char *note;  /* for the report, such as "did not cool down in 5 min" */
    const char *error; /* what went wrong and what to do; NULL when the capture was made */
    enum cause cause;  /* of the error; format 1 did not say */
};

/* The build's first APK for phones, or its folder for the host. NULL if it has none. */
const char *plan_build_for(const struct plan *plan, enum build build, enum target_kind target);
bool job_compares_builds(const struct plan *plan, const struct job *job);
int job_capture_count(const struct plan *plan, const struct job *job);
/* The game's own time in warm-up and recording: installing, launching and cooling vary. */
double job_seconds(const struct plan *plan, const struct job *job);

#endif
