#include "runner/scene_work.h"

#include "base/file.h"
#include "base/text.h"

static int position_count(const struct scene_work *work)
{
    return work->repeat_count * work->build_count;
}

/*
 * Pairs go baseline first, then candidate first (ABBA). A steady drift, such as a phone that
 * warms up, then falls on both builds alike, and every other pair needs no install to start.
 */
static enum build leading_build(int repeat)
{
    return repeat % 2 == 1 ? BUILD_BASELINE : BUILD_CANDIDATE;
}

static struct capture_task task_at(const struct scene_work *work, int position)
{
    int repeat = work->first_repeat + position / work->build_count;
    bool baseline =
        work->build_count > 1 && (position % 2 == 0) == (leading_build(repeat) == BUILD_BASELINE);
    return (struct capture_task){work->job, baseline ? BUILD_BASELINE : BUILD_CANDIDATE, repeat};
}

struct task_status *scene_work_status(const struct scene_work *work,
                                      const struct capture_task *task)
{
    int repeat_index = task->repeat - work->first_repeat;
    return &work->statuses[repeat_index * work->build_count + (int)task->build];
}

/* A CI cache may bring back the manifest without the large files. */
static bool has_files(const struct manifest *manifest, const struct file_list *listed)
{
    struct arena scratch = {0};
    struct file_list files = file_list_under(listed, manifest->folder, &scratch);
    bool all = true;
    for (size_t i = 0; all && i < files.count; i++)
        all = !file_roles[files.items[i].role].is_measured || file_exists(files.items[i].path) ||
              folder_exists(files.items[i].path);
    arena_release(&scratch);
    return all;
}

static const char *maker(const struct manifest *manifest, const struct capture_task *task)
{
    const struct attempt_record *record =
        manifest_find(manifest, task->job, task->build, task->repeat);
    if (!record || record->error || !has_files(manifest, &record->files))
        return NULL;
    return record->phone.serial ? record->phone.serial : "";
}

void scene_work_init(struct scene_work *work, const struct manifest *manifest,
                     const struct job *job, bool paired, int first_repeat, int repeat_count,
                     struct arena *arena)
{
    *work = (struct scene_work){.job = job,
                                .build_count = paired ? BUILD_COUNT : 1,
                                .first_repeat = first_repeat,
                                .repeat_count = repeat_count};
    work->statuses = arena_calloc(arena, (size_t)position_count(work), sizeof *work->statuses);
    /* Pairs stay on the phone that made the last, and a confirmation wants the one of the first. */
    if (first_repeat > 1)
        work->preferred_serial = maker(
            manifest, &(struct capture_task){job, BUILD_CANDIDATE, paired ? first_repeat - 1 : 1});
    for (int position = 0; position < position_count(work); position++) {
        struct capture_task task = task_at(work, position);
        const char *serial = maker(manifest, &task);
        if (serial) {
            *scene_work_status(work, &task) =
                (struct task_status){.state = TASK_MADE, .serial = serial};
            work->preferred_serial = serial;
        }
    }
}

static bool is_due(const struct scene_work *work, const struct capture_task *task,
                   const char *serial)
{
    const struct task_status *status = scene_work_status(work, task);
    if (status->state != TASK_MADE || work->build_count == 1)
        return status->state == TASK_DUE;
    struct capture_task other = *task;
    other.build = task->build == BUILD_BASELINE ? BUILD_CANDIDATE : BUILD_BASELINE;
    const struct task_status *partner = scene_work_status(work, &other);
    bool settled = partner->state == TASK_FAILED ||
                   (partner->state == TASK_MADE && text_equal(partner->serial, status->serial));
    return !settled && !text_equal(status->serial, serial);
}

bool scene_work_next(const struct scene_work *work, const char *serial, int *position,
                     struct capture_task *task)
{
    while (*position < position_count(work)) {
        *task = task_at(work, (*position)++);
        if (is_due(work, task, serial))
            return true;
    }
    return false;
}

int scene_work_rank(const struct scene_work *work, const struct capture_task *task,
                    enum build installed)
{
    enum { AFTER_ALL_PAIRS = 1 << 20, AFTER_AN_INSTALL = 2 * AFTER_ALL_PAIRS };
    int turn = work->build_count == 1
                   ? AFTER_ALL_PAIRS
                   : 2 * task->repeat + (task->build != leading_build(task->repeat));
    return turn + (task->build == installed ? 0 : AFTER_AN_INSTALL);
}

int scene_work_due_count(const struct scene_work *work)
{
    int count = 0;
    struct capture_task task;
    for (int position = 0; scene_work_next(work, work->preferred_serial, &position, &task);)
        count++;
    return count;
}

double scene_work_seconds(const struct scene_work *work)
{
    const struct scene *scene = &work->job->scene;
    return (scene->warmup_s + scene->duration_s) * scene_work_due_count(work);
}

void scene_work_abandon(struct scene_work *work, enum cause cause, const char *reason)
{
    work->abandoned = reason;
    work->abandoned_cause = cause;
}

bool scene_work_explain(const struct scene_work *work, struct manifest *manifest, struct error *err)
{
    const char *reason = work->abandoned
                             ? work->abandoned
                             : "the run was interrupted before this capture; go on with --resume";
    for (int position = 0; position < position_count(work); position++) {
        struct capture_task task = task_at(work, position);
        const struct task_status *status = scene_work_status(work, &task);
        if (status->state == TASK_DUE && !status->explained &&
            !manifest_add_unmade(manifest, &task, reason, work->abandoned_cause, err))
            return false;
    }
    return true;
}
