#ifndef GFXBUDGET_REPORT_REPOSITORY_H
#define GFXBUDGET_REPORT_REPOSITORY_H

#include "base/arena.h"

/*
 * Links to a repository's web pages. Every argument but the arena may be NULL. A link is http or
 * https, and holds no credentials, spaces, quotes or round brackets. Where there is no such link,
 * as for a local path or a commit that is not a Git hash, the result is NULL.
 */

/* The front page, from its own address or from one that `git clone` takes. */
const char *repository_web_url(const char *repo_url, struct arena *arena);
const char *repository_commit_url(const char *repo_url, const char *commit, struct arena *arena);
/* The commits after `from`, up to and including `to`. NULL when the two are the same. */
const char *repository_range_url(const char *repo_url, const char *from, const char *to,
                                 struct arena *arena);

#endif
