#ifndef GFXBUDGET_BISECT_COMMITS_H
#define GFXBUDGET_BISECT_COMMITS_H

#include <stdint.h>

#include "base/arena.h"
#include "base/cancel.h"

/* Reads the Git repository of the current folder, and changes nothing in it. */

struct commit {
    const char *id; /* the whole hash */
    const char *author;
    const char *subject;
    int64_t date;
    const char *merged; /* of a merge: its parent outside the line; else NULL */
};

/* From the good commit to the bad one. Each is a parent of the next. */
struct commit_line {
    struct commit *items;
    size_t count;
};

/* At each merge, the line follows the first parent that descends from `good`. */
bool commit_line_read(struct commit_line *line, const char *good, const char *bad,
                      const struct cancel *cancel, struct arena *arena, struct error *err);
/* The place of the commit with this whole hash, or the line's count. */
size_t commit_line_find(const struct commit_line *line, const char *id);
/* The last commit that two others share, or NULL. */
const char *commits_merge_base(const char *a, const char *b, struct arena *arena);

#endif
