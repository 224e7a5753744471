#ifndef GFXBUDGET_CONFIG_BUDGET_H
#define GFXBUDGET_CONFIG_BUDGET_H

#include "config/exceptions.h"
#include "config/limits.h"
#include "config/min_change.h"

/* Of scenes, and of the entries of a list. docs/budgets.md states these limits. */
enum { MOST_SCENES = 2000, MOST_ENTRIES = 5000 };

/* The files of a budget, each after those that it extends. */
struct budget_layers {
    struct yaml_node *roots;
    size_t count;
};

/* A key under `devices`: a tier, or a device's name. */
struct device_mention {
    const char *name;
    struct position position;
};

/* A title's budget file, with everything it extends. */
struct budget {
    const char *path;
    struct text_list files; /* the real paths of this file and all that it extends */
    const char *title;
    struct text_list scene_names; /* empty: the file applies to any scene */
    struct limit_list written;    /* at any level, with the `auto` bounds absent */
    struct device_mention *mentions;
    size_t mention_count;
    struct setup_step *setup;
    size_t setup_count;
    struct own_metrics metrics;
    struct min_changes min_changes; /* read through budget_min_change */
    const char *fallback_branch;    /* NULL: the main one */
    bool fail_on_new;               /* a pull request fails only for the problems that it brings */
    const char *repo_url;           /* NULL, or http(s) with no credentials and no final slash */
    struct acceptance *acceptances;
    size_t acceptance_count;
    struct quarantine *quarantines;
    size_t quarantine_count;
    struct budget_layers *layers; /* read through budget_resolve */
};

bool budget_load(struct budget *budget, const char *path, struct arena *arena, struct error *err);
/* For a file that others extend, which needs no title and no budget of its own. */
bool budget_load_defaults(struct budget *budget, const char *path, struct arena *arena,
                          struct error *err);
/* A scene that the file does not list gets the title's, tier's and device's settings. */
bool budget_resolve(const struct budget *budget, const struct profile *profile, const char *scene,
                    struct arena *arena, struct scene_budget *resolved, struct error *err);
/* As by `devices: {low: off}`. A NULL scene stands for one that the file does not list. */
bool budget_scene_is_off(const struct budget *budget, const struct profile *profile,
                         const char *scene);

/* Letter case does not matter, nor whether words are parted by a space, '-' or '_'. */
bool device_mention_fits(const struct device_mention *mention, const struct profile *profile);
/* Whether it is a tier or a name of the built-in profiles, and so no typo. */
bool device_mention_is_builtin(const struct device_mention *mention, struct arena *arena);
/*
 * A sentence for a phone that has no tier, or an unusual one that the file does not name, although
 * the file has settings by tier. Otherwise NULL. `tiers` are those of all profiles at hand.
 */
const char *budget_missed_tiers(const struct budget *budget, const struct profile *profile,
                                const struct text_list *tiers, struct arena *arena);

/* A fraction. `metric` may name a statistic, as "fps.min". A NULL budget gives the default. */
double budget_min_change(const struct budget *budget, const char *metric);
/* The entry that allows the metric to go from `baseline` to `value` on that date, or NULL. */
const struct acceptance *budget_accepts(const struct budget *budget, struct scene_key key,
                                        const char *metric, double baseline, double value,
                                        int64_t date);
/* The entry that keeps this result from the exit code on that date, or NULL. */
const struct quarantine *budget_quarantines_scene(const struct budget *budget, struct scene_key key,
                                                  int64_t date);
/* The entry that keeps this phone from being leased on that date, or NULL. */
const struct quarantine *budget_quarantines_phone(const struct budget *budget, const char *serial,
                                                  int64_t date);

#endif
