#ifndef GFXBUDGET_HISTORY_LOCATION_H
#define GFXBUDGET_HISTORY_LOCATION_H

#include "base/error.h"

/* A history's location is a file's path, or a URL that names a database of PostgreSQL. */
bool history_is_url(const char *location);
/* Whether it starts as such a URL does, even with a mistake. */
bool history_resembles_url(const char *text);
/*
 * Refuses an address of a server that holds a password, or that libpq would not read as meant. The
 * error never quotes it, and a location that passes is safe to print.
 */
bool history_check_location(const char *location, struct error *err);

#endif
