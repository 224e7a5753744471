#include "history/rename_plan.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "history/csv_columns.h"
#include "history/state.h"

/* The length of what a rename replaces in a stored name. A metric takes its statistics along. */
static size_t replaced_length(const struct rename_request *request, const char *stored)
{
    bool keeps_suffix = request->selector == SELECT_METRIC &&
                        !request->from[metric_stem_length(request->from)] &&
                        !request->to[metric_stem_length(request->to)];
    return keeps_suffix ? metric_stem_length(stored) : strlen(stored);
}

static bool stands_for(const struct rename_request *request, const char *stored, const char *typed,
                       struct arena *arena)
{
    return selector_fits(request->selector, typed,
                         arena_strndup(arena, stored, replaced_length(request, stored)));
}

static bool has_old_name(const struct rename_request *request, const char *stored,
                         struct arena *arena)
{
    return stands_for(request, stored, request->from, arena) &&
           (!request->is_exact || text_starts_with(stored, request->from));
}

/* Names that match the new one are given its exact spelling too. NULL for any other. */
static const char *new_text(const struct rename_request *request, const char *stored,
                            struct arena *arena)
{
    if (!has_old_name(request, stored, arena) && !stands_for(request, stored, request->to, arena))
        return NULL;
    if (request->selector == SELECT_TITLE && text_equal(request->to, CELL_FOR_ALL))
        return "";
    return arena_printf(arena, "%s%s", request->to, stored + replaced_length(request, stored));
}

static const char **member_of(struct series_name *name, enum selector selector)
{
    const char **members[] = {&name->title, &name->branch, &name->key.device, &name->key.scene,
                              &name->metric};
    return members[selector];
}

/* Takes the series of the old name and those of the new one. Gives whether any has the old. */
static bool list_series(struct rename_plan *plan, const struct history_contents *all,
                        const struct rename_request *request, struct arena *arena)
{
    bool found = false;
    for (size_t i = 0; i < all->series_count; i++) {
        struct renamed_series change = {&all->series[i], .name = all->series[i].name};
        const char *stored = selector_text_of(request->selector, &change.name);
        bool is_old = has_old_name(request, stored, arena);
        const char *text = new_text(request, stored, arena);
        if (request->only_title &&
            !names_match(request->only_title, selector_text_of(SELECT_TITLE, &change.name))) {
            plan->shared_series += is_old && !*change.name.title;
        } else if (text) {
            const char **member = member_of(&change.name, request->selector);
            found |= is_old;
            change.is_renamed = !text_equal(*member, text);
            *member = text;
            plan->series += change.is_renamed;
            *ARENA_PUSH(arena, plan->changes, plan->change_count) = change;
        }
    }
    return found;
}

static int target_first(const void *left, const void *right)
{
    const struct renamed_series *a = left;
    const struct renamed_series *b = right;
    int order = series_name_compare(&a->name, &b->name);
    if (order || a->is_renamed != b->is_renamed)
        return order ? order : a->is_renamed - b->is_renamed;
    return (a->old->id > b->old->id) - (a->old->id < b->old->id);
}

static void join_series(struct rename_plan *plan)
{
    struct renamed_series *changes = plan->changes;
    qsort(changes, plan->change_count, sizeof *changes, target_first);
    for (size_t i = 0; i < plan->change_count; i++) {
        bool joins = i && series_name_compare(&changes[i - 1].name, &changes[i].name) == 0;
        changes[i].target = joins ? changes[i - 1].target : &changes[i];
        plan->joined += joins;
    }
}

/* A new title can make one run of two. The older id stays, which orders the runs of a date. */
static void list_runs(struct rename_plan *plan, const struct history_contents *all,
                      const struct rename_request *request, struct arena *arena)
{
    struct sql_batch distinct = {.width = 4};
    plan->runs = arena_calloc(arena, all->run_count, sizeof *plan->runs);
    plan->run_count = all->run_count;
    for (size_t i = 0; i < all->run_count; i++) {
        struct history_run run = all->runs[i].run;
        if (request->selector == SELECT_TITLE) {
            const char *title = new_text(request, *run.title ? run.title : CELL_FOR_ALL, arena);
            run.title = title ? title : run.title;
        }
        size_t key = sql_batch_add_once(&distinct, i,
                                        SQL_VALUES(SQL_TEXT(run.title), SQL_TEXT(run.branch),
                                                   SQL_INTEGER(run.date), SQL_TEXT(run.commit)),
                                        distinct.width);
        struct renamed_run *target = &plan->runs[distinct.tags[key]];
        plan->runs[i] = (struct renamed_run){run, target};
        if (!*target->run.url)
            target->run.url = run.url;
    }
    sql_batch_release(&distinct);
}

static bool has_spellings(struct history *history, const struct rename_request *request)
{
    return (request->selector == SELECT_DEVICE &&
            device_spellings(history, request->from)->older) ||
           (request->selector == SELECT_TITLE && title_spellings(history, request->from)->older);
}

bool history_plan_rename(struct history *history, const struct rename_request *request,
                         struct rename_plan *plan, struct error *err)
{
    struct arena *arena = &history->db.arena;
    struct history_contents all = history_contents(history);
    *plan = (struct rename_plan){0};
    if (!history_ok(history, err))
        return false;
    if (!list_series(plan, &all, request, arena))
        return request->only_title
                   ? error_usage(err,
                                 "nothing matches: the history '%s' has no %s '%s' in the title "
                                 "'%s'; 'history list' shows what it has",
                                 history_name(history), selector_names[request->selector],
                                 request->from, request->only_title)
                   : selector_refuse_absent(history, &all, request->selector, request->from, err);
    join_series(plan);
    list_runs(plan, &all, request, arena);
    if (rename_plan_check(history, plan, request->selector == SELECT_METRIC, err))
        return true;
    if (err->kind == ERROR_USAGE && !request->is_exact && has_spellings(history, request))
        error_usage(err, "%s. If the spellings of '%s' are different %ss, rename one with --exact",
                    err->message, request->from, selector_names[request->selector]);
    return false;
}
