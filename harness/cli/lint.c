#include <stdint.h>
#include <string.h>
#include <time.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/terminal.h"
#include "cli/command.h"
#include "config/budget.h"
#include "config/farm.h"
#include "config/kinds.h"
#include "config/limits.h"
#include "config/values.h"
#include "text/date.h"

struct linted {
    const char *path;
    const struct file_kind *kind;
    bool valid;
    struct error error;
    struct text_list warnings;
    struct budget budget;
    struct profile profile;
};

struct lint {
    struct linted *files;
    size_t count;
    struct arena *arena;
};

PRINTF_LIKE(4)
static void warn(struct linted *file, struct arena *arena, struct position position,
                 const char *format, ...)
{
    BUFFER_FROM_ARGUMENTS(text, format);
    struct error located;
    error_at(&located, position, "warning: %s", text.data);
    text_list_add_once(&file->warnings, arena, located.message);
    buffer_release(&text);
}

/* One profile is often copied from another, whose GPU needed more. */
static void check_gpu_keys(struct linted *file, const struct yaml_node *root, struct arena *arena)
{
    static const struct {
        const char *key;
        unsigned sets;
    } readers[] = {
        {"bus_bits", SETS_MALI}, {"l2_slices", SETS_FROM(G71)}, {"pixels_per_task", SET_MIDGARD}};
    for (size_t i = 0; i < ARRAY_LENGTH(readers); i++) {
        const struct yaml_node *node = yaml_member(yaml_member(root, "gpu"), readers[i].key);
        if (node && !(readers[i].sets & file->profile.gpu.set))
            warn(file, arena, node_place(node), "no built-in metric of the %s uses '%s'",
                 file->profile.gpu.name, readers[i].key);
    }
}

static bool load_profile(struct linted *file, const struct yaml_node *root, struct arena *arena)
{
    struct farm_config farm;
    if (!profile_read(&file->profile, root, arena, &file->error))
        return false;
    check_gpu_keys(file, root, arena);
    const char *path = file->profile.farm_path;
    /* Only a run reads it, and CI may write it just before. */
    if (path && !file_exists(path)) {
        warn(file, arena, yaml_member(root, "farm")->position, "there is no farm file '%s'", path);
        return true;
    }
    return farm_config_load(&farm, path, arena, &file->error) ||
           node_refuse(yaml_member(root, "farm"), &file->error, "%s", file->error.message);
}

static bool load(struct linted *file, struct arena *arena)
{
    struct yaml_tree tree;
    struct farm_config farm;
    if (!yaml_tree_load(&tree, file->path, arena, &file->error))
        return false;
    file->kind = file_kind_of(&tree.root);
    if (file->kind == &kind_budget)
        return budget_load(&file->budget, file->path, arena, &file->error);
    if (file->kind == &kind_profile)
        return load_profile(file, &tree.root, arena);
    if (file->kind == &kind_farm)
        return farm_config_load(&farm, file->path, arena, &file->error);
    return file_kind_refuse(&tree.root, &file->error);
}

static bool is_extended(const struct lint *lint, const struct linted *file)
{
    for (size_t i = 0; file->budget.files.count > 0 && i < lint->count; i++)
        if (&lint->files[i] != file &&
            text_list_contains(&lint->files[i].budget.files, file->budget.files.items[0]))
            return true;
    return false;
}

/* Warnings */

/* Only a run knows all its devices, so a name is checked against the profiles at hand. */
static void check_mention(const struct lint *lint, struct linted *file,
                          const struct device_mention *mention)
{
    bool has_profiles = false;
    for (size_t i = 0; i < lint->count; i++) {
        const struct profile *profile = &lint->files[i].profile;
        if (device_mention_fits(mention, profile))
            return;
        has_profiles |= profile->name != NULL;
    }
    if (has_profiles)
        warn(file, lint->arena, mention->position,
             "'%s' is not the name or tier of any profile given", mention->name);
}

static void check_tiers(const struct lint *lint, struct linted *file)
{
    struct text_list tiers = {0};
    for (size_t i = 0; i < lint->count; i++)
        if (lint->files[i].profile.tier)
            text_list_add_once(&tiers, lint->arena, lint->files[i].profile.tier);
    for (const struct linted *other = lint->files; other < lint->files + lint->count; other++) {
        const char *missed =
            other->valid && other->kind == &kind_profile
                ? budget_missed_tiers(&file->budget, &other->profile, &tiers, lint->arena)
                : NULL;
        if (missed)
            warn(file, lint->arena, (struct position){.file = other->path}, "%s", missed);
    }
}

static void check_scene_globs(const struct lint *lint, struct linted *file,
                              const struct text_list *globs, struct position position)
{
    const struct text_list *scenes = &file->budget.scene_names;
    for (size_t i = 0; scenes->count > 0 && i < globs->count; i++) {
        bool matches = false;
        for (size_t j = 0; !matches && j < scenes->count; j++)
            matches = text_matches_glob(scenes->items[j], globs->items[i]);
        if (!matches)
            warn(file, lint->arena, position, "'%s' matches no scene of this file",
                 globs->items[i]);
    }
}

/* With `names`, the globs also cover everything if they cover each of those. */
static bool covers_all(const struct text_list *globs, const struct text_list *names)
{
    bool each = names && names->count > 1;
    for (size_t i = 0; each && i < names->count; i++)
        each = globs_allow(globs, names->items[i]);
    for (size_t i = 0; i < globs->count; i++) {
        const char *glob = globs->items[i];
        each |= !glob[strspn(glob, "*?")] && text_matches_glob("a", glob) && strchr(glob, '*');
    }
    return each || globs->count == 0;
}

static void check_acceptance(const struct lint *lint, struct linted *file,
                             const struct acceptance *entry)
{
    check_scene_globs(lint, file, &entry->scenes, entry->position);
    if (covers_all(&entry->devices, NULL) && covers_all(&entry->metrics, NULL) &&
        covers_all(&entry->scenes, &file->budget.scene_names))
        warn(file, lint->arena, entry->position,
             "this entry covers every device, scene and metric; name what regressed");
    if (entry->mixed)
        warn(file, lint->arena, entry->position,
             "'%s' is one value for metrics of different units or directions; give each its own "
             "entry",
             entry->up_to);
    if (entry->reason && reason_is_placeholder(entry->reason))
        warn(file, lint->arena, entry->position,
             "the reason '%s' is a placeholder; replace it with why the regression is intended",
             entry->reason);
    if (!exception_holds_on(entry->until, time(NULL)))
        warn(file, lint->arena, entry->position,
             "this entry ended on %s and accepts nothing now; delete it, or move its 'until'",
             date_format_day((int64_t)entry->until.value).text);
}

static void check_quarantine(const struct lint *lint, struct linted *file,
                             const struct quarantine *entry)
{
    check_scene_globs(lint, file, &entry->scenes, entry->position);
    bool covers_everything = entry->serials.count
                                 ? covers_all(&entry->serials, NULL)
                                 : covers_all(&entry->devices, NULL) &&
                                       covers_all(&entry->scenes, &file->budget.scene_names);
    if (!exception_holds_on(entry->until, time(NULL)))
        warn(file, lint->arena, entry->position, "this quarantine ended on %s",
             date_format_day((int64_t)entry->until.value).text);
    else if (covers_everything)
        warn(file, lint->arena, entry->position,
             "this quarantine covers every device and scene, so nothing counts");
}

static void check_metric_min_change(const struct lint *lint, struct linted *file,
                                    const struct metric_min_change *entry)
{
    const struct budget *budget = &file->budget;
    bool fits = false;
    for (size_t i = 0; i < budget->written.count; i++) {
        const struct limit *limit = &budget->written.items[i];
        fits |= metric_min_change_fits(entry, limit->name);
        if (entry->percent >= 100 && limit->key.metric->worse == WORSE_LOWER &&
            min_changes_find(&budget->min_changes, limit->name) == entry)
            warn(file, lint->arena, entry->position,
                 "with a min_change of %g%%, no fall of %s can be a regression", entry->percent,
                 limit->name);
    }
    if (!fits && !is_extended(lint, file))
        warn(file, lint->arena, entry->position,
             "'%s' matches no budget of this file, and only metrics with a budget are gated; add "
             "one, or 'watch'",
             entry->pattern);
}

static void check_min_changes(const struct lint *lint, struct linted *file)
{
    const struct min_changes *changes = &file->budget.min_changes;
    if (changes->percent >= 100)
        warn(file, lint->arena, (struct position){.file = file->path},
             "with a min_change of %g%%, no fall of a metric such as fps can be a regression",
             changes->percent);
    for (size_t i = 0; i < changes->metric_count; i++)
        check_metric_min_change(lint, file, &changes->metrics[i]);
}

static void check_budget(const struct lint *lint, struct linted *file)
{
    const struct budget *budget = &file->budget;
    for (size_t i = 0; i < budget->written.count; i++) {
        const struct limit *limit = &budget->written.items[i];
        const char *reason = limit_useless_reason(limit);
        if (reason)
            warn(file, lint->arena, limit->position, "'%s' %s", limit->name, reason);
    }
    for (size_t i = 0; i < budget->mention_count; i++)
        check_mention(lint, file, &budget->mentions[i]);
    check_tiers(lint, file);
    for (size_t i = 0; i < budget->acceptance_count; i++)
        check_acceptance(lint, file, &budget->acceptances[i]);
    for (size_t i = 0; i < budget->quarantine_count; i++)
        check_quarantine(lint, file, &budget->quarantines[i]);
    check_min_changes(lint, file);
    for (size_t i = 0; i < budget->setup_count; i++) {
        const char *pushed = budget->setup[i].push;
        if (pushed && !file_exists(pushed) && !folder_exists(pushed))
            warn(file, lint->arena, (struct position){.file = file->path},
                 "setup pushes '%s', which does not exist yet", pushed);
    }
}

/* The command */

static void report(const struct invocation *call, const struct linted *file, cJSON *json)
{
    json_add_text(json, "file", file->path);
    json_add_text(json, "kind", file->kind ? file->kind->name : NULL);
    json_add_flag(json, "valid", file->valid);
    json_add_text(json, "error", file->valid ? NULL : file->error.message);
    cJSON *warnings = json_add_array(json, "warnings");
    for (size_t i = 0; i < file->warnings.count; i++) {
        json_add_text(warnings, NULL, file->warnings.items[i]);
        terminal_line(stderr, TONE_WARN, 0, "%s", file->warnings.items[i]);
    }
    if (file->valid && file->kind)
        terminal_line(call->out, TONE_PLAIN, 0, "%s: a valid %s", file->path, file->kind->title);
    else
        terminal_line(stderr, TONE_ERROR, 0, "%s", file->error.message);
    /* So that a log of both streams keeps the files in order. */
    fflush(call->out);
}

static bool list_paths(const struct invocation *call, struct text_list *paths, struct error *err)
{
    for (size_t i = 0; i < call->operands.count; i++) {
        const char *operand = call->operands.items[i];
        size_t before = paths->count;
        if (!folder_exists(operand))
            text_list_add(paths, call->arena, operand);
        else if (!yaml_files_in(operand, call->arena, paths, err))
            return false;
        if (paths->count == before)
            return error_usage(err, "the folder '%s' holds no .yaml or .yml file", operand);
    }
    return true;
}

static bool run(const struct invocation *call, enum exit_code *code, struct error *err)
{
    struct text_list paths = {0};
    if (!list_paths(call, &paths, err))
        return false;
    struct lint lint = {arena_calloc(call->arena, paths.count, sizeof *lint.files), paths.count,
                        call->arena};
    for (size_t i = 0; i < lint.count; i++) {
        lint.files[i].path = paths.items[i];
        lint.files[i].valid = load(&lint.files[i], call->arena);
    }
    cJSON *json = cJSON_CreateObject();
    cJSON *files = json_add_array(json, "files");
    for (size_t i = 0; i < lint.count; i++) {
        struct linted *file = &lint.files[i];
        if (!file->valid && is_extended(&lint, file))
            file->valid =
                budget_load_defaults(&file->budget, file->path, call->arena, &file->error);
        if (file->valid)
            check_budget(&lint, file);
        else
            *code = EXIT_USAGE;
        report(call, file, json_add_object(files, NULL));
    }
    return invocation_emit_json(call, json, err);
}

const struct command command_lint = {
    .name = "lint",
    .operands = "FILE...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .summary = "check budget files, device profiles and farm files",
    .description = "Tells each file's kind from its keys, and reports its first fault with line "
                   "and column. A folder stands for the YAML files in it. A file of shared "
                   "defaults needs no title when a file that extends it is given too. Exits with 2 "
                   "if any file is faulty; warnings do not fail.",
    .examples = EXAMPLES("gfxbudget lint skyforge.yaml devices/ rack.yaml"),
    .run = run,
};
