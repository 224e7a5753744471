#include "bisect/commits.h"

#include <stdlib.h>
#include <string.h>

#include "base/id_map.h"
#include "base/process.h"
#include "base/text.h"

enum { GIT_TIMEOUT_S = 300, MOST_GIT_BYTES = 256 << 20 };
/* Git's status for "no", where 128 means that it could not tell. */
enum { GIT_NO = 1 };

#define GIT(...) ((const char *const[]){"git", __VA_ARGS__, NULL})
/* A line for each field. Git lets none of them hold a line break. */
#define LOG(...)                                                                                   \
    GIT("log", "--no-show-signature", "--encoding=UTF-8", "--format=%H%n%P%n%at%n%aN%n%s",         \
        __VA_ARGS__, "--")
#define SHALLOW_HINT "if the clone is shallow, run 'git fetch --unshallow'"

struct git {
    const struct cancel *cancel;
    struct arena *arena;
};

/* `*answer` is what Git printed, or NULL if it said no. */
static bool ask(struct git git, const char *const *argv, char **answer, struct error *err)
{
    struct process process = {0};
    struct process_spec spec = {.argv = argv,
                                .timeout_s = GIT_TIMEOUT_S,
                                .cancel = git.cancel,
                                .output_limit = MOST_GIT_BYTES};
    bool ok = process_run(&process, &spec, err);
    const char *complaint = buffer_text(&process.err);
    if (ok && process.status > GIT_NO)
        ok = error_usage(err, "cannot read the Git repository of the current folder: %.*s",
                         (int)strcspn(complaint, "\n"), complaint);
    *answer = ok && process.status == 0 ? arena_strdup(git.arena, buffer_text(&process.out)) : NULL;
    process_release(&process);
    return ok;
}

static bool resolve(struct git git, const char *flag, const char *name, const char **id,
                    struct error *err)
{
    const char *commit = arena_printf(git.arena, "%s^{commit}", name);
    char *answer = NULL;
    if (!ask(git, GIT("rev-parse", "--verify", "--quiet", "--end-of-options", commit), &answer,
             err))
        return false;
    /* Git takes "^main" for the commit's exclusion. */
    if (!answer || answer[0] == '^')
        return error_usage(err, "%s '%s' is no commit of this repository; " SHALLOW_HINT, flag,
                           name);
    *id = text_trim(answer);
    return true;
}

struct logged_commit {
    struct commit commit;
    struct text_list parents;
};

static uint64_t key_of(const char *id)
{
    return text_hash(id, strlen(id));
}

static char *next_field(char **text)
{
    return *text ? strsep(text, "\n") : NULL;
}

static bool add_log(struct git git, const char *const *argv, struct id_map *commits,
                    struct error *err)
{
    char *text = NULL;
    if (!ask(git, argv, &text, err))
        return false;
    for (;;) {
        const char *id = next_field(&text);
        char *parents = next_field(&text);
        const char *date = next_field(&text);
        const char *author = next_field(&text);
        const char *subject = next_field(&text);
        if (!subject)
            return true;
        struct logged_commit *logged = arena_calloc(git.arena, 1, sizeof *logged);
        logged->commit = (struct commit){
            .id = id, .author = author, .subject = subject, .date = strtoll(date, NULL, 10)};
        while (parents && *parents)
            text_list_add(&logged->parents, git.arena, strsep(&parents, " "));
        id_map_put(commits, key_of(id), logged);
    }
}

/* `commits` holds only the good commit and its descendants. */
static struct logged_commit *parent_in_line(struct logged_commit *child,
                                            const struct id_map *commits)
{
    struct logged_commit *parent = NULL;
    for (size_t i = 0; i < child->parents.count; i++) {
        const char *id = child->parents.items[i];
        if (!parent && (parent = id_map_find(commits, key_of(id))))
            continue;
        if (!child->commit.merged)
            child->commit.merged = id;
    }
    return parent;
}

static void trace_line(struct commit_line *line, const struct id_map *commits, const char *bad,
                       struct arena *arena)
{
    for (struct logged_commit *at = id_map_find(commits, key_of(bad)); at;) {
        struct logged_commit *parent = parent_in_line(at, commits);
        *ARENA_PUSH(arena, line->items, line->count) = at->commit;
        at = parent;
    }
    for (size_t i = 0; i < line->count / 2; i++) {
        struct commit newer = line->items[i];
        line->items[i] = line->items[line->count - 1 - i];
        line->items[line->count - 1 - i] = newer;
    }
}

bool commit_line_read(struct commit_line *line, const char *good, const char *bad,
                      const struct cancel *cancel, struct arena *arena, struct error *err)
{
    struct git git = {cancel, arena};
    const char *good_id = NULL;
    const char *bad_id = NULL;
    if (!resolve(git, "--good", good, &good_id, err) || !resolve(git, "--bad", bad, &bad_id, err))
        return false;
    if (text_equal(good_id, bad_id))
        return error_usage(err, "--good '%s' and --bad '%s' are the same commit", good, bad);

    struct id_map commits = {0};
    const char *range = arena_printf(arena, "%s..%s", good_id, bad_id);
    bool ok = add_log(git, LOG("--ancestry-path", range), &commits, err) &&
              add_log(git, LOG("-1", good_id), &commits, err);
    *line = (struct commit_line){0};
    trace_line(line, &commits, bad_id, arena);
    id_map_release(&commits);
    if (!ok || line->count >= 2)
        return ok;
    return error_usage(err, "--good '%s' is not an ancestor of --bad '%s'; %s", good, bad,
                       text_equal(commits_merge_base(good_id, bad_id, arena), bad_id)
                           ? "it is the newer one, so the two may be swapped"
                           : "choose a commit that --bad descends from, and " SHALLOW_HINT);
}

size_t commit_line_find(const struct commit_line *line, const char *id)
{
    size_t place = 0;
    while (place < line->count && !text_equal(line->items[place].id, id))
        place++;
    return place;
}

const char *commits_merge_base(const char *a, const char *b, struct arena *arena)
{
    char *answer = NULL;
    ask((struct git){NULL, arena}, GIT("merge-base", a, b), &answer, &(struct error){0});
    return answer ? text_trim(answer) : NULL;
}
