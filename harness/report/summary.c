#include "report/summary.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "report/blamed.h"
#include "report/escape.h"
#include "report/leads.h"
#include "report/matrix.h"
#include "report/overrun.h"
#include "report/repository.h"

enum {
    SHOWN_PROBLEMS = 20,
    EXPLAINED_SCENES = 3,
    LARGEST_MATRIX = 120,
    SHOWN_LINES = 20,
    LARGEST_SUMMARY = 60000, /* a comment on GitHub takes 65,536 characters */
};

/* The text alone where `url` is NULL or no web address. Nothing in it can end the link or a cell.
 */
static void add_link(struct buffer *out, const char *text, const char *url)
{
    if (!is_web_address(url)) {
        markdown_printf(out, "%s", text);
        return;
    }
    markdown_printf(out, "[%s](", text);
    for (const unsigned char *at = (const unsigned char *)url; *at; at++)
        if (*at <= ' ' || *at > '~' || strchr("()<>[]|\\\"'`", *at))
            buffer_printf(out, "%%%02X", *at);
        else
            buffer_add_char(out, (char)*at);
    buffer_add_char(out, ')');
}

static void add_heading(struct buffer *out, const struct outline *outline)
{
    const struct result *result = outline->result;
    markdown_printf(out, "## %s %s %s: %s\n\nChecks: %s", verdict_sign(result->verdict),
                    verdict_label(result->verdict), outline->title, outline->headline,
                    outline->tally);
    const struct build_identity *build = &result->identity;
    if (build->commit) {
        buffer_add_text(out, " · commit ");
        add_link(out, short_commit(build->commit, outline->arena),
                 repository_commit_url(build->repo_url, build->commit, outline->arena));
    }
    if (is_web_address(build->url)) {
        buffer_add_text(out, " · ");
        add_link(out, "CI build", build->url);
    }
    buffer_add_text(out, "\n");
}

static void add_list(struct buffer *out, const char *heading, const struct text_list *texts)
{
    if (texts->count)
        markdown_printf(out, "\n**%s**\n\n", heading);
    for (size_t i = 0; i < texts->count && i < SHOWN_LINES; i++)
        markdown_printf(out, "- %s\n", texts->items[i]);
    if (texts->count > SHOWN_LINES)
        markdown_printf(out, "- and %zu more\n", texts->count - SHOWN_LINES);
}

/* When it went past its limit, or else the check's own words, which say what its figures cannot. */
static const char *remark(const struct finding *finding, struct arena *arena)
{
    const struct check *check = finding->check;
    if (check->verdict == VERDICT_ERROR)
        return arena_printf(arena, "%s (cause: %s)", finding_message(finding),
                            cause_names[check->cause]);
    if (check->kind != CHECK_BUDGET)
        return finding_message(finding);
    const char *when = overrun_text(finding, arena);
    const char *origin = check->origin.text;
    return arena_printf(arena, "%s%s%s%s%s:%d", origin ? origin : "", origin ? "; " : "",
                        when ? when : "", when ? "; " : "", check->limit->position.file,
                        check->limit->position.line);
}

static const char *details(const struct finding *finding, struct arena *arena)
{
    const char *passes = blame_brief(&finding->check->blame, arena);
    const char *text = remark(finding, arena);
    return passes ? arena_printf(arena, "passes: %s; %s", passes, text) : text;
}

static void add_problems(struct buffer *out, const struct outline *outline)
{
    struct arena *arena = outline->arena;
    if (outline->problem_count)
        buffer_add_text(out,
                        "\n| Result | Scene | Device | Check | Value | Limit | Margin | Details |\n"
                        "|---|---|---|---|--:|--:|--:|---|\n");
    struct finding_groups rows =
        findings_group(outline_problems(outline), findings_share_problem, SHOWN_PROBLEMS, arena);
    for (size_t i = 0; i < rows.count; i++) {
        const struct finding *finding = rows.items[i].items;
        const struct check *check = finding->check;
        const char *device = finding->scene->key.device;
        const char *others = group_others_text(rows.items[i], arena);
        markdown_printf(out, "| %s&nbsp;%s | %s | %s | %s | %s | %s | %s | %s",
                        verdict_sign(check->verdict), finding_verdict_text(finding, arena),
                        finding->scene->key.scene,
                        others ? arena_printf(arena, "%s (%s)", device, others) : device,
                        finding_label(finding, arena), check_value_text(check, arena),
                        finding_limit_text(finding, arena), check_margin_text(check, arena),
                        details(finding, arena));
        struct commit_link link =
            check_commit_link(check, outline->result->identity.repo_url, arena);
        if (link.url) {
            buffer_add_text(out, "; see ");
            add_link(out, link.text, link.url);
        }
        buffer_add_text(out, " |\n");
    }
    if (rows.left_out)
        markdown_printf(out, "\n%zu more are in report.html.\n", rows.left_out);
}

static void add_fixed(struct buffer *out, const struct outline *outline)
{
    struct text_list lines = {0};
    for (size_t i = 0; i < outline->fixed_count; i++)
        text_list_add(&lines, outline->arena, fixed_text(&outline->fixed[i], outline->arena));
    add_list(out, "Fixed", &lines);
}

static void add_blamed_passes(struct buffer *out, const struct blamed_passes *blamed,
                              struct arena *arena)
{
    for (size_t i = 0; i < blamed->count; i++)
        markdown_printf(out, "- %s (%s)\n", blamed->items[i].largest->text,
                        text_list_join(blamed->items[i].shares, ", ", arena));
    if (blamed->unnamed)
        markdown_printf(out, "- %s\n", more_passes_text(blamed->unnamed, arena));
    buffer_add_text(out, blamed->count ? "\n" : "");
}

static void add_diagnoses(struct buffer *out, const struct outline *outline)
{
    struct finding_groups groups = findings_group(outline_problems(outline), findings_share_scene,
                                                  EXPLAINED_SCENES, outline->arena);
    for (size_t i = 0; i < groups.count; i++) {
        const struct scene_result *scene = groups.items[i].items->scene;
        const struct diagnosis *diagnosis = &scene->diagnosis;
        struct blamed_passes blamed = scene_blamed_passes(scene, outline->arena);
        const char *moved = moved_line(&scene->moved, outline->arena);
        if (scene->verdict != VERDICT_FAIL || !(diagnosis->summary || blamed.count || moved))
            continue;
        markdown_printf(out, "\n### Why %s fails on %s\n\n", scene->key.scene, scene->key.device);
        add_blamed_passes(out, &blamed, outline->arena);
        if (moved)
            markdown_printf(out, "%s.\n\n", moved);
        if (diagnosis->summary)
            markdown_printf(out, "%s\n\n", diagnosis->summary);
        const char *layers = frame_layers_text(&scene->measurement, outline->arena);
        if (layers)
            markdown_printf(out, "The frames are those of %s.\n\n", layers);
        for (size_t j = 0; j < diagnosis->fix_count; j++)
            markdown_printf(out, "%zu. **%s.** %s\n", j + 1, diagnosis->fixes[j].title,
                            diagnosis->fixes[j].advice);
    }
}

/* In an indented code block, which no text on one line can close. */
static void add_code_line(struct buffer *out, const char *text)
{
    buffer_add_text(out, "    ");
    text_add_printable(out, text);
    buffer_add_char(out, '\n');
}

static void add_logs(struct buffer *out, const struct outline *outline)
{
    size_t shown = 0;
    for (size_t i = 0; i < outline->problem_scene_count && shown < EXPLAINED_SCENES; i++) {
        const struct scene_result *scene = outline->scenes[i];
        if (!scene->log.lines.count)
            continue;
        shown++;
        markdown_printf(out, "\n### %s in %s on %s\n\n", game_log_heading(&scene->log),
                        scene->key.scene, scene->key.device);
        for (size_t j = 0; j < scene->log.lines.count; j++)
            add_code_line(out, scene->log.lines.items[j]);
    }
}

static void add_bisect_commands(struct buffer *out, const struct outline *outline)
{
    size_t listed = 0;
    struct finding_groups rows = findings_group(outline_problems(outline), findings_share_problem,
                                                SHOWN_PROBLEMS, outline->arena);
    for (size_t i = 0; i < rows.count && listed < EXPLAINED_SCENES; i++) {
        const char *command = rows.items[i].items->check->range.bisect_command;
        if (!command)
            continue;
        if (!listed++)
            buffer_add_text(out, "\n" BISECT_INTRODUCTION ":\n\n");
        add_code_line(out, command);
    }
}

static void add_accept_entries(struct buffer *out, const struct outline *outline)
{
    size_t listed = 0;
    for (size_t i = 0; i < outline->problem_count && listed < SHOWN_LINES; i++) {
        const char *entry = outline->findings[i].check->accept_entry;
        if (!entry || outline->findings[i].check->origin.is_excused)
            continue;
        if (!listed++)
            buffer_add_text(out, "\nIf a change is intended, add its line under `accept:` in the "
                                 "budget file.\n\n");
        add_code_line(out, entry);
    }
    if (outline->accept_command) {
        buffer_add_text(out, "\n" ACCEPT_INTRODUCTION ":\n\n");
        add_code_line(out, outline->accept_command);
    }
}

static void add_matrix(struct buffer *out, const struct outline *outline)
{
    struct matrix matrix;
    matrix_make(&matrix, outline->result, outline->arena);
    size_t width = matrix.devices.count;
    bool says_nothing_new = outline->result->scene_count == 1 && outline->problem_count;
    if (!width || says_nothing_new || matrix.scenes.count * width > LARGEST_MATRIX)
        return;
    buffer_add_text(out, "\n| Scene |");
    for (size_t i = 0; i < width; i++)
        markdown_printf(out, " %s |", matrix.devices.items[i]);
    buffer_add_text(out, "\n|---|");
    for (size_t i = 0; i < width; i++)
        buffer_add_text(out, "---|");
    for (size_t i = 0; i < matrix.scenes.count * width; i++) {
        const struct scene_result *scene = matrix.cells[i];
        if (i % width == 0)
            markdown_printf(out, "\n| %s |", matrix.scenes.items[i / width]);
        if (scene)
            markdown_printf(out, " %s %s (%s)", verdict_sign(scene->verdict),
                            verdict_label(scene->verdict), matrix_remark(scene, outline->arena));
        buffer_add_text(out, " |");
    }
    buffer_add_char(out, '\n');
}

static void add_quarantined(struct buffer *out, const struct outline *outline)
{
    struct text_list lines = {0};
    for (size_t i = 0; i < outline->result->scene_count; i++) {
        const struct scene_result *scene = outline->scenes[i];
        if (scene->quarantine)
            text_list_addf(&lines, outline->arena, "%s %s on %s, %s", verdict_label(scene->verdict),
                           scene->key.scene, scene->key.device,
                           quarantine_text(scene->quarantine, outline->arena));
    }
    add_list(out, "Not counted in the verdict", &lines);
}

void summary_add(struct buffer *out, const struct outline *outline)
{
    add_heading(out, outline);
    add_list(out, "Errors of the run", &outline->result->errors);
    struct text_list unmeasured = outline_hidden_errors(outline);
    add_list(out, "Not measured", &unmeasured);
    add_problems(out, outline);
    add_fixed(out, outline);
    add_logs(out, outline);
    add_diagnoses(out, outline);
    add_bisect_commands(out, outline);
    add_accept_entries(out, outline);
    add_matrix(out, outline);
    add_quarantined(out, outline);
    add_list(out, "Budgets that a GPU cannot count", &outline->uncounted);
    add_list(out, "Notes", &outline->result->notes);
    if (outline->caveats.count)
        markdown_printf(out, "\n%s\n", text_list_join(outline->caveats, " ", outline->arena));
    if (out->length > LARGEST_SUMMARY) {
        const char *last_break = memrchr(out->data, '\n', LARGEST_SUMMARY);
        buffer_truncate(out, last_break ? (size_t)(last_break - out->data) : 0);
        markdown_printf(out, "\n\n%s. The rest is in report.html.\n",
                        verdict_label(outline->result->verdict));
    }
}

bool summary_write(const struct outline *outline, const char *path, struct error *err)
{
    struct buffer out = {0};
    summary_add(&out, outline);
    return file_write_and_release(&out, path, err);
}
