#include "history/migrations.h"

#include <math.h>

#include "base/text.h"

/*
 * Points are stored in the order of their series, so that the newest of one series lie together
 * however long the history is. What rarely changes between runs stands once, in `conditions`.
 */
static const char first_tables[] =
    "CREATE TABLE runs (id INTEGER PRIMARY KEY, title TEXT NOT NULL, branch TEXT NOT NULL,"
    " date INTEGER NOT NULL, commit_id TEXT NOT NULL, url TEXT NOT NULL,"
    " UNIQUE (title, branch, date, commit_id));"
    "CREATE TABLE series (id INTEGER PRIMARY KEY, title TEXT NOT NULL, branch TEXT NOT NULL,"
    " device TEXT NOT NULL, scene TEXT NOT NULL, metric TEXT NOT NULL, unit TEXT NOT NULL,"
    " worse TEXT NOT NULL, UNIQUE (device, scene, metric, title, branch));"
    "CREATE TABLE conditions (id INTEGER PRIMARY KEY, serial TEXT NOT NULL, os_build TEXT NOT NULL,"
    " driver TEXT NOT NULL, throttled INTEGER NOT NULL, mode INTEGER NOT NULL,"
    " gated INTEGER NOT NULL, min REAL, max REAL, regressed_from REAL);"
    "CREATE INDEX conditions_by_value ON conditions (serial, os_build, driver, min, max,"
    " regressed_from);"
    "CREATE TABLE points (series INTEGER NOT NULL, date INTEGER NOT NULL, run INTEGER NOT NULL,"
    " value REAL NOT NULL, conditions INTEGER NOT NULL, PRIMARY KEY (series, date, run))"
    " WITHOUT ROWID;";

bool limit_looks_auto(const char *metric, double value, struct optional min, struct optional max)
{
    const double timing_jitter = 1.05;
    bool is_fps = text_equal(metric, "fps");
    bool near_min = min.present && (!max.present || (min.value - value) / fabs(min.value) >
                                                        (value - max.value) / fabs(max.value));
    double bound = near_min ? min.value : max.value;
    double target_fps = timing_jitter * (is_fps ? bound : 1000 / bound);
    return (is_fps || text_starts_with(metric, "frame_time")) && bound > 0 &&
           fabs(target_fps - round(target_fps)) < 1e-6;
}

/*
 * Metrics share rows of `conditions`, so the flag belongs to the point. The range of names spares a
 * reader the lookup for most points.
 */
#define POINT_LOOKS_AUTO                                                                           \
    "iif(metric='fps' OR metric>='frame_time' AND metric<'frame_timf',"                            \
    " (SELECT limit_looks_auto(metric, value, min, max) FROM conditions WHERE id=p.conditions), "  \
    "0)"

/*
 * SQLite cannot change a table's unique key, so the table is made anew, in the pages of the old
 * one. A whole scene's pass is ''.
 */
#define SERIES_GAIN_PASS                                                                           \
    "CREATE TEMP TABLE old_series AS SELECT * FROM series; DROP TABLE series;"                     \
    "CREATE TABLE series (id INTEGER PRIMARY KEY, title TEXT NOT NULL, branch TEXT NOT NULL,"      \
    " device TEXT NOT NULL, scene TEXT NOT NULL, metric TEXT NOT NULL, unit TEXT NOT NULL,"        \
    " worse TEXT NOT NULL, pass TEXT NOT NULL DEFAULT '',"                                         \
    " UNIQUE (device, scene, pass, metric, title, branch));"                                       \
    "INSERT INTO series SELECT *, '' FROM old_series; DROP TABLE old_series;"

const struct migration migrations[HISTORY_FORMAT] = {
    [0] = {.upgrade = first_tables},
    [1] = {.upgrade = SERIES_GAIN_PASS
           "ALTER TABLE conditions ADD COLUMN quarantined INTEGER NOT NULL DEFAULT 0;"
           "ALTER TABLE points ADD COLUMN limit_is_auto INTEGER NOT NULL DEFAULT 0;"
           "UPDATE points AS p SET limit_is_auto=1 FROM series AS s"
           " WHERE s.id=p.series AND " POINT_LOOKS_AUTO,
           .views =
               "CREATE TEMP VIEW points AS SELECT p.*, " POINT_LOOKS_AUTO " AS limit_is_auto"
               " FROM main.points AS p JOIN main.series AS s ON s.id=p.series;"
               "CREATE TEMP VIEW conditions AS SELECT *, 0 AS quarantined FROM main.conditions;"
               "CREATE TEMP VIEW series AS SELECT *, '' AS pass FROM main.series"},
};

/*
 * Each gate asks when every series began. Finding that in the points' index is cheap in SQLite, but
 * would be half of a server's work, so there a column holds it. Points are never updated.
 */
#define AS_CHANGED " TABLE AS changed EXECUTE FUNCTION keep_first_dates();"
#define KEEP_FIRST_DATES                                                                           \
    "CREATE OR REPLACE FUNCTION keep_first_dates() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN"     \
    " UPDATE series AS s SET first_date=(SELECT min(date) FROM points WHERE series=s.id)"          \
    "  FROM (SELECT series, min(date) AS date FROM changed GROUP BY series) AS c"                  \
    "  WHERE s.id=c.series AND c.date<=coalesce(first_date, c.date); RETURN NULL; END';"           \
    "CREATE TRIGGER added AFTER INSERT ON points REFERENCING NEW" AS_CHANGED                       \
    "CREATE TRIGGER deleted AFTER DELETE ON points REFERENCING OLD" AS_CHANGED

/*
 * The collation "C" compares bytes, as SQLite does. Ids are given by the writer. The points' key
 * holds all their columns, so that those of a series lie together here too.
 */
#define NAME " TEXT COLLATE \"C\" NOT NULL"
const char postgres_tables[] =
    "CREATE TABLE gfxbudget (history_format INTEGER PRIMARY KEY); INSERT INTO gfxbudget VALUES (2);"
    "CREATE TABLE runs (id INTEGER PRIMARY KEY, title" NAME ", branch" NAME ","
    " date BIGINT NOT NULL, commit_id" NAME ", url" NAME ","
    " UNIQUE (title, branch, date, commit_id));"
    "CREATE TABLE series (id INTEGER PRIMARY KEY, title" NAME ", branch" NAME ", device" NAME ","
    " scene" NAME ", metric" NAME ", unit" NAME ", worse" NAME ", pass" NAME " DEFAULT '',"
    " first_date BIGINT, UNIQUE (device, scene, pass, metric, title, branch));"
    "CREATE TABLE conditions (id INTEGER PRIMARY KEY, serial" NAME ", os_build" NAME ","
    " driver" NAME ", throttled INTEGER NOT NULL, mode INTEGER NOT NULL, gated INTEGER NOT NULL,"
    " min FLOAT8, max FLOAT8, regressed_from FLOAT8, quarantined INTEGER NOT NULL DEFAULT 0);"
    "CREATE INDEX conditions_by_value ON conditions (serial, os_build, driver,"
    " (ARRAY[min, max, regressed_from]));"
    "CREATE TABLE points (series INTEGER NOT NULL, date BIGINT NOT NULL, run INTEGER NOT NULL,"
    " value FLOAT8 NOT NULL, conditions INTEGER NOT NULL, limit_is_auto INTEGER NOT NULL DEFAULT 0,"
    " PRIMARY KEY (series, date, run) INCLUDE (value, conditions, "
    "limit_is_auto));" KEEP_FIRST_DATES;
_Static_assert(HISTORY_FORMAT == 2, "PostgreSQL's tables need a migration too");
