#include "verdict/merging.h"

#include "base/path_identity.h"
#include "base/text.h"
#include "capture/folder/digest.h"
#include "capture/folder/provenance.h"
#include "config/names.h"

static bool refuse_pair(const char *first, const char *second, const char *difference,
                        struct error *err)
{
    return error_usage(err,
                       "'%s' and '%s' hold %s; check them one at a time, or compare them with "
                       "'gfxbudget diff'",
                       first, second, difference);
}

bool merging_check_pair(const struct manifest *first, const struct manifest *second,
                        struct error *err)
{
    const struct plan *a = &first->plan;
    const struct plan *b = &second->plan;
    struct buffer difference = {0};
    if (!names_match(a->title, b->title))
        buffer_printf(&difference, "different titles, '%s' and '%s'", a->title, b->title);
    else if (commits_differ(a->commit, b->commit))
        buffer_printf(&difference, "different commits, %s and %s", a->commit, b->commit);
    else if (plan_builds_differ(a, b))
        buffer_add_text(&difference,
                        "different builds, by their APKs, expansion files or build folders");
    bool ok =
        !difference.length || refuse_pair(first->folder, second->folder, difference.data, err);
    buffer_release(&difference);
    return ok;
}

/* Two runs may begin in the same second, so the bytes decide. */
static bool is_same_capture(const struct manifest *first, const struct manifest *second,
                            size_t index)
{
    const struct manifest *manifests[] = {first, second};
    const char *digests[2];
    struct arena arena = {0};
    for (size_t i = 0; i < 2; i++) {
        struct file_list files =
            file_list_under(&manifests[i]->records[index].files, manifests[i]->folder, &arena);
        const char *path = file_list_find(&files, ROLE_COUNTERS);
        digests[i] = paths_digest(&(struct text_list){&path, path != NULL}, "capture", &arena,
                                  &(struct error){0});
    }
    bool same = digests[0] && text_equal(digests[0], digests[1]);
    arena_release(&arena);
    return same;
}

bool merging_is_same_run(const struct manifest *first, const struct manifest *second)
{
    if (paths_are_same(first->folder, second->folder))
        return true;
    if (first->date != second->date || first->plan.shard != second->plan.shard ||
        plan_fingerprint(&first->plan) != plan_fingerprint(&second->plan))
        return false;
    /* Records are only ever added, so the copies of a run begin alike. */
    for (size_t i = 0; i < first->record_count && i < second->record_count; i++) {
        const struct attempt_record *a = &first->records[i];
        const struct attempt_record *b = &second->records[i];
        if (a->date != b->date || !text_equal(a->phone.serial, b->phone.serial) ||
            !text_equal(a->error, b->error) || (!a->error && !is_same_capture(first, second, i)))
            return false;
    }
    return first->record_count > 0 && second->record_count > 0;
}

/* The package on a phone, and the program on the host. */
static const char *game_of(const struct scene *scene, enum target_kind target)
{
    if (target != TARGET_HOST)
        return scene->package;
    return scene->host.run.count > 0 ? scene->host.run.items[0] : NULL;
}

struct game_match {
    bool is_same;
    const struct job *job; /* or else one that ran another game than `wanted`, if any did */
    const char *wanted;
};

/* One scene in common is enough: a scene that the budget no longer lists may have had its own. */
static struct game_match match_game(const struct plan *plan, const struct judge_request *request,
                                    struct arena *arena)
{
    struct game_match match = {0};
    for (size_t i = 0; i < plan->job_count && !match.is_same; i++) {
        const struct job *job = &plan->jobs[i];
        enum target_kind target = job->profile->target;
        const char *ran = game_of(&job->scene, target);
        struct arena scratch = {0};
        struct scene_budget now = {0};
        if (ran && budget_resolve(request->budget, job->profile, job->scene.name, &scratch, &now,
                                  &(struct error){0})) {
            if (request->options.package)
                now.scene.package = request->options.package;
            const char *wanted = game_of(&now.scene, target);
            if (text_equal(ran, wanted))
                match = (struct game_match){.is_same = true};
            else if (wanted && !match.job)
                match = (struct game_match){.job = job, .wanted = arena_strdup(arena, wanted)};
        }
        arena_release(&scratch);
    }
    return match;
}

static bool check_game(const struct manifest *manifest, const struct judge_request *request,
                       struct inputs *inputs, struct arena *arena, struct error *err)
{
    const struct plan *plan = &manifest->plan;
    const struct budget *budget = request->budget;
    struct game_match match = match_game(plan, request, arena);
    bool same_title = names_match(plan->title, budget->title);
    /* A program is often renamed or wrapped, so on the host the title counts for more. */
    if (match.job && (!same_title || match.job->profile->target != TARGET_HOST))
        return error_usage(err, "'%s' holds a run of '%s' (%s), but %s is for '%s' (%s)%s",
                           manifest->folder, plan->title,
                           game_of(&match.job->scene, match.job->profile->target), budget->path,
                           budget->title, match.wanted,
                           match.job->profile->target == TARGET_HOST
                               ? ""
                               : "; if that is a build of the same game, name it with --package");
    if (same_title)
        return true;
    const char *text = arena_printf(arena, "'%s' holds a run of '%s', but %s is for '%s'",
                                    manifest->folder, plan->title, budget->path, budget->title);
    text_list_add(&inputs->notes, arena, text);
    if (!match.is_same)
        text_list_add_once(&inputs->caveats, arena,
                           arena_printf(arena, "captured for another title, '%s'", plan->title));
    return match.is_same || !request->will_record ||
           error_usage(err, "%s; to record it, give the budget file the game's 'package'", text);
}

bool merging_check_request(const struct manifest *manifest, const struct judge_request *request,
                           struct inputs *inputs, struct arena *arena, struct error *err)
{
    const char *stored = manifest->plan.commit;
    const char *asked = request->identity.commit;
    if (commits_differ(stored, asked)) {
        if (request->commit_is_flag)
            return error_usage(err,
                               "'%s' holds a run of commit %s, but --commit is %s; if both name "
                               "one build, give 'run' the same --commit",
                               manifest->folder, stored, asked);
        text_list_add_once(
            &inputs->notes, arena,
            arena_printf(arena, "the captures are of commit %s, not of this CI job's commit %s",
                         stored, asked));
        text_list_add_once(&inputs->caveats, arena,
                           arena_printf(arena, "captured at another commit, %s", stored));
    }
    return !request->budget || check_game(manifest, request, inputs, arena, err);
}

static bool check_against(struct input *input, const struct input *earlier, struct arena *arena,
                          struct error *err)
{
    const struct attempt_record *now = input->record;
    const struct attempt_record *then = earlier->record;
    if (!installed_builds_differ(then->installed, now->installed,
                                 text_equal(then->key.device, now->key.device)))
        return true;
    const char *difference = arena_printf(
        arena, "different builds of '%s', %s on %s and %s on %s", input->job->scene.package,
        installed_build_text(then->installed, arena), then->key.device,
        installed_build_text(now->installed, arena), now->key.device);
    if (earlier->plan != input->plan)
        return refuse_pair(earlier->source, input->source, difference, err);
    input_fail(
        input, CAUSE_CAPTURE,
        arena_printf(
            arena,
            "the run captured %s; give --apk, or install one build on every phone, and run again "
            "without --resume",
            difference));
    return true;
}

bool merging_check_installed(struct inputs *inputs, struct arena *arena, struct error *err)
{
    /* The first capture of each folder, package and device stands for the others. */
    const struct input **firsts = NULL;
    size_t count = 0;
    for (size_t i = 0; i < inputs->count; i++) {
        struct input *input = &inputs->items[i];
        const struct attempt_record *record = input->record;
        if (!record || record->error || input->build != BUILD_CANDIDATE ||
            !(record->installed.version || record->installed.checksum))
            continue;
        bool is_first = true;
        for (size_t k = 0; k < count && input->error.kind == ERROR_NONE; k++) {
            if (!text_equal(firsts[k]->job->scene.package, input->job->scene.package))
                continue;
            if (!check_against(input, firsts[k], arena, err))
                return false;
            is_first = is_first && firsts[k]->job->profile != input->job->profile;
        }
        if (is_first && input->error.kind == ERROR_NONE)
            *ARENA_PUSH(arena, firsts, count) = input;
    }
    return true;
}
