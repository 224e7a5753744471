#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "history/state.h"

struct history_branch *history_branches(struct history *history, size_t *count)
{
    struct database *db = &history->db;
    struct history_branch *branches = NULL;
    *count = 0;
    database_query(db, "SELECT title, branch FROM runs GROUP BY 1, 2 ORDER BY count(*) DESC, 1, 2",
                   NULL);
    while (database_step(db))
        *ARENA_PUSH(&db->arena, branches, *count) =
            (struct history_branch){column_text(db, 0, &db->arena), column_text(db, 1, &db->arena)};
    return branches;
}

const char *branch_plain_name(const char *ref)
{
    static const char *const prefixes[] = {"refs/heads/", "heads/", "origin/", "upstream/", "*/"};
    static const char *const before_remote[] = {"refs/remotes/", "remotes/"};
    for (size_t i = 0; ref && i < ARRAY_LENGTH(before_remote); i++) {
        const char *slash = text_starts_with(ref, before_remote[i])
                                ? strchr(ref + strlen(before_remote[i]), '/')
                                : NULL;
        if (slash && slash[1])
            return branch_plain_name(slash + 1);
    }
    for (size_t i = 0; ref && i < ARRAY_LENGTH(prefixes); i++)
        if (text_starts_with(ref, prefixes[i]) && ref[strlen(prefixes[i])])
            return branch_plain_name(ref + strlen(prefixes[i]));
    return ref;
}

const char *history_branch_named(struct history *history, const char *title, const char *ref)
{
    if (!history->spellings_read) {
        size_t count = 0;
        history->spellings = history_branches(history, &count);
        history->spellings_read = true;
        for (size_t i = 0; i < count; i++)
            if (branch_plain_name(history->spellings[i].name) != history->spellings[i].name)
                history->spelling_count = count;
    }
    const char *plain = branch_plain_name(ref);
    for (size_t i = 0; i < history->spelling_count; i++) {
        const struct history_branch *stored = &history->spellings[i];
        if ((!title || !*stored->title || names_match(stored->title, title)) &&
            text_equal(branch_plain_name(stored->name), plain))
            return stored->name;
    }
    return plain;
}

const char *history_main_branch(struct history *history, const char *title)
{
    struct database *db = &history->db;
    database_query(db,
                   "SELECT branch FROM runs WHERE " OF_TITLE(
                       "?1") " GROUP BY title='', branch"
                             " ORDER BY branch IN ('main', 'master') DESC, title='', count(*) "
                             "DESC, branch LIMIT 1",
                   SQL_VALUES(SQL_FOLDED(history, title)));
    return database_step(db) ? column_text(db, 0, &db->arena) : "";
}
