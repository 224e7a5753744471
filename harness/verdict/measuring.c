#include "verdict/measuring.h"

#include "base/parallel.h"
#include "base/text.h"
#include "measure/copy.h"

/* Without a budget file, janks count against the target that one would have by default. */
enum { DEFAULT_TARGET_FPS = 60 };

struct work {
    const struct judge_request *request;
    struct input *input;
    const struct gpu_formulas *formulas;
    struct text_pool *texts;
    const struct error *usage_error;
    struct arena scratch; /* for all but the measurements that are kept */
};

static void add_pass_key(struct scene_needs *needs, struct metric_key key, struct arena *arena)
{
    for (size_t i = 0; i < needs->pass_key_count; i++)
        if (needs->pass_keys[i].metric == key.metric &&
            needs->pass_keys[i].statistic == key.statistic)
            return;
    *ARENA_PUSH(arena, needs->pass_keys, needs->pass_key_count) = key;
}

static bool scene_needs(void *context, const char *marker, struct scene_needs *needs,
                        struct error *err)
{
    const struct judge_request *request = ((struct work *)context)->request;
    const struct input *input = ((struct work *)context)->input;
    struct arena *arena = &((struct work *)context)->scratch;
    struct scene_budget budget = {.scene = {.target_fps = DEFAULT_TARGET_FPS,
                                            .width = input->profile->width,
                                            .height = input->profile->height}};
    if (input->job)
        budget.scene = input->job->scene;
    if (request->budget &&
        !budget_resolve(request->budget, input->profile,
                        input_scene_name(input, request, marker, arena), arena, &budget, err))
        return false;

    *needs = (struct scene_needs){.target_fps = budget.scene.target_fps,
                                  .hitch_ms = budget.scene.hitch_ms,
                                  .width = budget.scene.width,
                                  .height = budget.scene.height,
                                  .package = budget.scene.package,
                                  .soak = budget.scene.soak};
    /* What was captured stays what it was, whatever the budget file says by now. */
    const struct scene *captured = input->job ? &input->job->scene : &budget.scene;
    if (captured->package)
        needs->package = captured->package;
    /* Every surface was recorded, so a run can be judged again for another of them. */
    needs->layer = budget.scene.layer ? budget.scene.layer : captured->layer;
    if (captured->duration_given)
        needs->duration_s = optional_of(captured->duration_s);
    for (size_t i = 0; i < budget.limit_count; i++) {
        struct metric_key key = budget.limits[i].key;
        if (scene_part_is_whole(key.part))
            *ARENA_PUSH(arena, needs->keys, needs->key_count) = key;
        else
            *ARENA_PUSH(arena, needs->part_keys, needs->part_key_count) = key;
    }
    for (size_t i = 0; i < budget.pass_limit_count; i++)
        add_pass_key(needs, budget.pass_limits[i].key, arena);
    return true;
}

static void measure_input(void *context, size_t index)
{
    struct work *work = (struct work *)context + index;
    const struct judge_request *request = work->request;
    struct input *input = work->input;
    struct measure_request measuring = {
        .files = input->files,
        .profile = input->profile,
        .phone_gpu = input->record ? input->record->phone.gpu : NULL,
        .own = work->formulas->program.own,
        .formulas = work->formulas,
        .options = request->options,
        .needs = scene_needs,
        .context = work,
        .cancel = request->cancel,
    };
    /* --symbols names the candidate's debug files, which the baseline's build ids would refuse. */
    if (input->build == BUILD_BASELINE)
        measuring.options.symbols = (struct text_list){0};
    if (input->record)
        measuring.run = input->record->figures;
    if (input->job) {
        measuring.options.scene = input->job->scene.name;
        measuring.recorded_s = optional_of(input->job->scene.duration_s);
    }

    struct measurements scenes;
    struct error err = {0};
    input->measured = true;
    if (measure_capture(&measuring, &work->scratch, &scenes, &err))
        for (size_t i = 0; i < scenes.count; i++)
            *ARENA_PUSH(&input->arena, input->scenes.items, input->scenes.count) =
                measurement_copy(&scenes.items[i], work->texts, &input->arena);
    else
        input_fail(input, err.cause, arena_strdup(&input->arena, err.message));
    if (input->error.kind != ERROR_NONE && err.kind == ERROR_USAGE)
        work->usage_error = arena_copy(&input->arena, &err, 1, sizeof err);
    arena_release(&work->scratch);
    for (size_t i = 0; input->record && i < input->scenes.count; i++)
        input->scenes.items[i].date = input->record->date;
}

/* Each attempt of a run has files of its own, so their path identifies it. */
static const char *path_of(const struct input *input)
{
    return input->record ? file_list_find(&input->files, ROLE_COUNTERS) : NULL;
}

static void keep_measurements(struct inputs *inputs, const struct inputs *earlier)
{
    for (size_t i = 0; i < inputs->count; i++) {
        struct input *input = &inputs->items[i];
        for (size_t k = 0; path_of(input) && !input->measured && k < earlier->count; k++) {
            const struct input *known = &earlier->items[k];
            if (text_equal(path_of(input), path_of(known))) {
                input->measured = true;
                input->scenes = known->scenes;
                input->error = known->error;
            }
        }
    }
}

/* Each GPU's formulas are linked once. */
static bool link_formulas(struct work *work, size_t count, const struct budget *budget,
                          struct arena *arena, struct error *err)
{
    const struct gpu_formulas **linked = NULL;
    size_t linked_count = 0;
    for (size_t i = 0; i < count; i++) {
        const struct gpu *gpu = &work[i].input->profile->gpu;
        size_t k = 0;
        while (k < linked_count && !text_equal(linked[k]->program.gpu->name, gpu->name))
            k++;
        if (k == linked_count)
            *ARENA_PUSH(arena, linked, linked_count) =
                gpu_formulas_link(gpu, budget ? &budget->metrics : NULL, arena, err);
        work[i].formulas = linked[k];
        if (!work[i].formulas)
            return false;
    }
    return true;
}

bool inputs_measure(struct inputs *inputs, const struct judge_request *request, struct arena *arena,
                    struct error *err)
{
    struct inputs earlier = *inputs;
    *inputs = (struct inputs){0};
    if (!inputs_collect(inputs, request, arena, err))
        return false;
    keep_measurements(inputs, &earlier);

    struct arena scratch = {0};
    struct text_pool texts;
    text_pool_init(&texts, arena);
    struct work *work = NULL;
    size_t count = 0;
    for (size_t i = 0; i < inputs->count; i++)
        if (!inputs->items[i].measured && inputs->items[i].error.kind == ERROR_NONE)
            *ARENA_PUSH(&scratch, work, count) =
                (struct work){.request = request, .input = &inputs->items[i], .texts = &texts};
    bool ok = link_formulas(work, count, request->budget, &scratch, err);
    if (ok)
        parallel_for(count, request->threads ? request->threads : parallel_core_count(),
                     measure_input, work);
    for (size_t i = 0; i < count; i++) {
        arena_adopt(arena, &work[i].input->arena);
        if (ok && work[i].usage_error) {
            *err = *work[i].usage_error;
            ok = false;
        }
    }
    text_pool_release(&texts);
    arena_release(&scratch);
    return ok;
}
