#ifndef GFXBUDGET_BISECT_JOURNAL_H
#define GFXBUDGET_BISECT_JOURNAL_H

#include "base/arena.h"

/* search.json lists a bisection's tries, so that it can be resumed. Their figures are not in it. */

struct journal_entry {
    const char *commit;
    bool confirms;
    /* With neither of these, the try was cut short, which says nothing of the commit. */
    bool measured;
    const char *failure;
};

struct journal {
    const char *folder;
    const char *settings; /* a digest of the device, the scene and the way it is captured */
    struct journal_entry *entries;
    size_t count;
    struct arena *arena;
};

/* Globs for what a bisection keeps in its folder beside the reports. Ends with NULL. */
extern const char *const journal_files[];

/*
 * Set all but the entries first. To resume, loads those of the folder's search, if it has one.
 * Otherwise removes that search's run folders, and nothing else.
 */
bool journal_open(struct journal *journal, bool resume, struct error *err);
bool journal_save(const struct journal *journal, struct error *err);
/* The entry's run folder, from the journal's: "runs/007-4f2a91c03b". */
const char *journal_run_folder(const struct journal *journal, size_t index);

#endif
