#include "runner/preview.h"

#include "base/text.h"
#include "text/quantity.h"

static const struct farm *farm_of(const struct plan *plan, const struct farms *farms,
                                  const struct job *job)
{
    return farms->of_profile[job->profile - plan->profiles];
}

static double job_phone_minutes(const struct plan *plan, const struct job *job)
{
    return job->profile->target == TARGET_HOST ? 0 : job_seconds(plan, job) / 60;
}

static double phone_minutes(const struct plan *plan, int *captures)
{
    double minutes = 0;
    *captures = 0;
    for (size_t i = 0; i < plan->job_count; i++) {
        if (plan->jobs[i].shard == plan->shard) {
            minutes += job_phone_minutes(plan, &plan->jobs[i]);
            *captures += job_capture_count(plan, &plan->jobs[i]);
        }
    }
    return minutes;
}

/* Where every comparison stops at its first chance. */
static int fewest_captures(const struct plan *plan)
{
    int captures = 0;
    for (size_t i = 0; i < plan->job_count; i++) {
        const struct job *job = &plan->jobs[i];
        if (job->shard == plan->shard)
            captures +=
                job->fewest_pairs ? BUILD_COUNT * job->fewest_pairs : job_capture_count(plan, job);
    }
    return captures;
}

static void add_job(struct buffer *text, const struct plan *plan, const struct job *job)
{
    const struct scene *scene = &job->scene;
    if (job->profile->target == TARGET_HOST)
        buffer_printf(text, "  %2d x (%d skipped + %d frames)", scene->repeat, scene->host.skip,
                      scene->host.frames);
    else
        buffer_printf(text, "  %6.1f min  %2d x (%s warm-up + %s)", job_phone_minutes(plan, job),
                      scene->repeat, quantity_format(scene->warmup_s, UNIT_SECONDS).text,
                      quantity_format(scene->duration_s, UNIT_SECONDS).text);
    buffer_add_text(text, job_compares_builds(plan, job) ? " x 2 builds  " : "  ");
    text_add_for_log(text, scene->name);
    buffer_add_char(text, '\n');
}

static void add_off_scenes(struct buffer *text, const struct plan *plan)
{
    struct arena scratch = {0};
    struct text_list lines = {0};
    off_scenes_describe(&plan->off, &lines, &scratch);
    for (size_t i = 0; i < lines.count; i++) {
        text_add_for_log(text, lines.items[i]);
        buffer_add_char(text, '\n');
    }
    arena_release(&scratch);
}

void preview_print(const struct plan *plan, const struct farms *farms, FILE *out)
{
    struct buffer text = {0};
    const struct job *previous = NULL;
    for (size_t i = 0; i < plan->job_count; i++) {
        const struct job *job = &plan->jobs[i];
        if (job->shard != plan->shard)
            continue;
        if (!previous || job->profile != previous->profile) {
            text_add_for_log(&text, job->profile->name);
            buffer_add_text(&text, " on ");
            text_add_for_log(&text, farm_of(plan, farms, job)->name);
            buffer_add_char(&text, '\n');
        }
        add_job(&text, plan, job);
        previous = job;
    }
    add_off_scenes(&text, plan);
    int captures = 0;
    double minutes = phone_minutes(plan, &captures);
    if (plan->shard_count > 1)
        buffer_printf(&text, "shard %d/%d: ", plan->shard, plan->shard_count);
    fprintf(out, "%s%d capture%s, %.1f phone-minutes, plus installing, loading and cooling\n",
            buffer_text(&text), captures, captures == 1 ? "" : "s", minutes);
    if (fewest_captures(plan) < captures)
        fprintf(out,
                "Each scene stops once its comparison is clear, so %d captures may be enough\n",
                fewest_captures(plan));
    buffer_release(&text);
}

cJSON *preview_json(const struct plan *plan, const struct farms *farms)
{
    cJSON *json = cJSON_CreateObject();
    int captures = 0;
    json_add_number(json, "format", 1);
    json_add_text(json, "title", plan->title);
    json_add_number(json, "shard", plan->shard);
    json_add_number(json, "shards", plan->shard_count);
    json_add_number(json, "phone_minutes", phone_minutes(plan, &captures));
    json_add_number(json, "captures", captures);
    json_add_number(json, "fewest_captures", fewest_captures(plan));
    cJSON *jobs = json_add_array(json, "plan");
    for (size_t i = 0; i < plan->job_count; i++) {
        const struct job *job = &plan->jobs[i];
        if (job->shard != plan->shard)
            continue;
        cJSON *entry = json_add_object(jobs, NULL);
        scene_key_add_json(entry, job_key(job));
        json_add_text(entry, "farm", farm_of(plan, farms, job)->type);
        json_add_number(entry, "captures", job_capture_count(plan, job));
        json_add_number(entry, "phone_minutes", job_phone_minutes(plan, job));
    }
    cJSON *off = plan->off.count ? json_add_array(json, "off") : NULL;
    for (size_t i = 0; i < plan->off.count; i++)
        scene_key_add_json(json_add_object(off, NULL), plan->off.items[i]);
    return json;
}
