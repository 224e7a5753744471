#ifndef GFXBUDGET_HISTORY_SOURCES_H
#define GFXBUDGET_HISTORY_SOURCES_H

#include "base/id_map.h"
#include "history/history.h"

/* A stored series that holds points of a wanted one. */
struct source {
    size_t series; /* the wanted one's index */
    int64_t id;
    int64_t fullness; /* of its name: a title counts for more than a branch */
    bool is_pending;
    bool is_borrowed;     /* its points belong to the read_ahead */
    struct point *points; /* as read, newest first */
    size_t count;
};

struct sources {
    struct source *items; /* those of one series stand together, with the fullest name first */
    size_t count;
};

/* What history_read_ahead holds. A zeroed struct is empty. */
struct read_ahead {
    struct id_map names; /* by their hash */
    struct arena arena;
};

/* All are pending. Those that were read ahead come with all their points. */
struct sources sources_find(struct history *history, const struct series *series, size_t count);
/* Reads the newest points of each pending source that has none, up to the date and the limit. */
bool sources_read(struct history *history, const struct sources *sources, int64_t until,
                  int64_t limit);
void source_drop_points(struct source *source);
void sources_release(struct sources *sources);
void read_ahead_release(struct read_ahead *ahead);

#endif
