#include "measure/parts.h"

static struct window make_part(const struct window *scene, struct scene_part part,
                               struct arena *arena)
{
    struct window window = *scene;
    window.part = part;
    window.start_s += part.from_ms / 1e3;
    window.needs.keys = window.needs.part_keys = NULL;
    window.needs.key_count = window.needs.part_key_count = 0;
    window_cut_to_part(&window, arena);
    if (part.to_ms)
        window.expected_s = optional_of(part.to_ms / 1e3);
    window.expected_s.value -= part.from_ms / 1e3;
    if (!window.fault &&
        (window.span_count == 0 || (window.expected_s.present && window.expected_s.value <= 0)))
        window.fault = "the scene ends before the limit's 'from'; correct that, or the scene's "
                       "duration";
    if (!window.expected_s.present)
        window.expected_s.value = 0;
    return window;
}

static struct window *find_part(struct window_list *windows, size_t scene, struct scene_part part,
                                struct arena *arena)
{
    for (size_t i = windows->count; i-- > 0 && windows->items[i].scene_index == scene;)
        if (scene_parts_equal(windows->items[i].part, part))
            return &windows->items[i];
    struct window window = make_part(&windows->items[scene], part, arena);
    window.scene_index = scene;
    *ARENA_PUSH(arena, windows->items, windows->count) = window;
    return &windows->items[windows->count - 1];
}

void parts_add_windows(struct window_list *windows, struct arena *arena)
{
    for (size_t scene = 0, count = windows->count; scene < count; scene++) {
        const struct scene_needs needs = windows->items[scene].needs;
        for (size_t i = 0; i < needs.part_key_count; i++) {
            struct metric_key key = needs.part_keys[i];
            struct window *window = find_part(windows, scene, key.part, arena);
            key.part = (struct scene_part){0};
            *ARENA_PUSH(arena, window->needs.keys, window->needs.key_count) = key;
        }
    }
}

size_t parts_merge(struct window_list windows, struct measurement *measurements,
                   struct arena *arena)
{
    size_t scene_count = 0;
    for (size_t i = 0; i < windows.count; i++) {
        const struct window *window = &windows.items[i];
        if (scene_part_is_whole(window->part)) {
            scene_count++;
            continue;
        }
        struct measurement *scene = &measurements[window->scene_index];
        for (size_t j = 0; !scene->error && j < window->needs.key_count; j++) {
            struct figure figure =
                *measurement_slot(&measurements[i], window->needs.keys[j], arena);
            figure.key.part = window->part;
            *measurement_slot(scene, figure.key, arena) = figure;
        }
        if (!scene->gatord_warning)
            scene->gatord_warning = measurements[i].gatord_warning;
    }
    return scene_count;
}
