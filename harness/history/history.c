#include "history/history.h"

#include <stdlib.h>

#include "base/memory.h"
#include "history/state.h"
#include "history/store.h"

struct history *history_open(const char *path, unsigned access, struct error *err)
{
    struct history *history = xcalloc(1, sizeof *history);
    history->db.name = path;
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
    free(history);
}

const char *history_name(const struct history *history)
{
    return history->db.name;
}
