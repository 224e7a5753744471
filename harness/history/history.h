#ifndef GFXBUDGET_HISTORY_HISTORY_H
#define GFXBUDGET_HISTORY_HISTORY_H

#include "base/cancel.h"
#include "history/types.h"

/*
 * An open history. After the first failure every call finds nothing, and history_ok tells the
 * cause, so a caller checks once. All that it gives lives until it is closed, except for points.
 * Give each call as many rows or series as are at hand: for a server, a call is a round trip.
 */
struct history;

/* Takes a path or a URL. NULL for a history that is damaged, foreign or newer, and left as it is.
 */
struct history *history_open(const char *location, unsigned access, struct error *err);
/* For a command that handles signals. The token ends any wait for a lock or a server's answer. */
struct history *history_open_cancellable(const char *location, unsigned access,
                                         const struct cancel *cancel, struct error *err);
bool history_commit(struct history *history, struct error *err);
bool history_ok(const struct history *history, struct error *err);
/* Takes back whatever was not committed. The history may be NULL. */
void history_close(struct history *history);
/* Whether the file is a history, of any format and damaged or not. It only reads the header. */
bool history_is_file(const char *path);
/* An empty history that takes values and is stored nowhere. */
struct history *history_open_scratch(const char *name);
/* What messages call it. */
const char *history_name(const struct history *history);

struct history_row {
    struct history_run run;
    struct series_name series;
    struct conditions conditions;
    double value;
    /* If given, the row is known wherever point_is_of_capture holds for a stored point. */
    struct optional captured;
};

/* For adding more rows than memory should hold at once. */
enum { HISTORY_BATCH_ROWS = 1 << 16 };

struct row_counts {
    size_t added;
    size_t known;          /* stored already, with the same value */
    size_t conflicts;      /* stored already with another value, which stays */
    size_t first_conflict; /* an index into the rows */
};

/*
 * NULL text is stored as "", and a branch under the name that history_branch_named gives. Here and
 * in every call, a title or device stands for all its stored spellings, as names_match compares.
 */
struct row_counts history_add(struct history *history, const struct history_row *rows,
                              size_t count);

/*
 * For copying another history, in which two spellings of a name may each have a value for one run.
 * From now on, a name that this history lacks is stored in every spelling that is added.
 */
void history_keep_spellings(struct history *history);

/* Runs of one date keep the order in which they were first added, here or by a row. */
void history_add_runs(struct history *history, const struct history_run *runs, size_t count);

/*
 * Whether the point was recorded from a capture of that date, commit and value. A run's date is
 * that of its last capture, so it moves when the run is resumed or merged with other shards.
 */
bool point_is_of_capture(const struct point *point, int64_t captured, const char *commit,
                         double value);

/* Which points to load. A zeroed struct takes all of them. */
struct series_filter {
    const struct history_run *before; /* only earlier runs; an id of 0 is a run yet to be stored */
    size_t newest;                    /* at most this many of each series */
    bool comparable; /* none throttled or quarantined, or of another mode or host driver */
};

/*
 * Without points, sorted by title, branch, device, scene, pass and metric. NULL takes all. A device
 * is in its newest spelling.
 */
struct series *history_list(struct history *history, const char *title, const char *branch,
                            size_t *count);
/* Fills the points of series that have a name and none yet. series_release frees them. */
void history_load(struct history *history, struct series *series, size_t count,
                  struct series_filter filter);
/*
 * Reads these series whole, so that loading them a few at a time needs no round trips. It lasts
 * until the next such call, and is for a history that is only read.
 */
void history_read_ahead(struct history *history, const struct series *series, size_t count);
void series_release(struct series *series, size_t count);
/* How many series from the first on share its title, branch and device. */
size_t series_count_of_device(const struct series *series, size_t count);

/*
 * Visits the rows by date until `visit` gives false. NULL takes all. A row lasts for its visit,
 * which must not use this history.
 */
void history_scan(struct history *history, const char *title, const char *branch,
                  bool (*visit)(const struct history_row *row, void *context), void *context);
/* The same for one run's rows of a scene and its passes, in the order that they were first seen. */
void history_scan_scene(struct history *history, const struct history_run *run,
                        struct scene_key scene,
                        bool (*visit)(const struct history_row *row, void *context), void *context);
bool history_has_passes(struct history *history);
bool history_has_quarantined(struct history *history);
/* Those that counted any value of the host target. */
struct text_list history_host_drivers(struct history *history);
/* Whether any row has a URL, conditions, or a unit or direction that the catalog would not give. */
bool history_has_details(struct history *history);

struct history_branch {
    const char *title;
    const char *name;
};

/* Those with the most runs first. */
struct history_branch *history_branches(struct history *history, size_t *count);
/* "main" for "origin/main", "refs/heads/main" and so on. It points into `ref`, or is NULL. */
const char *branch_plain_name(const char *ref);
/*
 * The name under which the history keeps that branch: the plain one, unless an earlier release
 * stored most of its runs under another spelling. NULL gives NULL, and a NULL title is any.
 */
const char *history_branch_named(struct history *history, const char *title, const char *ref);
/* "main" or "master" where the title has such runs, or else the branch with the most. */
const char *history_main_branch(struct history *history, const char *title);
/* Sorted, each in its newest spelling, and without "". */
struct text_list history_titles(struct history *history);
struct device_dates history_device_dates(struct history *history, const char *title,
                                         const char *branch);
/* Of the newest run of that run's title and branch up to `until`, or INT64_MIN. */
int64_t history_newest_date(struct history *history, const struct history_run *run, int64_t until);
/* The id of the run with this identity, or 0. */
int64_t history_find_run(struct history *history, const struct history_run *run);

/* Takes unit and direction from the catalog. An unknown metric is a number, worse when higher, and
 * one that yields its name is a number too. */
void series_name_describe(struct series_name *name);
/* Whether the catalog has its metric as a model, which every report must say. */
bool series_name_is_model(const struct series_name *name);
/* The words that the file and the CSV use. Reading gives false for any other. */
const char *unit_word(enum unit unit);
bool unit_from_word(const char *word, enum unit *unit);
const char *worse_word(enum worse worse);
bool worse_from_word(const char *word, enum worse *worse);

#endif
