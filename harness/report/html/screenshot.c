#include "report/html/screenshot.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"

enum { LARGEST_SCREENSHOT = 64 << 20 };

const char *link_within(const char *path, const char *folder, struct arena *arena)
{
    const char *inside = path && file_exists(path) ? path_within(path, folder, arena) : NULL;
    return inside && !inside[strspn(inside, "abcdefghijklmnopqrstuvwxyz0123456789._-/")] ? inside
                                                                                         : NULL;
}

bool screenshot_place(const struct scene_result *scene, enum build build, const char *folder,
                      struct arena *arena, const char **link, struct error *err)
{
    bool is_baseline = build == BUILD_BASELINE;
    const char *path = is_baseline ? scene->baseline.screenshot : scene->screenshot;
    *link = link_within(path, folder, arena);
    if (*link || !path || !file_exists(path))
        return true;

    struct buffer picture = {0};
    struct error unreadable = {0};
    bool ok = true;
    if (file_read(path, LARGEST_SCREENSHOT, &picture, &unreadable) &&
        text_starts_with(buffer_text(&picture), "\x89PNG")) {
        *link = arena_printf(
            arena, SCREENSHOT_COPIES "/%s/%s%s.png", path_safe_name(arena, scene->key.device),
            path_safe_name(arena, scene->key.scene), is_baseline ? ".baseline" : "");
        const char *copy = path_join(arena, folder, *link);
        ok = folder_create(path_folder(arena, copy), err) &&
             file_write_and_release(&picture, copy, err);
    }
    buffer_release(&picture);
    return ok;
}
