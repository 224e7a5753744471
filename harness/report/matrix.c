#include "report/matrix.h"

#include "base/text.h"
#include "report/outline.h"

static size_t place_of(const struct text_list *names, const char *name)
{
    size_t place = 0;
    while (!text_equal(names->items[place], name))
        place++;
    return place;
}

void matrix_make(struct matrix *matrix, const struct result *result, struct arena *arena)
{
    *matrix = (struct matrix){0};
    for (size_t i = 0; i < result->scene_count; i++) {
        text_list_add_once(&matrix->scenes, arena, result->scenes[i].key.scene);
        text_list_add_once(&matrix->devices, arena, result->scenes[i].key.device);
    }
    size_t width = matrix->devices.count;
    matrix->cells = arena_calloc(arena, matrix->scenes.count * width, sizeof *matrix->cells);
    for (size_t i = 0; i < result->scene_count; i++) {
        const struct scene_result *scene = &result->scenes[i];
        const struct scene_result **cell =
            &matrix->cells[place_of(&matrix->scenes, scene->key.scene) * width +
                           place_of(&matrix->devices, scene->key.device)];
        if (!*cell || scene->verdict > (*cell)->verdict)
            *cell = scene;
    }
}

const char *matrix_remark(const struct scene_result *scene, struct arena *arena)
{
    if (scene->quarantine)
        return "quarantined";
    size_t count = 0;
    const struct finding *worst = scene_findings(scene, arena, &count);
    if (!count || finding_is_scene_error(worst))
        return cause_remark(scene->error_cause);
    const char *margin =
        worst->check->value.present ? check_margin_text(worst->check, arena) : "not measured";
    const char *origin = finding_origin(worst);
    return arena_printf(arena, "%s%s%s%s%s", finding_label(worst, arena), *margin ? " " : "",
                        margin, origin ? ", " : "", origin ? origin : "");
}
