#include "report/github.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "report/blamed.h"
#include "report/leads.h"
#include "report/summary.h"

/* GitHub shows ten annotations of each level for a step, and 4,096 characters of each. */
enum { MOST_OF_A_KIND = 10, LONGEST_MESSAGE = 4000, LONGEST_TITLE = 250 };
enum { LARGEST_STEP_SUMMARY = 1 << 20 };

struct annotation_kind {
    const char *name;
    size_t due;
    size_t printed;
};

static void add_escaped(struct buffer *out, const char *text, const char *special, size_t longest)
{
    size_t end = out->length + longest;
    while (*text && out->length < end) {
        uint32_t code_point = text_next_code_point(&text);
        if (code_point < 0x80 && strchr(special, (int)code_point))
            buffer_printf(out, "%%%02X", code_point);
        else
            text_add_code_point(out, code_point);
    }
    if (*text)
        buffer_add_text(out, "…");
}

static void add_property(struct buffer *out, const char *name, const char *text, size_t longest)
{
    struct buffer printable = {0};
    text_add_printable(&printable, text);
    buffer_printf(out, "%s=", name);
    add_escaped(out, buffer_text(&printable), "%:,", longest);
    buffer_release(&printable);
}

/* An annotation lands on a line only if its path is relative to the repository. */
static const char *repository_path(const char *path, struct arena *arena)
{
    const char *workspace = getenv("GITHUB_WORKSPACE");
    const char *inside = workspace ? path_within(path, workspace, arena) : NULL;
    return inside ? inside : path;
}

/* The level's last place is kept for a count of those that do not fit. */
static void annotate(FILE *out, struct annotation_kind *kind, struct position position,
                     const char *title, const struct text_list *lines)
{
    if (kind->due > MOST_OF_A_KIND && kind->printed >= MOST_OF_A_KIND - 1) {
        if (kind->printed++ == MOST_OF_A_KIND - 1)
            fprintf(out, "::%s title=gfxbudget::%zu more %ss are in the summary and the report\n",
                    kind->name, kind->due - (MOST_OF_A_KIND - 1), kind->name);
        return;
    }
    struct buffer message = {0};
    for (size_t i = 0; i < lines->count; i++) {
        buffer_add_text(&message, i ? "\n" : "");
        text_add_printable(&message, lines->items[i]);
    }
    struct buffer command = {0};
    if (position.file) {
        add_property(&command, "file", position.file, LONGEST_MESSAGE);
        buffer_printf(&command, ",line=%d,", position.line);
    }
    add_property(&command, "title", title, LONGEST_TITLE);
    buffer_add_text(&command, "::");
    add_escaped(&command, buffer_text(&message), "%\n", LONGEST_MESSAGE);
    fprintf(out, "::%s %s\n", kind->name, buffer_text(&command));
    kind->printed++;
    buffer_release(&message);
    buffer_release(&command);
}

static void annotate_finding(FILE *out, struct annotation_kind *kind, const struct finding *finding,
                             const struct outline *outline)
{
    struct arena *arena = outline->arena;
    const struct check *check = finding->check;
    const struct diagnosis *diagnosis = &finding->scene->diagnosis;
    struct text_list lines = {0};
    text_list_add(&lines, arena, finding_message(finding));
    if (check->verdict == VERDICT_ERROR)
        text_list_addf(&lines, arena, "cause: %s", cause_names[check->cause]);
    const struct game_log *log = &finding->scene->log;
    for (size_t i = 0; check->cause == CAUSE_GAME && log->is_crash && i < log->lines.count; i++)
        text_list_add(&lines, arena, log->lines.items[i]);
    struct text_list passes = blame_lines(&check->blame, arena);
    for (size_t i = 0; i < passes.count; i++)
        text_list_add(&lines, arena, passes.items[i]);
    struct text_list leads =
        check_lead_lines(check, finding->scene, outline->result->identity.repo_url, arena);
    for (size_t i = 0; i < leads.count; i++)
        text_list_add(&lines, arena, leads.items[i]);
    if (check->accept_entry) {
        text_list_add(&lines, arena, "If this is intended, add under accept:");
        text_list_add(&lines, arena, check->accept_entry);
    }
    if (check->verdict != VERDICT_ERROR && check->verdict != VERDICT_PASS && diagnosis->summary) {
        text_list_add(&lines, arena, diagnosis->summary);
        for (size_t i = 0; i < diagnosis->fix_count; i++)
            text_list_addf(&lines, arena, "%zu. %s: %s", i + 1, diagnosis->fixes[i].title,
                           diagnosis->fixes[i].advice);
    }
    struct position position = check->limit ? check->limit->position : (struct position){0};
    if (position.file)
        position.file = repository_path(position.file, arena);
    const char *title = arena_printf(
        arena, "%s %s in %s on %s", finding_verdict_text(finding, arena),
        finding_label(finding, arena), finding->scene->key.scene, finding->scene->key.device);
    annotate(out, kind, position, title, &lines);
}

static void print_annotations(const struct outline *outline, FILE *out)
{
    const struct text_list *run_errors = &outline->result->errors;
    struct annotation_kind errors = {.name = "error", .due = run_errors->count};
    struct annotation_kind warnings = {.name = "warning"};
    for (size_t i = 0; i < outline->problem_count; i++)
        (outline->findings[i].check->verdict == VERDICT_WARN ? &warnings : &errors)->due++;

    size_t next = 0;
    const struct finding *findings = outline->findings;
    while (next < outline->problem_count && findings[next].check->verdict == VERDICT_FAIL)
        annotate_finding(out, &errors, &findings[next++], outline);
    for (size_t i = 0; i < run_errors->count; i++)
        annotate(out, &errors, (struct position){0}, "ERROR in the run",
                 &(struct text_list){&run_errors->items[i], 1});
    for (; next < outline->problem_count; next++)
        annotate_finding(out, findings[next].check->verdict == VERDICT_WARN ? &warnings : &errors,
                         &findings[next], outline);
    struct annotation_kind notices = {.name = "notice", .due = outline->fixed_count};
    for (size_t i = 0; i < outline->fixed_count; i++)
        annotate_finding(out, &notices, &outline->fixed[i], outline);
}

/* GitHub drops a step's whole summary past its limit, so a nearly full one gets only a line. */
static bool append_summary(const struct outline *outline, const char *path, struct error *err)
{
    struct stat status;
    size_t used = stat(path, &status) == 0 ? (size_t)status.st_size : 0;
    struct buffer text = {0};
    summary_add(&text, outline);
    buffer_add_char(&text, '\n');
    if (used + text.length > LARGEST_STEP_SUMMARY)
        buffer_truncate(&text, strcspn(text.data, "\n") + 1);
    if (used + text.length > LARGEST_STEP_SUMMARY)
        buffer_truncate(&text, 0);

    FILE *file = fopen(path, "ae");
    bool ok = file && fwrite(text.data, 1, text.length, file) == text.length;
    ok = (file && fclose(file) == 0 && ok) || error_errno(err, "cannot write '%s'", path);
    if (!ok && file && truncate(path, (off_t)used) != 0)
        error_prefix(err, "the step summary is cut off");
    buffer_release(&text);
    return ok;
}

static bool is_on_github(void)
{
    return text_equal(getenv("GITHUB_ACTIONS"), "true");
}

void report_error_to_github(const struct error *err, FILE *out)
{
    if (!is_on_github())
        return;
    struct arena arena = {0};
    const char *message = err->message;
    const char *file = arena_strndup(&arena, message, err->file_length);
    struct position position = {.line = err->line};
    /* A built-in profile has lines too, but is no file. */
    if (err->line > 0 && file_exists(file))
        position.file = repository_path(file, &arena);
    annotate(out, &(struct annotation_kind){.name = "error"}, position, "gfxbudget",
             &(struct text_list){&message, 1});
    arena_release(&arena);
}

bool report_to_github(const struct result *result, FILE *out, struct error *err)
{
    if (!is_on_github())
        return true;
    struct arena arena = {0};
    struct outline outline;
    outline_make(&outline, result, &arena);
    print_annotations(&outline, out);
    const char *summary = getenv("GITHUB_STEP_SUMMARY");
    bool ok = !summary || !*summary || append_summary(&outline, summary, err);
    arena_release(&arena);
    return ok;
}
