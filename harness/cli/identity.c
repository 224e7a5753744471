#include "cli/identity.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "history/history.h"
#include "report/repository.h"
#include "text/json.h"

/* In each list, a pull request's own variable comes before the general one. */
static const char *const commit_variables[] = {"CI_MERGE_REQUEST_SOURCE_BRANCH_SHA",
                                               "CI_COMMIT_SHA",
                                               "GITHUB_SHA",
                                               "ghprbActualCommit",
                                               "GIT_COMMIT",
                                               NULL};
static const char *const branch_variables[] = {"CI_MERGE_REQUEST_SOURCE_BRANCH_NAME",
                                               "CI_COMMIT_REF_NAME",
                                               "GITHUB_HEAD_REF",
                                               "GITHUB_REF_NAME",
                                               "CHANGE_BRANCH",
                                               "ghprbSourceBranch",
                                               "BRANCH_NAME",
                                               "GIT_BRANCH",
                                               NULL};
static const char *const target_variables[] = {"CI_MERGE_REQUEST_TARGET_BRANCH_NAME",
                                               "CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME",
                                               "GITHUB_BASE_REF",
                                               "CHANGE_TARGET",
                                               "ghprbTargetBranch",
                                               NULL};
static const char *const url_variables[] = {"CI_JOB_URL", "BUILD_URL", NULL};
/* Jenkins numbers the variable when a checkout has several remotes. */
static const char *const repository_variables[] = {"CI_MERGE_REQUEST_PROJECT_URL", "CI_PROJECT_URL",
                                                   "GIT_URL", "GIT_URL_1", NULL};

/* CI systems set a variable that does not apply to "". */
static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static const char *first_variable(const char *const *names)
{
    while (*names && !variable(*names))
        names++;
    return *names ? variable(*names) : NULL;
}

/* For a pull request, GITHUB_SHA is a temporary merge that nobody can look up later. */
static const char *github_head_commit(struct arena *arena)
{
    struct error ignored;
    const char *path = variable("GITHUB_EVENT_PATH");
    cJSON *event = path && variable("GITHUB_BASE_REF") ? json_load(path, &ignored) : NULL;
    const cJSON *head = json_member(json_member(event, "pull_request"), "head");
    const char *commit = arena_strdup(arena, json_text(head, "sha"));
    cJSON_Delete(event);
    return commit;
}

/* GitHub's merge queue builds on a branch such as "gh-readonly-queue/main/pr-12-0a1b2c". */
static const char *github_queue_target(struct arena *arena)
{
    static const char prefix[] = "gh-readonly-queue/";
    const char *branch = variable("GITHUB_REF_NAME");
    if (!branch || !text_starts_with(branch, prefix))
        return NULL;
    branch += strlen(prefix);
    const char *end = strrchr(branch, '/');
    return end ? arena_strndup(arena, branch, (size_t)(end - branch)) : NULL;
}

static const char *github_url(struct arena *arena)
{
    const char *server = variable("GITHUB_SERVER_URL");
    const char *repository = variable("GITHUB_REPOSITORY");
    const char *run = variable("GITHUB_RUN_ID");
    if (!server || !repository || !run)
        return NULL;
    return arena_printf(arena, "%s/%s/actions/runs/%s", server, repository, run);
}

const char *ci_repo_url(struct arena *arena)
{
    const char *server = variable("GITHUB_SERVER_URL");
    const char *repository = variable("GITHUB_REPOSITORY");
    return repository_web_url(server && repository
                                  ? arena_printf(arena, "%s/%s", server, repository)
                                  : first_variable(repository_variables),
                              arena);
}

static void fill(const char **field, const char *value)
{
    if (!*field)
        *field = value;
}

void build_identity_complete(struct build_identity *identity, struct arena *arena)
{
    fill(&identity->commit, github_head_commit(arena));
    fill(&identity->commit, first_variable(commit_variables));
    fill(&identity->branch, first_variable(branch_variables));
    fill(&identity->target_branch, first_variable(target_variables));
    fill(&identity->target_branch, github_queue_target(arena));
    fill(&identity->url, github_url(arena));
    fill(&identity->url, first_variable(url_variables));
    fill(&identity->repo_url, ci_repo_url(arena));
    identity->branch = branch_plain_name(identity->branch);
    identity->target_branch = branch_plain_name(identity->target_branch);
}
