#include "bisect/builds.h"

#include <ftw.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/process.h"
#include "base/terminal.h"
#include "base/text.h"

enum { KEPT_OUTPUT_BYTES = 64 << 10, SHOWN_LINES = 10, OPEN_FOLDERS = 16 };

struct fetched_build {
    const char *commit;
    struct file_list files;
};

static int allow_writing(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)walk;
    if (type == FTW_D)
        chmod(path, status->st_mode | S_IWUSR);
    return 0;
}

/* A copy from a read-only share or an archive may have read-only folders. */
static bool remove_build(const char *folder, struct error *err)
{
    nftw(folder, allow_writing, OPEN_FOLDERS, FTW_PHYS);
    return path_remove(folder, err);
}

bool fetched_builds_open(struct fetched_builds *builds, const char *out,
                         const struct fetch_settings *settings, struct error *err)
{
    /* The command may change its working folder. */
    char real[PATH_MAX];
    if (!realpath(out, real))
        return error_errno(err, "cannot read the folder '%s'", out);
    builds->settings = *settings;
    builds->folder = path_join(&builds->arena, real, ".gfxbudget-builds");
    return remove_build(builds->folder, err) && folder_create(builds->folder, err);
}

/* A command that compiles the game may print without end. */
static void keep_end(struct buffer *output)
{
    if (output->length <= KEPT_OUTPUT_BYTES)
        return;
    memmove(output->data, output->data + output->length - KEPT_OUTPUT_BYTES, KEPT_OUTPUT_BYTES);
    buffer_truncate(output, KEPT_OUTPUT_BYTES);
}

static void show_end(const struct buffer *output, FILE *log)
{
    struct arena scratch = {0};
    struct text_list lines = {0};
    for (char *rest = arena_strdup(&scratch, buffer_text(output)); rest;) {
        const char *line = strsep(&rest, "\r\n");
        if (*line)
            text_list_add(&lines, &scratch, line);
    }
    for (size_t i = lines.count > SHOWN_LINES ? lines.count - SHOWN_LINES : 0; i < lines.count; i++)
        terminal_line(log, TONE_FAINT, 2, "fetch: %s", lines.items[i]);
    arena_release(&scratch);
}

static bool run_command(struct fetched_builds *builds, const char *commit, const char *folder,
                        const char **missing, struct error *err)
{
    const struct fetch_settings *settings = &builds->settings;
    struct arena *arena = &builds->arena;
    struct process_spec spec = {.argv = (const char *const[]){"sh", "-c", settings->command, NULL},
                                .timeout_s = settings->timeout_s,
                                .cancel = settings->cancel,
                                .joins_output = true,
                                .ends_group = true};
    for (size_t i = 0; i < settings->hidden_variables.count; i++)
        text_list_add(&spec.variables, arena, settings->hidden_variables.items[i]);
    text_list_addf(&spec.variables, arena, "GFXBUDGET_COMMIT=%s", commit);
    text_list_addf(&spec.variables, arena, "GFXBUDGET_BUILD_DIR=%s", folder);

    struct process process = {0};
    bool ok = process_start(&process, &spec, err);
    while (ok && process_poll(&process, settings->timeout_s))
        keep_end(&process.out);
    if (process.end == PROCESS_TIMED_OUT)
        *missing = arena_printf(arena, "the fetch command took more than --fetch-timeout, %g s",
                                settings->timeout_s);
    else if (process.end == PROCESS_SIGNALLED)
        *missing = arena_printf(arena, "the fetch command was ended by signal %d", process.status);
    else if ((ok = ok && process_finish(&process, err)) && process.status != 0)
        *missing = arena_printf(arena, "the fetch command exited with status %d", process.status);
    if (*missing)
        show_end(&process.out, settings->log);
    process_release(&process);
    return ok;
}

static bool list_files(struct fetched_builds *builds, const char *folder, struct file_list *files,
                       const char **missing, struct error *err)
{
    struct arena *arena = &builds->arena;
    struct text_list names = {0};
    if (folder_exists(folder) && !folder_list(folder, arena, &names, err))
        return false;
    if (builds->settings.target == TARGET_HOST) {
        file_list_add(files, arena, ROLE_BUILD_FOLDER, folder);
        *missing = names.count ? NULL : "the fetch command put nothing in $GFXBUDGET_BUILD_DIR";
        return true;
    }
    for (size_t i = 0; i < names.count; i++) {
        bool is_apk = text_ends_with(names.items[i], ".apk");
        if (is_apk || text_ends_with(names.items[i], ".obb"))
            file_list_add(files, arena, is_apk ? ROLE_APK : ROLE_OBB,
                          path_join(arena, folder, names.items[i]));
    }
    if (!file_list_find(files, ROLE_APK))
        *missing = "the fetch command put no .apk file at the top of $GFXBUDGET_BUILD_DIR";
    return true;
}

bool fetched_builds_get(struct fetched_builds *builds, const char *commit, struct file_list *files,
                        const char **missing, struct error *err)
{
    *files = (struct file_list){0};
    *missing = NULL;
    for (size_t i = 0; i < builds->count; i++) {
        if (text_equal(builds->items[i].commit, commit)) {
            *files = builds->items[i].files;
            return true;
        }
    }
    const char *folder = path_join(&builds->arena, builds->folder, commit);
    if (!folder_create(folder, err) || !run_command(builds, commit, folder, missing, err) ||
        (!*missing && !list_files(builds, folder, files, missing, err)))
        return false;
    if (*missing)
        return remove_build(folder, err);
    *ARENA_PUSH(&builds->arena, builds->items, builds->count) =
        (struct fetched_build){commit, *files};
    return true;
}

bool fetched_builds_keep(struct fetched_builds *builds, const struct text_list *commits,
                         struct error *err)
{
    for (size_t i = 0; i < builds->count; i++) {
        const char *commit = builds->items[i].commit;
        if (!commit || text_list_contains(commits, commit))
            continue;
        builds->items[i].commit = NULL;
        if (!remove_build(path_join(&builds->arena, builds->folder, commit), err))
            return false;
    }
    return true;
}

bool fetched_builds_release(struct fetched_builds *builds, struct error *err)
{
    bool ok = !builds->folder || remove_build(builds->folder, err);
    arena_release(&builds->arena);
    *builds = (struct fetched_builds){0};
    return ok;
}
