#include "verdict/bisect_command.h"

#include "base/text.h"
#include "verdict/shell_words.h"

/* `check` of a run folder knows the device's name, but not the file that it came from. */
static void add_target(struct buffer *out, const char *device, const struct judge_request *request,
                       struct arena *arena)
{
    struct text_list sources = request->device_sources;
    struct text_list builtin = profile_builtin_names(arena);
    for (size_t i = 0; i < sources.count; i++)
        shell_add_flag(out, "--devices", sources.items[i]);
    if (!sources.count && text_list_contains(&builtin, device))
        shell_add_flag(out, "--devices", device);
    else if (!sources.count)
        buffer_add_text(out, " --devices \"$DEVICES\"");
    if (sources.count != 1 || !text_equal(sources.items[0], device))
        shell_add_flag(out, "--device", device);
    shell_add_flag(out, "--farm", request->farm_path);
    shell_add_flag(out, "--gatord", request->tools.gatord);
    shell_add_flag(out, "--producer", request->tools.producer);
}

const char *bisect_command_text(const struct commit_range *range, struct scene_key key,
                                const char *metric, const struct judge_request *request,
                                struct arena *arena)
{
    if (!range->last_good || !range->first_bad || text_equal(range->last_good, range->first_bad))
        return NULL;
    struct buffer out = {0};
    buffer_add_text(&out, "gfxbudget bisect");
    shell_add_flag(&out, "--good", range->last_good);
    shell_add_flag(&out, "--bad", range->first_bad);
    if (request->budget)
        shell_add_flag(&out, "--budget", request->budget->path);
    else
        buffer_add_text(&out, " --budget \"$BUDGET\"");
    add_target(&out, key.device, request, arena);
    shell_add_flag(&out, "--scene", key.scene);
    shell_add_flag(&out, "--metric", metric);
    shell_add_flag(&out, "--pass", key.pass);
    buffer_add_text(&out, " --fetch \"$FETCH\" --out bisect");
    return arena_take_text(arena, &out);
}

void bisect_commands_add(struct result *result, const struct judge_request *request,
                         struct arena *arena)
{
    for (size_t i = 0; i < result->scene_count; i++) {
        struct scene_result *scene = &result->scenes[i];
        for (size_t j = 0; j < scene->check_count; j++) {
            struct check *check = &scene->checks[j];
            struct scene_key key = scene->key;
            key.pass = check->pass;
            if (check_is_failing(check))
                check->range.bisect_command =
                    bisect_command_text(&check->range, key, check->name, request, arena);
        }
    }
}
