#include "cli/outputs.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path_identity.h"
#include "base/text.h"
#include "bisect/journal.h"
#include "capture/folder/folder.h"
#include "cli/flags.h"
#include "cli/protected.h"
#include "report/html/html.h"
#include "report/html/screenshot.h"
#include "report/json.h"
#include "report/report.h"

/* Commands word the help of --out for themselves, so it is found by name. */
static const char *out_path(const struct invocation *call)
{
    for (size_t i = 0; i < call->use_count; i++)
        if (text_equal(call->uses[i].flag->name, flag_out.name))
            return call->uses[i].value;
    return NULL;
}

/* NULL when this call writes to no folder. */
static const char *out_folder(const struct invocation *call)
{
    const struct out_folder *folder = call->command->out_folder;
    return folder && !flag_given(call, folder->unused_with) ? out_path(call) : NULL;
}

static const char *json_path(const struct invocation *call)
{
    const char *path = flag_text(call, &flag_json);
    return text_equal(path, "-") ? NULL : path;
}

static bool judges(const struct invocation *call)
{
    const struct out_folder *folder = call->command->out_folder;
    return folder && folder->has_reports && !flag_given(call, folder->unused_with);
}

/* Globs for the files in its folder that tell this call's verdict. */
static struct text_list verdict_files(const struct invocation *call)
{
    struct text_list patterns = judges(call) ? report_files(call->arena) : (struct text_list){0};
    for (const char *const *own = call->command->own_reports; own && *own; own++)
        text_list_add(&patterns, call->arena, *own);
    return patterns;
}

static void add_matches(struct text_list *paths, const char *folder, const char *const *patterns,
                        struct arena *arena)
{
    for (; patterns && *patterns; patterns++) {
        struct text_list found = folder_glob(folder, *patterns, arena);
        for (size_t i = 0; i < found.count; i++)
            text_list_add(paths, arena, found.items[i]);
    }
}

static bool refuse(const struct flag *flag, const char *path, const char *role, struct error *err)
{
    return error_usage(err, "%s would replace '%s', which is %s; choose another path", flag->name,
                       path, role);
}

/* Inside a folder that the call reads, only an earlier result is known not to be an input. */
static const char *folder_role(const char *path, const struct text_list *folders,
                               struct arena *arena)
{
    struct stat status;
    bool has_data = stat(path, &status) == 0 && status.st_size > 0 && !is_earlier_json(path);
    for (size_t i = 0; has_data && i < folders->count; i++)
        if (folder_holds_file(folders->items[i], path))
            return arena_printf(arena, "part of '%s'", folders->items[i]);
    return NULL;
}

static bool check_json(const struct invocation *call, const struct text_list *inputs,
                       struct error *err)
{
    const char *path = json_path(call);
    if (!path)
        return true;
    struct text_list kept = {0};
    for (size_t i = 0; i < inputs->count; i++)
        text_list_add(&kept, call->arena, inputs->items[i]);
    if (out_folder(call)) {
        add_matches(&kept, out_folder(call), run_folder_files, call->arena);
        add_matches(&kept, out_folder(call), journal_files, call->arena);
    }

    const char *role = protected_role(path, &kept, call->arena);
    if (!role)
        role = folder_role(path, &kept, call->arena);
    if (!role && out_path(call) && paths_are_same(path, out_path(call)))
        role = "also given as --out";
    return !role || refuse(&flag_json, path, role, err);
}

static bool check_report(const struct invocation *call, const struct text_list *inputs,
                         struct error *err)
{
    const char *path = flag_text(call, &flag_report);
    if (!path)
        return true;
    if (text_equal(path, "-"))
        return error_usage(err, "--report writes a zip, so give it a file and not '-'");
    const char *role = protected_role(path, inputs, call->arena);
    if (!role)
        role = folder_role(path, inputs, call->arena);
    if (!role && json_path(call) && paths_are_same(path, json_path(call)))
        role = "also given as --json";
    return !role || refuse(&flag_report, path, role, err);
}

/* A history that is recorded to is an output too, and an empty file would be made into one. */
static bool check_history(const struct invocation *call, const struct text_list *inputs,
                          struct error *err)
{
    const char *path = flag_text(call, &flag_history);
    size_t uses = 0;
    for (size_t i = 0; path && i < inputs->count; i++)
        uses += paths_are_same(path, inputs->items[i]);
    return uses < 2 || error_usage(err, "--history names '%s', which is also another input", path);
}

static bool check_folder(const struct invocation *call, const struct text_list *inputs,
                         struct error *err)
{
    const char *folder = out_folder(call);
    if (!folder)
        return true;
    struct text_list paths = {0};
    if (!folder_exists(folder))
        text_list_add(&paths, call->arena, folder);
    add_matches(&paths, folder, call->command->out_folder->files, call->arena);
    struct text_list reports = verdict_files(call);
    if (reports.count > 0) {
        for (size_t i = 0; i < reports.count; i++)
            add_matches(&paths, folder, GLOBS(reports.items[i]), call->arena);
        add_matches(&paths, folder, GLOBS(STYLESHEET, SCREENSHOT_COPIES "/*/*.png"), call->arena);
    }
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        const char *role = folder_exists(path) ? NULL : protected_role(path, inputs, call->arena);
        if (role)
            return refuse(&flag_out, path, role, err);
    }
    return true;
}

/* A kill may also have left one under the name that it had before its rename. */
static bool remove_reports(const struct invocation *call, const struct text_list *inputs,
                           struct error *err)
{
    const char *folder = out_folder(call);
    struct arena *arena = call->arena;
    struct text_list patterns = verdict_files(call);
    struct text_list paths = {0};
    for (size_t i = 0; i < patterns.count; i++)
        add_matches(&paths, folder,
                    GLOBS(patterns.items[i], arena_printf(arena, "%s.*.tmp", patterns.items[i])),
                    arena);
    bool ok = true;
    for (size_t i = 0; i < paths.count; i++)
        if (file_exists(paths.items[i]) && !protected_role(paths.items[i], inputs, arena))
            ok = path_remove(paths.items[i], err) && ok;
    return ok;
}

static bool claim_folder(const struct invocation *call, const struct text_list *inputs,
                         struct error *err)
{
    const char *folder = out_folder(call);
    if (!host_lock_try_folder(call->out_lock, folder, err))
        return false;
    if (!call->out_lock->held)
        return error_usage(err, "another run is writing to '%s'; give each its own --out", folder);
    return remove_reports(call, inputs, err);
}

/* A link is emptied, not removed: it may be /dev/stdout. */
static bool remove_earlier_json(const char *path, struct error *err)
{
    struct stat status;
    if (!path || !is_earlier_json(path) || lstat(path, &status) != 0)
        return true;
    return (S_ISLNK(status.st_mode) ? truncate(path, 0) : unlink(path)) == 0 ||
           error_errno(err, "cannot write '%s'", path);
}

bool outputs_prepare(const struct invocation *call, struct error *err)
{
    const char *folder = out_folder(call);
    if (!folder && !json_path(call) && !flag_given(call, &flag_history) &&
        !flag_given(call, &flag_report))
        return true;
    struct text_list inputs = protected_inputs(call);
    if (folder && folder_exists(folder) && !claim_folder(call, &inputs, err))
        return false;
    return check_json(call, &inputs, err) && check_report(call, &inputs, err) &&
           (verdict_files(call).count == 0 || remove_earlier_json(json_path(call), err)) &&
           check_folder(call, &inputs, err) && check_history(call, &inputs, err);
}

bool outputs_create_folder(const struct invocation *call, struct error *err)
{
    const char *folder = out_folder(call);
    if (!folder || !folder_create(folder, err))
        return !folder;
    if (call->out_lock->held)
        return true;
    struct text_list inputs = protected_inputs(call);
    return claim_folder(call, &inputs, err);
}

/* The command may have made the file since it began, as `init` makes a budget file. */
static bool check_json_again(const struct invocation *call, struct error *err)
{
    struct text_list inputs = json_path(call) ? protected_inputs(call) : (struct text_list){0};
    return check_json(call, &inputs, err);
}

bool invocation_emit_json(const struct invocation *call, cJSON *json, struct error *err)
{
    const char *path = flag_text(call, &flag_json);
    bool ok = !path || (check_json_again(call, err) && json_save(json, path, err));
    cJSON_Delete(json);
    return ok;
}

bool invocation_emit_result(const struct invocation *call, const struct result *result,
                            struct error *err)
{
    const char *path = flag_text(call, &flag_json);
    return !path || (check_json_again(call, err) && result_json_save(result, path, err));
}
