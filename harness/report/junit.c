#include "report/junit.h"

#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "report/blamed.h"
#include "report/escape.h"
#include "report/leads.h"
#include "text/date.h"

struct counts {
    size_t tests;
    size_t of[VERDICT_FAIL + 1];
};

/* A quarantined problem must not turn a build unstable, nor count as a pass. */
static enum verdict case_verdict(const struct scene_result *scene, const struct check *check)
{
    return scene->quarantine && check->verdict >= VERDICT_ERROR ? VERDICT_SKIPPED : check->verdict;
}

static void count_cases(struct counts *counts, const struct scene_result *scene)
{
    counts->tests += scene->check_count;
    for (size_t i = 0; i < scene->check_count; i++)
        counts->of[case_verdict(scene, &scene->checks[i])]++;
}

static void add_counts(struct buffer *out, const struct counts *counts)
{
    buffer_printf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"", counts->tests,
                  counts->of[VERDICT_FAIL], counts->of[VERDICT_ERROR]);
}

/* Jenkins splits a class name at its last dot. */
static const char *without_dots(const char *name, struct arena *arena)
{
    struct buffer printable = {0};
    text_add_printable(&printable, name);
    char *copy = arena_strdup(arena, buffer_text(&printable));
    buffer_release(&printable);
    for (char *dot = copy; (dot = strchr(dot, '.'));)
        *dot = '_';
    return copy;
}

/* Readers merge or drop cases of one name, so "a.b" beside "a_b" gets a suffix of its own. */
static const char **class_names(const struct result *result, struct arena *arena)
{
    const char **plain = arena_calloc(arena, result->scene_count, sizeof *plain);
    for (size_t i = 0; i < result->scene_count; i++)
        plain[i] = arena_printf(arena, "%s.%s", without_dots(result->scenes[i].key.device, arena),
                                without_dots(result->scenes[i].key.scene, arena));
    const char **names = arena_copy(arena, plain, result->scene_count, sizeof *plain);
    for (size_t i = 0; i < result->scene_count; i++) {
        const char *typed =
            arena_printf(arena, "%s.%s", result->scenes[i].key.device, result->scenes[i].key.scene);
        bool altered = !text_equal(typed, plain[i]);
        for (size_t j = 0; altered && j < result->scene_count; j++)
            if (j != i && text_equal(plain[i], plain[j]))
                names[i] = arena_printf(arena, "%s-%08x", plain[i],
                                        (unsigned)text_hash(typed, strlen(typed)));
    }
    return names;
}

/* A pass's name is printable, but may still differ from another's only in what XML forbids. */
static const char *case_name(const struct check *check, struct arena *arena)
{
    const char *name = check_label(check, arena);
    if (!check->pass || !(strstr(check->pass, "\uFFFE") || strstr(check->pass, "\uFFFF")))
        return name;
    return arena_printf(arena, "%s %08x", name,
                        (unsigned)text_hash(check->pass, strlen(check->pass)));
}

static void add_diagnosis(struct buffer *out, const struct scene_result *scene, struct arena *arena)
{
    const struct diagnosis *diagnosis = &scene->diagnosis;
    if (!diagnosis->summary)
        return;
    markup_printf(out, "\n%s: %s\n", diagnosis_heading(scene, arena), diagnosis->summary);
    for (size_t i = 0; i < diagnosis->evidence_count; i++) {
        const struct evidence *evidence = &diagnosis->evidence[i];
        markup_printf(out, "  %s: %s\n", metric_title(evidence->metric, arena),
                      quantity_format(evidence->value, evidence->metric->unit).text);
    }
    for (size_t i = 0; i < diagnosis->fix_count; i++)
        markup_printf(out, "%zu. %s: %s\n   %s\n", i + 1, diagnosis->fixes[i].title,
                      diagnosis->fixes[i].why, diagnosis->fixes[i].advice);
}

static void add_cause(struct buffer *out, const struct check *check, const struct game_log *log)
{
    markup_printf(out, "cause: %s\n", cause_names[check->cause]);
    if (check->cause != CAUSE_GAME || !log->lines.count)
        return;
    markup_printf(out, "\n%s, from %s:\n", game_log_heading(log),
                  log->path ? log->path : "its log");
    for (size_t i = 0; i < log->lines.count; i++)
        markup_printf(out, "  %s\n", log->lines.items[i]);
}

static void add_leads(struct buffer *out, const struct finding *finding,
                      const struct outline *outline)
{
    if (finding_origin(finding))
        markup_printf(out, "\norigin: %s", finding_origin(finding));
    struct text_list lines = check_lead_lines(finding->check, finding->scene,
                                              outline->result->identity.repo_url, outline->arena);
    for (size_t i = 0; i < lines.count; i++)
        markup_printf(out, "\n%s", lines.items[i]);
}

/* GitLab shows the body and Jenkins the attribute, so both hold the message. */
static void add_problem(struct buffer *out, const struct scene_result *scene,
                        const struct check *check, const char *message,
                        const struct outline *outline)
{
    struct arena *arena = outline->arena;
    const char *element = check->verdict == VERDICT_FAIL ? "failure" : "error";
    markup_printf(out, "      <%s type=\"%s\" message=\"%s\">%s", element,
                  check_kind_name(check->kind), message, message);
    add_leads(out, &(struct finding){scene, check}, outline);
    buffer_add_char(out, '\n');
    struct text_list passes = blame_lines(&check->blame, arena);
    for (size_t i = 0; i < passes.count; i++)
        markup_printf(out, "  %s\n", passes.items[i]);
    if (check->accept_entry)
        markup_printf(out, "\nIf this is intended, add under accept: in the budget file\n  %s\n",
                      check->accept_entry);
    if (check->accept_entry && outline->accept_command)
        markup_printf(out, ACCEPT_INTRODUCTION ":\n  %s\n", outline->accept_command);
    const char *advice = check_advice(check, &scene->diagnosis);
    if (advice)
        markup_printf(out, "\nTo improve it: %s\n", advice);
    if (check->verdict == VERDICT_FAIL)
        add_diagnosis(out, scene, arena);
    else
        add_cause(out, check, &scene->log);
    /* What the phone said while it was captured is often the cause of an error. */
    for (size_t i = 0; i < scene->measurement.notes.count; i++)
        markup_printf(out, "%snote: %s\n", i ? "" : "\n", scene->measurement.notes.items[i]);
    markup_printf(out, "</%s>\n", element);
}

static void add_case(struct buffer *out, const struct scene_result *scene,
                     const struct check *check, const char *class_name,
                     const struct outline *outline)
{
    struct arena *arena = outline->arena;
    const char *message = check->message ? check->message : "";
    enum verdict verdict = case_verdict(scene, check);
    if (verdict != check->verdict)
        message =
            arena_printf(arena, "%s (%s)", message, quarantine_text(scene->quarantine, arena));
    markup_printf(out, "    <testcase classname=\"%s\" name=\"%s\" time=\"0\">\n", class_name,
                  case_name(check, arena));
    if (verdict >= VERDICT_ERROR) {
        add_problem(out, scene, check, message, outline);
    } else if (verdict == VERDICT_SKIPPED) {
        markup_printf(out, "      <skipped message=\"%s\"/>\n", message);
    } else {
        markup_printf(out, "      <system-out>%s%s", verdict == VERDICT_WARN ? "warning: " : "",
                      message);
        add_leads(out, &(struct finding){scene, check}, outline);
        buffer_add_text(out, "</system-out>\n");
    }
    buffer_add_text(out, "    </testcase>\n");
}

static void add_properties(struct buffer *out, const struct scene_result *scene,
                           const struct outline *outline)
{
    enum cause cause = CAUSE_CAPTURE;
    bool has_error = scene_find_cause(scene, &cause);
    const char *const properties[][2] = {
        {"device", scene->key.device},
        {"scene", scene->key.scene},
        {"serial", scene_serial(scene)},
        {"bound", scene_bound_label(scene) ? bound_words[scene->diagnosis.bound].name : NULL},
        {"layer", frame_layers_text(&scene->measurement, outline->arena)},
        {"counted_by", scene->measurement.counted_by},
        {"cause", has_error ? cause_names[cause] : NULL},
        {"headline", outline->headline},
    };
    buffer_add_text(out, "    <properties>\n");
    for (size_t i = 0; i < ARRAY_LENGTH(properties); i++)
        if (properties[i][1])
            markup_printf(out, "      <property name=\"%s\" value=\"%s\"/>\n", properties[i][0],
                          properties[i][1]);
    buffer_add_text(out, "    </properties>\n");
}

static void add_suite(struct buffer *out, const struct scene_result *scene, const char *name,
                      const struct outline *outline)
{
    struct counts counts = {0};
    count_cases(&counts, scene);
    struct optional duration = measurement_value(&scene->measurement, "duration");
    markup_printf(out, "  <testsuite name=\"%s\"", name);
    add_counts(out, &counts);
    markup_printf(out, " skipped=\"%zu\" time=\"%.3f\"", counts.of[VERDICT_SKIPPED],
                  duration.present ? duration.value : 0);
    if (scene->measurement.date)
        markup_printf(out, " timestamp=\"%s\"", date_format(scene->measurement.date).text);
    /* The one place where both the schema and GitHub's report actions take a file. */
    if (scene->budget.limit_count && scene->budget.limits[0].position.file)
        markup_printf(out, " file=\"%s\"", scene->budget.limits[0].position.file);
    buffer_add_text(out, ">\n");
    add_properties(out, scene, outline);
    for (size_t i = 0; i < scene->check_count; i++)
        add_case(out, scene, &scene->checks[i], name, outline);
    buffer_add_text(out, "  </testsuite>\n");
}

static void add_run_errors(struct buffer *out, const struct text_list *errors)
{
    buffer_add_text(out, "  <testsuite name=\"gfxbudget.run\"");
    add_counts(out, &(struct counts){errors->count, {[VERDICT_ERROR] = errors->count}});
    buffer_add_text(out, " skipped=\"0\" time=\"0\">\n");
    for (size_t i = 0; i < errors->count; i++)
        markup_printf(out,
                      "    <testcase classname=\"gfxbudget.run\" name=\"error %zu\" time=\"0\">\n"
                      "      <error type=\"run\" message=\"%s\">%s</error>\n"
                      "    </testcase>\n",
                      i + 1, errors->items[i], errors->items[i]);
    buffer_add_text(out, "  </testsuite>\n");
}

/* Readers take a report without cases for a broken one. A shard may have no scene of its own. */
static void add_empty_run(struct buffer *out)
{
    buffer_add_text(out, "  <testsuite name=\"gfxbudget.run\" tests=\"1\" failures=\"0\""
                         " errors=\"0\" skipped=\"1\" time=\"0\">\n"
                         "    <testcase classname=\"gfxbudget.run\" name=\"scenes\" time=\"0\">\n"
                         "      <skipped message=\"there was no scene to check\"/>\n"
                         "    </testcase>\n"
                         "  </testsuite>\n");
}

bool junit_write(const struct outline *outline, const char *path, struct error *err)
{
    const struct result *result = outline->result;
    struct counts total = {result->errors.count, {[VERDICT_ERROR] = result->errors.count}};
    for (size_t i = 0; i < result->scene_count; i++)
        count_cases(&total, &result->scenes[i]);
    bool empty = total.tests == 0;
    total.tests += empty;

    struct buffer out = {0};
    markup_printf(&out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"%s\"",
                  outline->title);
    add_counts(&out, &total);
    buffer_add_text(&out, ">\n");
    if (empty)
        add_empty_run(&out);
    if (result->errors.count)
        add_run_errors(&out, &result->errors);
    const char **names = class_names(result, outline->arena);
    for (size_t i = 0; i < result->scene_count; i++)
        if (result->scenes[i].check_count)
            add_suite(&out, &result->scenes[i], names[i], outline);
    buffer_add_text(&out, "</testsuites>\n");
    return file_write_and_release(&out, path, err);
}
