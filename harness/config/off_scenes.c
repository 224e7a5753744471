#include "config/off_scenes.h"

#include "base/text.h"

/* Devices that leave out the same scenes. */
struct device_group {
    const char *scenes;
    struct text_list devices;
};

void off_scenes_add(struct off_scenes *off, struct scene_key key, struct arena *arena)
{
    *ARENA_PUSH(arena, off->items, off->count) = key;
}

void off_scenes_describe(const struct off_scenes *off, struct text_list *lines, struct arena *arena)
{
    struct device_group *groups = NULL;
    size_t count = 0;
    for (size_t next = 0; next < off->count;) {
        const char *device = off->items[next].device;
        struct text_list names = {0};
        for (; next < off->count && text_equal(off->items[next].device, device); next++)
            text_list_addf(&names, arena, "'%s'", off->items[next].scene);
        const char *scenes = text_list_join(names, ", ", arena);
        size_t i = 0;
        while (i < count && !text_equal(groups[i].scenes, scenes))
            i++;
        if (i == count)
            *ARENA_PUSH(arena, groups, count) = (struct device_group){.scenes = scenes};
        text_list_add(&groups[i].devices, arena, device);
    }
    for (size_t i = 0; i < count; i++)
        text_list_addf(lines, arena, "off for %s in the budget file, so left out: %s",
                       text_list_join(groups[i].devices, ", ", arena), groups[i].scenes);
}
