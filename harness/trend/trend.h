#ifndef GFXBUDGET_TREND_TREND_H
#define GFXBUDGET_TREND_TREND_H

#include "gate/gate.h"
#include "history/history.h"
#include "trend/changes.h"
#include "verdict/result.h"

/*
 * What happened to one title on one branch. It keeps a summary of each series and no values, so
 * its size does not follow the history's. It points into the history, which must stay open.
 */

/* From least to most urgent. */
enum trend_state {
    TREND_RETIRED, /* not measured recently */
    TREND_NEW,     /* too few runs to tell a change */
    TREND_STEADY,
    TREND_BETTER,
    TREND_DRIFTING,  /* worse little by little, with no step */
    TREND_SUSPECT,   /* the newest runs are worse, but may be a spike */
    TREND_MISSING,   /* measured recently, but not in the newest runs */
    TREND_WORSE,     /* a recent regression stands */
    TREND_REGRESSED, /* the gate failed the newest value */
    TREND_OVER,      /* the newest value is past its limit */
    TREND_STATE_COUNT,
};

/* Builds are numbered by date. Those after `from` and up to `to` could have made a change. */
struct build_span {
    size_t from;
    size_t to;
};

struct trend_change {
    const struct trend_series *series;
    const struct trend_range *range;
    bool is_wider;                         /* than its range, which its peers narrowed down */
    const struct history_run *last_before; /* any runs between these two could be of either level */
    const struct history_run *first_after;
    struct build_span builds;
    double before;
    double after;
    bool worse;
    bool confirmed;
    bool is_newest;    /* it came with the newest runs */
    bool undone;       /* the series has since come over halfway back */
    const char *cause; /* what else changed then, such as "an OS update (A to B)", or NULL */
    const struct acceptance *acceptance;
    struct blame blame; /* the passes behind a change of a whole scene on the host */
};

/* A level and the standard deviation around it. */
struct spread {
    double level;
    double noise;
    double began_at; /* the level in its first runs */
};

/* One metric of one scene or pass on every device that has it, by device. */
struct trend_peers {
    struct trend_series *const *items;
    size_t count;
};

struct trend_series {
    const struct series_name *name;
    struct trend_peers peers; /* itself included */
    enum trend_state state;
    size_t runs;
    struct point newest;
    struct point previous;    /* zeroed if it has one run */
    const char *other_driver; /* on the host: one whose runs are left out, or NULL */
    int64_t longest_pause;    /* values further apart in seconds have a missing run between them */
    struct spread now;
    struct optional min;
    struct optional max;
    struct optional used; /* by the newest value: 1 is at the limit, 1.2 is 20% past it */
    bool near_min;
    bool limit_is_auto;
    bool is_missing;                        /* the newest runs lack it, whatever its state */
    bool began_to_fail;                     /* a limit or the gate, in the newest runs */
    const struct history_run *drifts_since; /* set where the last level has drifted to the worse */
    struct level *levels;
    size_t level_count;
    struct trend_change *changes;           /* one between each two levels */
    const struct trend_change *main_change; /* the largest that explains the state, or NULL */
};

/* One scene on one device, with its budgeted passes. */
struct trend_cell {
    struct scene_key key;
    const struct trend_series *series;
    size_t count;
    const struct trend_series *worst;
};

/* The changes in one direction that the same commits could have made. */
struct trend_range {
    const struct history_run *last_before;
    const struct history_run *first_after;
    bool worse;
    bool confirmed;
    const struct trend_change **changes; /* those that stand first, then the largest */
    size_t count;
    size_t standing; /* neither undone nor accepted, on a series that is still measured */
    double weight;   /* grows with the number and the size of the changes */
    double standing_weight;
};

struct trend {
    struct history *history;
    const char *title;
    const char *branch;
    int64_t since;
    const char *repo_url;        /* for links to commits, or NULL */
    const struct budget *budget; /* this and the next are for the commands that bisect */
    struct text_list device_sources;
    const struct history_run **runs; /* oldest first */
    size_t run_count;
    int64_t recent_from; /* the date from which a change is recent, and a series is not retired */
    struct trend_series *series; /* by device, scene, pass and metric */
    size_t series_count;
    struct text_list devices;
    size_t in_state[TREND_STATE_COUNT];
    size_t unwatched; /* series left out for having no budget */
    size_t throttled; /* and for having been throttled or quarantined in every run */
    struct trend_cell *cells;
    size_t cell_count;
    struct trend_range *ranges; /* newest first */
    size_t range_count;
    const struct trend_series **closest; /* those with a limit, the least room first */
    size_t closest_count;
    const struct trend_series **drifting; /* the furthest first */
    size_t drifting_count;
};

struct trends {
    struct trend *items; /* only titles with a value */
    size_t count;
};

/* A batch of about so many points takes little memory, and is worth its round trips to a server. */
enum { TREND_BATCH_POINTS = 100000 };

/* Loads the points that the trend is about, for one batch of series. */
void trend_load(const struct trend *trend, struct series *series, size_t count);
/* The values of its points, which the caller frees. */
double *series_values(const struct series *series);
const struct history_run *trend_newest_run(const struct trend *trend);
bool trend_is_recent(const struct trend *trend, const struct history_run *run);
/* Ranks a series by how much of its limit it uses. */
double trend_series_closeness(const struct trend_series *series);
/* Past its limit, or within TIGHT_PERCENT of it. */
enum { TIGHT_PERCENT = 10 };
bool trend_series_is_tight(const struct trend_series *series);
bool trend_series_is_more_urgent(const struct trend_series *a, const struct trend_series *b);
/* For qsort, of pointers to series. */
int trend_most_urgent_first(const void *left, const void *right);
bool trend_change_stands(const struct trend_change *change);
double trend_change_percent(const struct trend_change *change);
/* A size that ranks a halving with a doubling, and a rise from zero with neither first nor last. */
double trend_change_weight(const struct trend_change *change);

/* Also sets `recent_from`. */
void trend_sort_runs(struct trend *trend);
size_t trend_run_index(const struct trend *trend, const struct history_run *run);

#endif
