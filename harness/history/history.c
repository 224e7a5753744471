#include "history/history.h"

#include <stdlib.h>

#include "base/memory.h"
#include "history/location.h"
#include "history/state.h"
#include "history/store.h"

/* An import of years of nights holds the lock for minutes. */
enum { DEFAULT_TIMEOUT_S = 600 };

static bool read_timeout(double *seconds, struct error *err)
{
    const char *text = getenv("GFXBUDGET_HISTORY_TIMEOUT");
    *seconds = DEFAULT_TIMEOUT_S;
    return !text || !*text || (quantity_parse(text, UNIT_SECONDS, seconds, err) && *seconds > 0) ||
           error_usage(err, "GFXBUDGET_HISTORY_TIMEOUT must be a time such as '30 s', not '%s'",
                       text);
}

struct history *history_open(const char *location, unsigned access, struct error *err)
{
    return history_open_cancellable(location, access, NULL, err);
}

struct history *history_open_cancellable(const char *location, unsigned access,
                                         const struct cancel *cancel, struct error *err)
{
    double timeout_s = 0;
    if (!history_check_location(location, err) || !read_timeout(&timeout_s, err))
        return NULL;
    struct history *history = xcalloc(1, sizeof *history);
    history->db = (struct database){.name = location, .cancel = cancel, .timeout_s = timeout_s};
    if (history_is_url(location))
        postgres_open(&history->db, access);
    else
        sqlite_open(&history->db, access);
    if (history_ok(history, err))
        return history;
    history_close(history);
    return NULL;
}

bool history_commit(struct history *history, struct error *err)
{
    database_commit(&history->db);
    return history_ok(history, err);
}

bool history_ok(const struct history *history, struct error *err)
{
    if (history->db.failure.kind)
        *err = history->db.failure;
    return !history->db.failure.kind;
}

void history_close(struct history *history)
{
    if (!history)
        return;
    database_release(&history->db);
    references_release(&history->references);
    read_ahead_release(&history->ahead);
    spellings_release(&history->titles);
    spellings_release(&history->devices);
    free(history);
}

const char *history_name(const struct history *history)
{
    return history->db.name;
}

struct history *history_open_scratch(const char *name)
{
    struct history *history = xcalloc(1, sizeof *history);
    history->db.name = name;
    sqlite_open_empty(&history->db);
    return history;
}
