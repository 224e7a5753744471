#ifndef GFXBUDGET_CONFIG_PROFILE_H
#define GFXBUDGET_CONFIG_PROFILE_H

#include "base/arena.h"
#include "base/embedded.h"
#include "catalog/gpu.h"
#include "text/yaml_tree.h"

struct cpu_cluster {
    const char *name;
    int cores;
    double hertz;
};

struct battery {
    double mah;
    double volts;
    /* Multiplies the phone's current reading into amperes drawn; covers unit and sign. Never 0. */
    double amperes_per_reading;
    const char *suspend_charging; /* commands for the phone's shell */
    const char *resume_charging;
};

enum target_kind { TARGET_ANDROID, TARGET_HOST, TARGET_KIND_COUNT };

enum recorder { RECORDER_AUTO, RECORDER_PERFETTO, RECORDER_GATORD };
/* By enum recorder; ends with NULL. */
extern const char *const recorder_names[];

/* One phone model, or the host. What the file leaves out is 0 or NULL, unless a default is noted.
 */
struct profile {
    const char *name;
    enum target_kind target;
    const char *model;
    const char *tier;
    struct text_list sources; /* where the figures come from */
    const char *farm_path;    /* resolved against the profile's folder */
    struct text_list match_models;
    struct text_list match_serials;

    struct gpu gpu;
    int gpu_cores; /* 1 by default for an Adreno */
    double gpu_hertz;
    int bus_bits; /* 128 by default */
    bool bus_bits_assumed;
    int l2_slices;
    int pixels_per_task;

    int width;
    int height;
    double peak_bandwidth; /* bytes per second */

    struct cpu_cluster *clusters; /* in CPU-number order */
    size_t cluster_count;
    struct battery battery;

    enum recorder recorder;
    bool fixed_performance;
    int brightness;         /* 1 to 255; has a default */
    double cool_celsius;    /* a scene waits until the phone is below this; has a default */
    double cool_wait_s;     /* but no longer than this; has a default */
    double battery_percent; /* the least charge to capture at; has a default */
};

enum target_kind target_of_gpu(const struct gpu *gpu);
/* Every default, and none of the figures that a file must give. */
struct profile profile_defaults(struct arena *arena);
/* `source` is a file or the name of a built-in profile. */
bool profile_load(struct profile *profile, const char *source, struct arena *arena,
                  struct error *err);
/* Like profile_load, but `source` may also be a folder of profiles. Appends with ARENA_PUSH. */
bool profiles_load(struct profile **profiles, size_t *count, const char *source,
                   struct arena *arena, struct error *err);
/* Refuses two of these names that a history would take for one. */
bool device_names_suit_history(const struct text_list *names, struct error *err);
/* The same for what profiles_load makes of `sources`, so that it is known before any capture. */
bool profiles_suit_history(const struct text_list *sources, struct arena *arena, struct error *err);
/* The built-in profiles' names, sorted. */
struct text_list profile_builtin_names(struct arena *arena);
/* A built-in profile's file, by its name as people type it. NULL comes with an error. */
const struct embedded_file *profile_builtin_file(const char *name, struct arena *arena,
                                                 struct error *err);
bool profile_load_builtin(struct profile *profile, const char *name, struct arena *arena,
                          struct error *err);
/* From a parsed file, whose name becomes the profile's. */
bool profile_read(struct profile *profile, const struct yaml_node *root, struct arena *arena,
                  struct error *err);
/* `model` is the phone's ro.product.model. */
bool profile_matches(const struct profile *profile, const char *model, const char *serial);

#endif
