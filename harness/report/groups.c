#include "report/groups.h"

#include "base/text.h"

enum { NAMED_DEVICES = 4 };

bool findings_share_scene(const struct finding *a, const struct finding *b)
{
    return text_equal(a->scene->key.scene, b->scene->key.scene);
}

bool findings_share_problem(const struct finding *a, const struct finding *b)
{
    const struct check *x = a->check;
    const struct check *y = b->check;
    return x->kind == y->kind && x->verdict == y->verdict && x->origin.kind == y->origin.kind &&
           text_equal(x->name, y->name) && text_equal(x->pass, y->pass) &&
           findings_share_scene(a, b) &&
           (x->verdict != VERDICT_ERROR || text_equal(finding_message(a), finding_message(b)));
}

struct finding_groups findings_group(struct finding_group findings, findings_alike *alike,
                                     size_t most, struct arena *arena)
{
    struct finding_groups groups = {0};
    for (size_t i = 0; i < findings.count; i++) {
        size_t at = 0;
        while (at < groups.count && !alike(groups.items[at].items, &findings.items[i]))
            at++;
        if (at == most) {
            groups.left_out++;
            continue;
        }
        if (at == groups.count)
            *ARENA_PUSH(arena, groups.items, groups.count) = (struct finding_group){0};
        struct finding_group *group = &groups.items[at];
        *ARENA_PUSH(arena, group->items, group->count) = findings.items[i];
    }
    return groups;
}

struct text_list group_devices(struct finding_group group, struct arena *arena)
{
    struct text_list devices = {0};
    for (size_t i = 0; i < group.count; i++)
        text_list_add_once(&devices, arena, group.items[i].scene->key.device);
    return devices;
}

const char *device_list_text(struct text_list devices, struct arena *arena)
{
    return devices.count == 1 ? devices.items[0]
                              : arena_printf(arena, "%zu devices", devices.count);
}

const char *group_others_text(struct finding_group group, struct arena *arena)
{
    struct text_list others =
        group_devices((struct finding_group){group.items + 1, group.count - 1}, arena);
    if (!others.count)
        return NULL;
    const char *named = text_list_join(text_list_first(others, NAMED_DEVICES), ", ", arena);
    return others.count > NAMED_DEVICES
               ? arena_printf(arena, "also on %s and %zu more", named, others.count - NAMED_DEVICES)
               : arena_printf(arena, "also on %s", named);
}

/* A crash is its scene's, and any other error its device's. */
static bool share_fault(const struct finding *a, const struct finding *b)
{
    return a->check->cause == b->check->cause &&
           (a->check->cause == CAUSE_GAME ? findings_share_scene(a, b)
                                          : text_equal(a->scene->key.device, b->scene->key.device));
}

static const char *place_text(struct finding_group group, struct arena *arena)
{
    struct text_list scenes = {0};
    for (size_t i = 0; i < group.count; i++)
        text_list_add_once(&scenes, arena, group.items[i].scene->key.scene);
    return arena_printf(arena, "%s on %s",
                        scenes.count == 1 ? scenes.items[0]
                                          : count_of((double)scenes.count, "scene", arena),
                        device_list_text(group_devices(group, arena), arena));
}

static const char *why_text(struct finding_group group, struct arena *arena)
{
    struct text_list messages = {0};
    for (size_t i = 0; i < group.count; i++)
        text_list_add_once(&messages, arena, finding_message(&group.items[i]));
    const char *first = finding_message(group.items);
    enum cause cause = group.items->check->cause;
    const char *text = cause == CAUSE_CAPTURE
                           ? first
                           : arena_printf(arena, "%s (cause: %s)", first, cause_names[cause]);
    return messages.count == 1
               ? text
               : arena_printf(arena, "%s, and %s", text,
                              count_of((double)messages.count - 1, "other error", arena));
}

struct unmeasured *problems_unmeasured(struct finding_group problems, struct arena *arena,
                                       size_t *count)
{
    struct finding_group errors = {0};
    for (size_t i = 0; i < problems.count; i++)
        if (problems.items[i].check->verdict == VERDICT_ERROR)
            *ARENA_PUSH(arena, errors.items, errors.count) = problems.items[i];
    struct finding_groups groups = findings_group(errors, share_fault, SIZE_MAX, arena);
    struct unmeasured *items = arena_calloc(arena, groups.count + 1, sizeof *items);
    for (size_t i = 0; i < groups.count; i++)
        items[i] =
            (struct unmeasured){groups.items[i].items->scene, place_text(groups.items[i], arena),
                                why_text(groups.items[i], arena)};
    *count = groups.count;
    return items;
}
