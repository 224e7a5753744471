#include "capture/folder/folder.h"

#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "capture/folder/provenance.h"

const char *const run_folder_files[] = {"manifest.json", "captures", "aws-*", NULL};

/* A manifest may have been edited to list anything in its folder, such as the history. */
static bool is_capture_path(const char *file)
{
    bool listed = false;
    for (const char *const *pattern = run_folder_files; *pattern; pattern++)
        listed = listed || fnmatch(*pattern, file, FNM_LEADING_DIR) == 0;
    const char *rest = file + strcspn(file, "/");
    return listed && rest[strspn(rest, "./")];
}

static bool remove_listed(struct manifest *old, const char *file, struct error *err)
{
    if (!is_capture_path(file))
        return true;
    if (!path_remove(path_join(&old->arena, old->folder, file), err))
        return false;
    /* rmdir takes a folder only once nobody's files are left in it. */
    for (const char *above = path_folder(&old->arena, file); strcmp(above, ".") != 0;
         above = path_folder(&old->arena, above)) {
        if (rmdir(path_join(&old->arena, old->folder, above)) != 0)
            break;
    }
    return true;
}

static bool remove_captures(struct manifest *old, struct error *err)
{
    for (size_t i = 0; i < old->record_count; i++) {
        const struct file_list *files = &old->records[i].files;
        for (size_t k = 0; k < files->count; k++)
            if (!remove_listed(old, files->items[k].path, err))
                return false;
    }
    return true;
}

bool run_folder_refuse_resume(const char *path, const char *difference, struct error *err)
{
    return error_usage(err,
                       "cannot resume the run in '%s', which had %s; repeat its command, or leave "
                       "out --resume to start afresh",
                       path, difference);
}

static const char *find_difference(const struct plan *old, const struct plan *plan,
                                   struct arena *arena)
{
    if (!text_equal(old->build_digest, plan->build_digest))
        return "other APKs, expansion files or build folders";
    if (commits_differ(old->commit, plan->commit))
        return arena_printf(arena, "the commit %s, not %s", old->commit, plan->commit);
    if (old->shard != plan->shard || old->shard_count != plan->shard_count)
        return "another --shard";
    if (plan_fingerprint(old) != plan_fingerprint(plan))
        return "other devices, scenes or capture settings";
    if (old->pushed_digest && !text_equal(old->pushed_digest, plan->pushed_digest))
        return "other contents in the files that 'setup' pushes";
    return NULL;
}

static bool has_captures(const struct manifest *manifest)
{
    for (size_t i = 0; i < manifest->record_count; i++)
        if (!manifest->records[i].error)
            return true;
    return false;
}

/* Whether the digest vouches for the build of every job. */
static bool names_its_builds(const struct plan *plan)
{
    for (size_t i = 0; i < plan->job_count; i++)
        if (!plan_build_for(plan, BUILD_CANDIDATE, plan->jobs[i].profile->target))
            return false;
    return true;
}

/* The folder never takes on a fact that its earlier captures are not known to share. */
static bool resume_run(struct run_folder *folder, const struct plan *plan, enum resume resume,
                       struct error *err)
{
    struct manifest *manifest = &folder->manifest;
    struct arena *arena = &manifest->arena;
    const struct plan old = manifest->plan;
    const char *difference = find_difference(&old, plan, arena);
    if (difference)
        return run_folder_refuse_resume(manifest->folder, difference, err);

    /* The same plan, but its files may have moved with the job's workspace. */
    manifest->plan = *plan;
    manifest->resumed = true;
    /* A comparison never gets fewer pairs than it was begun with. */
    for (size_t i = 0; i < plan->job_count; i++) {
        int *fewest = &manifest->plan.jobs[i].fewest_pairs;
        if (*fewest && (!old.jobs[i].fewest_pairs || old.jobs[i].fewest_pairs > *fewest))
            *fewest = old.jobs[i].fewest_pairs;
    }
    bool keeps_captures = has_captures(manifest);
    bool is_format_1 = !old.pushed_digest;
    if (keeps_captures && is_format_1) {
        manifest->plan.pushed_digest = NULL;
        if (*plan->pushed_digest)
            text_list_add(&folder->notes, arena,
                          "the run was begun by a release that did not note the contents of pushed "
                          "files, so its earlier captures may have had others");
    }
    if (old.commit) {
        manifest->plan.commit = old.commit;
    } else if (plan->commit && keeps_captures && !names_its_builds(plan)) {
        if (!is_format_1 || resume == RESUME_TO_RECORD)
            return run_folder_refuse_resume(
                manifest->folder,
                arena_printf(arena, "no stored commit or build files to show that it is of %s",
                             plan->commit),
                err);
        manifest->plan.commit = NULL;
        text_list_addf(&folder->notes, arena,
                       "the run was begun by a release that did not note its commit, so its "
                       "earlier captures may not be of %s",
                       plan->commit);
    }
    return text_equal(old.commit, manifest->plan.commit) || manifest_save(manifest, err);
}

static bool load_earlier_run(struct manifest *old, const char *path, struct error *err)
{
    if (manifest_load(old, path, err))
        return true;
    error_prefix(err, "'%s' holds a manifest.json that is left alone, so choose another --out",
                 path);
    err->kind = ERROR_USAGE;
    return false;
}

bool run_folder_open(struct run_folder *folder, const char *path, const struct plan *plan,
                     enum resume resume, struct error *err)
{
    struct manifest *manifest = &folder->manifest;
    if (!manifest_exists(path))
        return manifest_create(manifest, path, plan, err);
    if (!load_earlier_run(manifest, path, err))
        return false;
    if (resume != RESUME_NEVER)
        return resume_run(folder, plan, resume, err);
    if (!remove_captures(manifest, err))
        return false;
    manifest_release(manifest);
    return manifest_create(manifest, path, plan, err);
}

void run_folder_release(struct run_folder *folder)
{
    manifest_release(&folder->manifest);
}
