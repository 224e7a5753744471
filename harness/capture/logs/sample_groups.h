#ifndef GFXBUDGET_CAPTURE_LOGS_SAMPLE_GROUPS_H
#define GFXBUDGET_CAPTURE_LOGS_SAMPLE_GROUPS_H

#include "base/id_map.h"
#include "base/optional.h"
#include "capture/logs/columns.h"

/*
 * The reader's state for a log of named scenes whose samples have no times. Each scene gets a
 * marker of one second, which only tells it from the others.
 */

enum { MOST_LOG_SCENES = 4096, MOST_LOG_GROUPS = 1 << 16, MOST_LOG_SAMPLES = 1 << 22 };

struct sample_group {
    size_t scene; /* the index of its marker */
    struct log_column column;
    double *samples;
    size_t count;
    /* For a log that has dropped samples but kept their statistics; `count` is then 0. */
    struct sample_summary *summary;
};

/* Zeroed at first. */
struct sample_groups {
    struct sample_group **items;
    size_t count;
    size_t sample_count;
    struct id_map scenes;
    struct id_map groups;
};

/* Both add what is new, and give NULL with an error past a limit. The marker moves with the next.
 */
struct scene_marker *sample_groups_scene(struct capture *capture, const char *scene,
                                         struct error *err);
struct sample_group *sample_groups_find(struct capture *capture, const char *scene,
                                        const char *name, struct error *err);
bool sample_groups_add(struct capture *capture, struct sample_group *group, double sample,
                       struct error *err);

/* A format's `read` and `release`. */
bool sample_groups_read(struct capture *capture, const struct counter_sink *counters,
                        const struct system_sink *system, struct error *err);
void sample_groups_release(void *reader);

#endif
