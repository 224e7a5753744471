#ifndef GFXBUDGET_CLI_IDENTITY_H
#define GFXBUDGET_CLI_IDENTITY_H

#include "verdict/result.h"

/* Fills what the flags left open from Jenkins', GitHub's or GitLab's variables. */
void build_identity_complete(struct build_identity *identity, struct arena *arena);
/* The web address of the repository that the CI system builds, without credentials, or NULL. */
const char *ci_repo_url(struct arena *arena);

#endif
