#ifndef GFXBUDGET_BISECT_BUILDS_H
#define GFXBUDGET_BISECT_BUILDS_H

#include <stdio.h>

#include "base/cancel.h"
#include "capture/folder/file_list.h"
#include "config/profile.h"

/* The builds that the user's command fetches. They lie in a scratch folder while they are needed.
 */

struct fetch_settings {
    const char *command; /* for the shell. It may hold a secret, so it is never shown or stored */
    double timeout_s;
    struct text_list hidden_variables; /* the names of those that it must not inherit */
    enum target_kind target;
    FILE *log; /* gets the end of a failed command's output */
    const struct cancel *cancel;
};

/* A zeroed struct can be released. */
struct fetched_builds {
    struct fetch_settings settings;
    const char *folder;
    struct fetched_build *items;
    size_t count;
    struct arena arena;
};

/* Makes an empty scratch folder inside `out`, in place of any that a killed search has left. */
bool fetched_builds_open(struct fetched_builds *builds, const char *out,
                         const struct fetch_settings *settings, struct error *err);
/*
 * Runs the command, unless the commit's build is still there. Where there is no build, it succeeds
 * and sets `*missing` to the reason. Both results last until the builds are released.
 */
bool fetched_builds_get(struct fetched_builds *builds, const char *commit, struct file_list *files,
                        const char **missing, struct error *err);
/* Removes every build but those of these commits. */
bool fetched_builds_keep(struct fetched_builds *builds, const struct text_list *commits,
                         struct error *err);
/* Removes the scratch folder, and gives false if it cannot. */
bool fetched_builds_release(struct fetched_builds *builds, struct error *err);

#endif
