#ifndef GFXBUDGET_HISTORY_SPELLINGS_H
#define GFXBUDGET_HISTORY_SPELLINGS_H

#include "base/id_map.h"
#include "history/history.h"

/*
 * Titles and devices match as names_match says. A new spelling is stored under the known one, but
 * an earlier release may have stored several, and reading takes them all.
 */

struct spelling {
    const char *text;
    struct spelling *older; /* of the same name */
    bool is_new;            /* the history lacked it when it was opened */
};

/* The spellings in one column of the series, read when they are first needed. */
struct spellings {
    bool is_read;
    bool keeps_new;       /* see history_keep_spellings */
    struct id_map newest; /* by the hash of the folded name */
    struct id_map asked;  /* the same by the hash of the name as given, to spare the folding */
};

void spellings_release(struct spellings *spellings);

/*
 * The newest first. A name that is not stored has one spelling, the first that was asked for. NULL
 * is "". Each of these may start a query.
 */
const struct spelling *title_spellings(struct history *history, const char *title);
const struct spelling *device_spellings(struct history *history, const char *device);
/* The one under which to add: the name itself if it is among them, or else the newest. */
const char *spelling_to_store(const struct spelling *newest, const char *name);

/* name_folded in SQL. Fold parameters in C, as lower() would follow a server's locale for those. */
#define FOLDED(column) "lower(replace(replace(" column ", ' ', '-'), '_', '-'))"

#endif
