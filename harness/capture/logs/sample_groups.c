#include "capture/logs/sample_groups.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

static const int64_t scene_ns = INT64_C(1000000000);

static struct span span_of(size_t scene)
{
    return (struct span){(int64_t)scene * scene_ns, (int64_t)(scene + 1) * scene_ns};
}

struct scene_marker *sample_groups_scene(struct capture *capture, const char *scene,
                                         struct error *err)
{
    struct sample_groups *groups = capture->reader;
    struct capture_outline *outline = &capture->outline;
    uint64_t key = text_hash(scene, strlen(scene));
    for (const size_t *known; (known = id_map_find(&groups->scenes, key)); key++)
        if (text_equal(outline->markers[*known].name, scene))
            return &outline->markers[*known];
    size_t index = outline->marker_count;
    if (index == MOST_LOG_SCENES) {
        error_set(err, "the log has more than the limit of %d scenes", MOST_LOG_SCENES);
        return NULL;
    }
    outline->is_log = outline->is_untimed = true;
    id_map_put(&groups->scenes, key, arena_copy(&capture->arena, &index, 1, sizeof index));
    *ARENA_PUSH(&capture->arena, outline->markers, outline->marker_count) =
        (struct scene_marker){arena_strdup(&capture->arena, scene), .span = span_of(index)};
    return &outline->markers[index];
}

struct sample_group *sample_groups_find(struct capture *capture, const char *scene,
                                        const char *name, struct error *err)
{
    struct sample_groups *groups = capture->reader;
    const struct scene_marker *marker = sample_groups_scene(capture, scene, err);
    if (!marker)
        return NULL;
    size_t index = (size_t)(marker - capture->outline.markers);
    uint64_t key = text_hash(name, strlen(name)) * MOST_LOG_SCENES + index;
    struct sample_group *group = NULL;
    for (; (group = id_map_find(&groups->groups, key)); key++)
        if (group->scene == index && text_equal(group->column.name, name))
            return group;
    if (groups->count == MOST_LOG_GROUPS) {
        error_set(err, "the log has more than the limit of %d named values in all its scenes",
                  MOST_LOG_GROUPS);
        return NULL;
    }
    group = arena_calloc(&capture->arena, 1, sizeof *group);
    *group = (struct sample_group){
        .scene = index,
        .column = {arena_strdup(&capture->arena, name), .scale = 1, .scene = marker->name}};
    id_map_put(&groups->groups, key, group);
    *ARRAY_PUSH(groups->items, groups->count) = group;
    return group;
}

bool sample_groups_add(struct capture *capture, struct sample_group *group, double sample,
                       struct error *err)
{
    struct sample_groups *groups = capture->reader;
    if (groups->sample_count++ == MOST_LOG_SAMPLES)
        return error_set(err, "the log has more than the limit of %d samples", MOST_LOG_SAMPLES);
    *ARRAY_PUSH(group->samples, group->count) = sample;
    return true;
}

static bool is_all_zero(const struct sample_group *group)
{
    for (size_t i = 0; i < group->count; i++)
        if (group->samples[i] != 0)
            return false;
    return !group->summary || group->summary->mean == 0;
}

static void emit_group(const struct sample_group *group, const struct system_sink *sink)
{
    struct span instant = {span_of(group->scene).start_ns, span_of(group->scene).start_ns};
    struct log_column column = group->column;
    log_column_connect(&column, sink);
    if (column.zero_is_off && is_all_zero(group)) {
        log_column_emit_off(&column, instant, sink);
        return;
    }
    if (group->summary && column.is_listed)
        sink->column(sink->context, column.name, instant, group->summary->mean);
    if (group->summary && sink->summarized)
        sink->summarized(sink->context,
                         &(struct summarized_group){column.name, column.key.metric, column.scale,
                                                    instant, *group->summary});
    for (size_t i = 0; i < group->count; i++)
        log_column_emit(&column, instant, group->samples[i], sink);
}

bool sample_groups_read(struct capture *capture, const struct counter_sink *counters,
                        const struct system_sink *system, struct error *err)
{
    (void)counters, (void)err;
    const struct sample_groups *groups = capture->reader;
    for (size_t i = 0; system->recorded && i < capture->outline.marker_count; i++)
        system->recorded(system->context, span_of(i));
    for (size_t i = 0; i < groups->count; i++)
        emit_group(groups->items[i], system);
    return true;
}

void sample_groups_release(void *reader)
{
    struct sample_groups *groups = reader;
    for (size_t i = 0; i < groups->count; i++)
        free(groups->items[i]->samples);
    free(groups->items);
    id_map_release(&groups->scenes);
    id_map_release(&groups->groups);
}
