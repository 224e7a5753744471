#ifndef GFXBUDGET_CONFIG_NAMES_H
#define GFXBUDGET_CONFIG_NAMES_H

#include <stdbool.h>

#include "base/arena.h"

/*
 * Names as budget files match devices: letter case does not matter, nor whether words are parted by
 * a space, '-' or '_'.
 */

/* NULL matches nothing. */
bool names_match(const char *a, const char *b);
bool names_include(const struct text_list *names, const char *name);
/* The spelling that all matching names share: "Galaxy S10" gives "galaxy-s10". */
const char *name_folded(const char *name, struct arena *arena);

#endif
