#include "bisect/journal.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "text/json.h"

enum { JOURNAL_FORMAT = 1 };

#define JOURNAL "search.json"
#define RUNS "runs"

const char *const journal_files[] = {JOURNAL, RUNS, NULL};

const char *journal_run_folder(const struct journal *journal, size_t index)
{
    return arena_printf(journal->arena, RUNS "/%03zu-%.10s", index + 1,
                        journal->entries[index].commit);
}

bool journal_save(const struct journal *journal, struct error *err)
{
    cJSON *json = cJSON_CreateObject();
    json_add_number(json, "format", JOURNAL_FORMAT);
    json_add_text(json, "settings", journal->settings);
    cJSON *tries = json_add_array(json, "tries");
    for (size_t i = 0; i < journal->count; i++) {
        const struct journal_entry *entry = &journal->entries[i];
        cJSON *item = json_add_object(tries, NULL);
        json_add_text(item, "commit", entry->commit);
        json_add_flag(item, "confirms", entry->confirms);
        json_add_flag(item, "measured", entry->measured);
        json_add_text(item, "failure", entry->failure);
    }
    bool ok = json_save(json, path_join(journal->arena, journal->folder, JOURNAL), err);
    cJSON_Delete(json);
    return ok;
}

static bool read_entries(struct journal *journal, const cJSON *json, struct error *err)
{
    struct arena *arena = journal->arena;
    const cJSON *tries = json_member(json, "tries");
    journal->settings = arena_strdup(arena, json_text(json, "settings"));
    if (json_int(json, "format", 0) > JOURNAL_FORMAT)
        return error_set(err, "a newer gfxbudget wrote it");
    if (!journal->settings || !cJSON_IsArray(tries))
        return error_set(err, "it is not the record of a bisection");
    for (const cJSON *item = tries->child; item; item = item->next) {
        /* It becomes part of a path that is removed. */
        const char *commit = json_text(item, "commit");
        if (!commit || !*commit || commit[strspn(commit, "0123456789abcdef")])
            return error_set(err, "try %zu has no commit's hash", journal->count + 1);
        *ARENA_PUSH(arena, journal->entries, journal->count) =
            (struct journal_entry){.commit = arena_strdup(arena, commit),
                                   .confirms = json_flag(item, "confirms"),
                                   .measured = json_flag(item, "measured"),
                                   .failure = arena_strdup(arena, json_text(item, "failure"))};
    }
    return true;
}

static bool load(struct journal *journal, const char *path, struct error *err)
{
    cJSON *json = json_load(path, err);
    bool ok = json && read_entries(journal, json, err);
    cJSON_Delete(json);
    if (!ok) {
        error_prefix(err, "'%s' is left alone, so choose another --out", path);
        err->kind = ERROR_USAGE;
    }
    return ok;
}

bool journal_open(struct journal *journal, bool resume, struct error *err)
{
    const char *path = path_join(journal->arena, journal->folder, JOURNAL);
    struct journal earlier = *journal;
    if (file_exists(path) && !load(&earlier, path, err))
        return false;
    if (resume) {
        if (!text_equal(earlier.settings, journal->settings))
            return error_usage(err,
                               "cannot resume the search in '%s', which had another device, scene "
                               "or capture settings; repeat its command, or leave out --resume to "
                               "start afresh",
                               journal->folder);
        *journal = earlier;
        return true;
    }
    for (size_t i = 0; i < earlier.count; i++)
        if (!path_remove(
                path_join(journal->arena, journal->folder, journal_run_folder(&earlier, i)), err))
            return false;
    return journal_save(journal, err);
}
