#include "history/selection.h"

#include <string.h>
#include <strings.h>

#include "base/nearest.h"
#include "base/text.h"
#include "config/names.h"
#include "history/csv_columns.h"
#include "history/state.h"
#include "text/date.h"

enum { SHORTEST_ABBREVIATION = 4 }; /* as in Git */

const char *const selector_names[SELECTOR_COUNT] = {"title",  "branch", "device", "scene",
                                                    "metric", "commit", "date"};

bool selection_is_empty(const struct selection *selection)
{
    for (enum selector selector = 0; selector < SELECTOR_COUNT; selector++)
        if (selection->texts[selector].count)
            return false;
    return true;
}

/* Series */

const char *selector_text_of(enum selector selector, const struct series_name *name)
{
    const char *texts[] = {name->title, name->branch, name->key.device, name->key.scene,
                           name->metric};
    return selector <= SELECT_BRANCH && !*texts[selector] ? CELL_FOR_ALL : texts[selector];
}

bool selector_fits(enum selector selector, const char *typed, const char *stored)
{
    if (selector == SELECT_BRANCH)
        return text_equal(branch_plain_name(typed), branch_plain_name(stored));
    return selector == SELECT_TITLE || selector == SELECT_DEVICE ? names_match(typed, stored)
                                                                 : text_equal(typed, stored);
}

bool selector_refuse_absent(struct history *history, const struct history_contents *contents,
                            enum selector selector, const char *typed, struct error *err)
{
    struct nearest nearest = {.typed = typed};
    const char *otherwise = "; 'history list' shows what it has";
    for (size_t i = 0; i < contents->series_count; i++) {
        const char *stored = selector_text_of(selector, &contents->series[i].name);
        nearest_offer(&nearest, stored);
        if (selector <= SELECT_BRANCH && text_equal(stored, CELL_FOR_ALL))
            otherwise = "; '" CELL_FOR_ALL "' selects the values that were stored without one";
    }
    return error_usage(err, "nothing matches: the history '%s' has no %s '%s'%s",
                       history_name(history), selector_names[selector], typed,
                       nearest_hint(&nearest, otherwise));
}

static bool check_names(struct history *history, const struct history_contents *all,
                        const struct selection *selection, struct error *err)
{
    for (enum selector selector = 0; selector <= SELECT_METRIC; selector++) {
        for (size_t i = 0; i < selection->texts[selector].count; i++) {
            const char *typed = selection->texts[selector].items[i];
            bool found = false;
            for (size_t j = 0; !found && j < all->series_count; j++)
                found = selector_fits(selector, typed,
                                      selector_text_of(selector, &all->series[j].name));
            if (!found)
                return selector_refuse_absent(history, all, selector, typed, err);
        }
    }
    return true;
}

/* With `or_shared`, a series without a title or branch fits any. */
static bool series_fits(const struct selection *selection, const struct series_name *name,
                        bool or_shared)
{
    for (enum selector selector = 0; selector <= SELECT_METRIC; selector++) {
        const struct text_list *texts = &selection->texts[selector];
        const char *stored = selector_text_of(selector, name);
        bool fits = !texts->count ||
                    (or_shared && selector <= SELECT_BRANCH && text_equal(stored, CELL_FOR_ALL));
        for (size_t i = 0; !fits && i < texts->count; i++)
            fits = selector_fits(selector, texts->items[i], stored);
        if (!fits)
            return false;
    }
    return true;
}

/* Runs */

static bool abbreviates(const char *shorter, const char *longer)
{
    size_t length = strlen(shorter);
    return length >= SHORTEST_ABBREVIATION && strncasecmp(shorter, longer, length) == 0;
}

/* Build numbers such as 1200 and 12001 are no abbreviations, so a hash must have a letter. */
static bool is_hash(const char *commit)
{
    return !commit[strspn(commit, "0123456789abcdefABCDEF")] &&
           commit[strspn(commit, "0123456789")];
}

static bool commits_agree(const char *a, const char *b)
{
    return text_equal(a, b) || (is_hash(b) && abbreviates(a, b)) ||
           (is_hash(a) && abbreviates(b, a));
}

static bool mark_commit(bool *marks, const struct history_contents *all, const char *typed,
                        struct error *err)
{
    const char *longest = typed;
    for (size_t i = 0; i < all->run_count; i++) {
        const char *commit = all->runs[i].run.commit;
        if (!commits_agree(typed, commit))
            continue;
        if (!commits_agree(longest, commit))
            return error_usage(err, "the commit '%s' is ambiguous: it may be '%s' or '%s'", typed,
                               longest, commit);
        longest = strlen(commit) > strlen(longest) ? commit : longest;
        marks[i] = true;
    }
    return true;
}

/* A day without a time lasts until its last second. An empty text leaves the span as it is. */
static bool parse_span(const char *text, int64_t *first, int64_t *last, struct error *err)
{
    if (!*text)
        return true;
    if (!date_parse(text, first, err))
        return error_prefix(err, "--date");
    bool is_day = *first % SECONDS_PER_DAY == 0 && !strchr(text, ':');
    *last = *first + (is_day ? SECONDS_PER_DAY - 1 : 0);
    return true;
}

static bool mark_dates(bool *marks, const struct history_contents *all, const char *typed,
                       struct arena *arena, struct error *err)
{
    const char *dots = strstr(typed, "..");
    const char *start = dots ? arena_strndup(arena, typed, (size_t)(dots - typed)) : typed;
    const char *end = dots ? dots + strlen("..") : typed;
    int64_t first = INT64_MIN;
    int64_t last = INT64_MAX;
    int64_t unused = 0;
    /* Two unset shell variables must not select everything. */
    if (!*start && !*end)
        return error_usage(err, "--date: a range needs its first date, its last date or both");
    if (!parse_span(start, &first, &unused, err) || !parse_span(end, &unused, &last, err))
        return false;
    for (size_t i = 0; i < all->run_count; i++)
        marks[i] = all->runs[i].run.date >= first && all->runs[i].run.date <= last;
    return true;
}

/* Sets `chosen` for the runs that fit one of the selector's texts. */
static bool choose_runs(bool *chosen, struct history *history, const struct history_contents *all,
                        const struct selection *selection, enum selector selector,
                        struct error *err)
{
    const struct text_list *texts = &selection->texts[selector];
    struct arena *arena = &history->db.arena;
    for (size_t i = 0; i < all->run_count; i++)
        chosen[i] = !texts->count;
    for (size_t i = 0; i < texts->count; i++) {
        bool *marks = arena_calloc(arena, all->run_count, sizeof *marks);
        bool found = false;
        if (!(selector == SELECT_COMMIT ? mark_commit(marks, all, texts->items[i], err)
                                        : mark_dates(marks, all, texts->items[i], arena, err)))
            return false;
        for (size_t j = 0; j < all->run_count; j++) {
            chosen[j] |= marks[j];
            found |= marks[j];
        }
        if (!found)
            return error_usage(err,
                               "nothing matches: the history '%s' has no run of the %s '%s'; "
                               "'history list' shows what it has",
                               history_name(history), selector_names[selector], texts->items[i]);
    }
    return true;
}

/* Counting */

static void count_values(struct history *history, const struct selection *selection,
                         const struct id_map *runs, struct extent dates, struct selected *selected)
{
    struct database *db = &history->db;
    struct history_contents *all = &selected->contents;
    struct sql_batch ranges = {.width = 3};
    for (size_t i = 0; i < all->series_count; i++)
        if (series_fits(selection, &all->series[i].name, true))
            sql_batch_add(&ranges, i,
                          SQL_VALUES(SQL_INTEGER(all->series[i].id), SQL_INTEGER(dates.first),
                                     SQL_INTEGER(dates.last)));
    database_query_each(db, "SELECT run FROM points WHERE series=?1 AND date>=?2 AND date<=?3",
                        &ranges);
    const struct stored_series *last = NULL;
    for (bool is_chosen = false; database_step(db);) {
        struct stored_series *series = &all->series[database_tag(db)];
        struct stored_run *run = id_map_find(runs, (uint64_t)column_integer(db, 0));
        if (run && series != last) {
            last = series;
            is_chosen = series_fits(selection, &series->name, false);
            selected->shared_series += !is_chosen;
        }
        if (!run || !is_chosen)
            continue;
        struct extent one = {1, run->run.date, run->run.date};
        extent_add(&series->extent, one);
        extent_add(&run->extent, one);
        extent_add(&selected->extent, one);
    }
    sql_batch_release(&ranges);
}

static void keep_counted(struct history_contents *contents)
{
    size_t runs = 0;
    size_t series = 0;
    for (size_t i = 0; i < contents->run_count; i++)
        if (contents->runs[i].extent.values)
            contents->runs[runs++] = contents->runs[i];
    for (size_t i = 0; i < contents->series_count; i++)
        if (contents->series[i].extent.values)
            contents->series[series++] = contents->series[i];
    contents->run_count = runs;
    contents->series_count = series;
}

bool history_select(struct history *history, const struct selection *selection,
                    struct selected *selected, struct error *err)
{
    *selected = (struct selected){.contents = history_contents(history)};
    struct history_contents *all = &selected->contents;
    bool *of_commit = arena_calloc(&history->db.arena, all->run_count, sizeof *of_commit);
    bool *of_date = arena_calloc(&history->db.arena, all->run_count, sizeof *of_date);
    if (!history_ok(history, err) || !check_names(history, all, selection, err) ||
        !choose_runs(of_commit, history, all, selection, SELECT_COMMIT, err) ||
        !choose_runs(of_date, history, all, selection, SELECT_DATE, err))
        return false;

    struct id_map runs = {0};
    struct extent dates = {0};
    for (size_t i = 0; i < all->run_count; i++) {
        const struct history_run *run = &all->runs[i].run;
        if (!of_commit[i] || !of_date[i])
            continue;
        id_map_put(&runs, (uint64_t)run->id, &all->runs[i]);
        extent_add(&dates, (struct extent){1, run->date, run->date});
    }
    count_values(history, selection, &runs, dates, selected);
    id_map_release(&runs);
    keep_counted(all);
    return history_ok(history, err) &&
           (selected->extent.values || selection_is_empty(selection) ||
            error_usage(err,
                        "nothing matches: no value in the history '%s' fits all parts of the "
                        "selection; 'history list' shows what it has",
                        history_name(history)));
}
