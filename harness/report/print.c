#include "report/print.h"

#include <ctype.h>
#include <math.h>

#include "base/terminal.h"
#include "base/text.h"
#include "report/leads.h"
#include "report/outline.h"
#include "report/overrun.h"
#include "report/passes.h"

/* Past these sizes the output turns to summaries, and the report files hold the rest. */
enum { FULL_TABLE_ROWS = 40, EXPLAINED_SCENES = 10, SHOWN_FUNCTIONS = 10, SHOWN_PASSES = 40 };

static const enum tone verdict_tones[] = {
    [VERDICT_SKIPPED] = TONE_FAINT, [VERDICT_PASS] = TONE_GOOD, [VERDICT_WARN] = TONE_WARN,
    [VERDICT_ERROR] = TONE_ERROR,   [VERDICT_FAIL] = TONE_BAD,
};

struct printer {
    FILE *out;
    const char *repo_url;
    struct arena arena;
    struct text_list said; /* advice and notes, which many scenes share and one reading serves */
};

static bool first_mention(struct printer *printer, const char *text)
{
    size_t before = printer->said.count;
    text_list_add_once(&printer->said, &printer->arena, text);
    return printer->said.count > before;
}

static void print_diagnosis(struct printer *printer, const struct scene_result *scene)
{
    const struct diagnosis *diagnosis = &scene->diagnosis;
    terminal_line(printer->out, TONE_PLAIN, 2, "%s: %s", diagnosis_heading(scene, &printer->arena),
                  diagnosis->summary);
    const char *figures = "";
    for (size_t i = 0; i < diagnosis->evidence_count; i++) {
        const struct evidence *evidence = &diagnosis->evidence[i];
        figures = arena_printf(&printer->arena, "%s, %s %s", figures,
                               metric_title(evidence->metric, &printer->arena),
                               quantity_format(evidence->value, evidence->metric->unit).text);
    }
    if (*figures)
        terminal_line(printer->out, TONE_FAINT, 4, "%s", figures + 2);
    for (size_t i = 0; i < diagnosis->fix_count; i++) {
        const struct fix *fix = &diagnosis->fixes[i];
        terminal_line(printer->out, TONE_STRONG, 4, "%zu. %s: %s", i + 1, fix->title, fix->why);
        if (first_mention(printer, fix->advice))
            terminal_line(printer->out, TONE_PLAIN, 7, "%s", fix->advice);
    }
}

static void print_functions(FILE *out, const struct measurement *measurement, size_t most)
{
    struct table table = {.columns = "rrll", .indent = 2};
    table_head(&table, HEADINGS("SELF", "TOTAL", "HOT FUNCTION", "LIBRARY"));
    for (size_t i = 0; i < measurement->function_count && i < most; i++) {
        const struct hot_function *function = &measurement->functions[i];
        table_cell(&table, TONE_PLAIN, "%.1f%%", sample_share(measurement, function->self_samples));
        table_cell(&table, TONE_PLAIN, "%.1f%%",
                   sample_share(measurement, function->total_samples));
        table_cell(&table, TONE_PLAIN, "%s", function->name);
        table_cell(&table, TONE_FAINT, "%s", function->library ? function->library : "");
    }
    table_finish(&table, out);
}

static void print_notes(struct printer *printer, const struct measurement *measurement)
{
    for (size_t i = 0; i < measurement->notes.count; i++)
        if (first_mention(printer, measurement->notes.items[i]))
            terminal_line(printer->out, TONE_FAINT, 2, "note: %s", measurement->notes.items[i]);
}

static void print_layers(struct printer *printer, const struct measurement *measurement)
{
    const char *layers = frame_layers_text(measurement, &printer->arena);
    if (layers)
        terminal_line(printer->out, TONE_FAINT, 2, "layer: %s", layers);
}

static void print_heading(struct printer *printer, const struct scene_result *scene)
{
    const char *serial = scene_serial(scene);
    terminal_line(printer->out, TONE_STRONG, 0, "%s on %s%s", scene->key.scene, scene->key.device,
                  serial ? arena_printf(&printer->arena, " (%s)", serial) : "");
    if (scene->quarantine)
        terminal_line(printer->out, TONE_FAINT, 2, "%s",
                      quarantine_text(scene->quarantine, &printer->arena));
}

void report_print_blame(FILE *out, int indent, const struct blame *blame, struct arena *arena)
{
    struct text_list lines = blame_lines(blame, arena);
    for (size_t i = 0; i < lines.count; i++)
        terminal_line(out, i < NAMED_PASSES ? TONE_STRONG : TONE_FAINT, indent, "%s",
                      lines.items[i]);
}

/* Checks */

static void add_row(struct table *table, const struct finding *finding, const char *remark,
                    struct arena *arena)
{
    const struct check *check = finding->check;
    enum tone tone = finding->scene->quarantine ? TONE_FAINT : verdict_tones[check->verdict];
    table_cell(table, tone, "%s", verdict_label(check->verdict));
    table_cell(table, tone, "%s", finding_origin(finding) ? finding_origin(finding) : "");
    table_cell(table, TONE_PLAIN, "%s", finding->scene->key.device);
    table_cell(table, TONE_PLAIN, "%s", finding->scene->key.scene);
    /* The pass has a column of its own. */
    struct check of_scene = *check;
    of_scene.pass = NULL;
    table_cell(table, TONE_PLAIN, "%s", check->pass ? check->pass : "");
    table_cell(table, TONE_PLAIN, "%s",
               finding_label(&(struct finding){finding->scene, &of_scene}, arena));
    table_cell(table, TONE_PLAIN, "%s", check_value_text(check, arena));
    table_cell(table, TONE_PLAIN, "%s", finding_limit_text(finding, arena));
    table_cell(table, verdict_is_problem(check->verdict) ? tone : TONE_PLAIN, "%s",
               check_margin_text(check, arena));
    table_cell(table, TONE_FAINT, "%s", finding->scene->quarantine ? "quarantined" : remark);
}

/* A note of the run counts these, which would otherwise double a new title's table. */
static bool lacks_history(const struct check *check)
{
    return check->kind == CHECK_REGRESSION && check->verdict == VERDICT_SKIPPED;
}

/* In a long table, a scene without problems keeps only its tightest check, while there is room. */
static void print_table(const struct outline *outline, FILE *out)
{
    const struct result *result = outline->result;
    bool brief = outline->finding_count > FULL_TABLE_ROWS;
    bool *listed = arena_calloc(outline->arena, result->scene_count, sizeof *listed);
    size_t shown = 0;
    size_t left_out = 0;
    struct table table = {.columns = "llllllrrrl"};
    table_head(&table, HEADINGS("RESULT", "ORIGIN", "DEVICE", "SCENE", "RENDER PASS", "CHECK",
                                "VALUE", "LIMIT", "MARGIN", "NOTE"));
    for (size_t i = 0; i < outline->finding_count; i++) {
        const struct finding *finding = &outline->findings[i];
        if (lacks_history(finding->check))
            continue;
        bool first = !listed[finding->scene - result->scenes];
        listed[finding->scene - result->scenes] = true;
        if (verdict_is_problem(finding->check->verdict) || finding_origin(finding) || !brief ||
            (first && shown < FULL_TABLE_ROWS)) {
            add_row(&table, finding, first ? scene_remark(finding->scene) : "", outline->arena);
            shown++;
        } else {
            left_out++;
        }
    }
    table_finish(&table, out);
    if (left_out)
        terminal_line(out, TONE_FAINT, 0,
                      "%zu more checks passed or were skipped; --out and --json have them all",
                      left_out);
}

/* On one line however long, so that it can be pasted. */
static void print_unwrapped(FILE *out, int indent, const char *text)
{
    struct table unwrapped = {.columns = "l", .indent = indent};
    table_cell(&unwrapped, TONE_PLAIN, "%s", text);
    table_finish(&unwrapped, out);
}

static void print_commits(struct printer *printer, const struct check *check)
{
    const char *url = check_commit_link(check, printer->repo_url, &printer->arena).url;
    if (url && verdict_is_problem(check->verdict))
        print_unwrapped(printer->out, 4, arena_printf(&printer->arena, "Where it began: %s", url));
    if (check->range.bisect_command) {
        terminal_line(printer->out, TONE_PLAIN, 4, BISECT_INTRODUCTION ":");
        print_unwrapped(printer->out, 6, check->range.bisect_command);
    }
}

static void print_messages(struct printer *printer, const struct scene_result *scene, bool all)
{
    size_t count = 0;
    const struct finding *findings = scene_findings(scene, &printer->arena, &count);
    for (size_t i = 0; i < count; i++) {
        const struct check *check = findings[i].check;
        bool shows_skip = all && check->verdict == VERDICT_SKIPPED && !scene->error &&
                          !lacks_history(check) &&
                          first_mention(printer, finding_message(&findings[i]));
        if (verdict_is_problem(check->verdict) || shows_skip || finding_origin(&findings[i]))
            terminal_line(printer->out, verdict_tones[check->verdict], 2, "%s %s",
                          verdict_label(check->verdict), finding_message(&findings[i]));
        const char *when = check->kind == CHECK_BUDGET && verdict_is_problem(check->verdict)
                               ? overrun_text(&findings[i], &printer->arena)
                               : NULL;
        if (when)
            terminal_line(printer->out, TONE_PLAIN, 4, "It is %s.", when);
        report_print_blame(printer->out, 4, &check->blame, &printer->arena);
        const char *advice = check_advice(check, &scene->diagnosis);
        if (all && advice && first_mention(printer, advice))
            terminal_line(printer->out, TONE_PLAIN, 4, "To improve it: %s", advice);
        print_commits(printer, check);
        if (check->accept_entry && verdict_is_problem(check->verdict)) {
            terminal_line(printer->out, TONE_PLAIN, 4, "If this is intended, add under accept:");
            print_unwrapped(printer->out, 6, check->accept_entry);
        }
    }
}

static void print_moved(struct printer *printer, const struct moved_figures *moved)
{
    if (moved->count)
        terminal_line(printer->out, TONE_PLAIN, 2, "%s:", moved_heading(moved, &printer->arena));
    for (size_t i = 0; i < moved->count; i++)
        terminal_line(printer->out, TONE_STRONG, 4, "%s",
                      moved_figure_text(&moved->items[i], &printer->arena));
}

static bool checks_frames(const struct scene_result *scene)
{
    const char *group = metric_find("fps", NULL)->group;
    for (size_t i = 0; i < scene->check_count; i++)
        if (scene->checks[i].limit && text_equal(scene->checks[i].limit->key.metric->group, group))
            return true;
    return false;
}

static void print_log(FILE *out, const struct game_log *log, bool whole)
{
    if (whole && log->is_crash) {
        terminal_line(out, TONE_STRONG, 2, "%s:", game_log_heading(log));
        struct table unwrapped = {.columns = "l", .indent = 4};
        for (size_t i = 0; i < log->lines.count; i++)
            table_cell(&unwrapped, TONE_PLAIN, "%s", log->lines.items[i]);
        table_finish(&unwrapped, out);
    }
    if (log->lines.count && log->path)
        terminal_line(out, TONE_FAINT, 2, "log: %s", log->path);
}

static void print_scene_details(struct printer *printer, const struct scene_result *scene,
                                bool explained)
{
    fputc('\n', printer->out);
    print_heading(printer, scene);
    print_messages(printer, scene, explained);
    print_moved(printer, &scene->moved);
    print_log(printer->out, &scene->log, explained);
    if (explained && scene_is_diagnosed(scene)) {
        print_diagnosis(printer, scene);
        if (scene->diagnosis.bound == BOUND_CPU)
            print_functions(printer->out, &scene->measurement, SHOWN_FUNCTIONS / 2);
    }
    if (checks_frames(scene))
        print_layers(printer, &scene->measurement);
    print_notes(printer, &scene->measurement);
}

/* A scene that needs the same fix on several devices is explained on the worst of them. */
static bool repeats_advice(struct printer *printer, const struct scene_result *scene)
{
    const struct diagnosis *diagnosis = &scene->diagnosis;
    return verdict_is_problem(scene->verdict) && diagnosis->fix_count &&
           !first_mention(printer, arena_printf(&printer->arena, "%s\n%s\n%s", scene->key.scene,
                                                scene_remark(scene), diagnosis->fixes->title));
}

static void print_scenes(struct printer *printer, const struct outline *outline)
{
    size_t count = outline->result->scene_count;
    size_t explained = 0;
    for (size_t i = 0; i < count; i++) {
        const struct scene_result *scene = outline->scenes[i];
        if (count > EXPLAINED_SCENES && !verdict_is_problem(scene->verdict))
            continue;
        bool explains = explained < EXPLAINED_SCENES && !repeats_advice(printer, scene);
        explained += explains;
        print_scene_details(printer, scene, explains);
    }
}

void report_print_checks(const struct result *result, FILE *out)
{
    struct printer printer = {.out = out, .repo_url = result->identity.repo_url};
    struct outline outline;
    outline_make(&outline, result, &printer.arena);
    print_table(&outline, out);
    print_scenes(&printer, &outline);
    if (outline.accept_command) {
        fputc('\n', out);
        terminal_line(out, TONE_PLAIN, 0, ACCEPT_INTRODUCTION ":");
        print_unwrapped(out, 2, outline.accept_command);
    }
    terminal_lines(out, TONE_PLAIN, "not counted", &outline.uncounted);
    terminal_lines(out, TONE_FAINT, "host", &outline.caveats);
    terminal_lines(out, TONE_FAINT, "note", &result->notes);
    struct text_list unmeasured = outline_hidden_errors(&outline);
    terminal_lines(out, TONE_ERROR, "not measured", &unmeasured);
    terminal_lines(out, TONE_ERROR, "error", &result->errors);
    /* Last, where a CI log opens. */
    fputc('\n', out);
    terminal_line(out, verdict_tones[result->verdict], 0, "%s %s: %s (checks: %s)",
                  verdict_label(result->verdict), outline.title, outline.headline, outline.tally);
    arena_release(&printer.arena);
}

/* Metrics */

static void add_metric_row(struct table *table, const struct measurement *measurement,
                           const struct metric *metric)
{
    table_cell(table, TONE_PLAIN, "%s", metric_title(metric, &table->arena));
    for (enum statistic statistic = 0; statistic < STATISTIC_COUNT; statistic++) {
        const struct figure *figure = measurement_find(
            measurement, (struct metric_key){.metric = metric, .statistic = statistic});
        table_cell(table, statistic == STATISTIC_OVERALL ? TONE_STRONG : TONE_PLAIN, "%s",
                   figure && figure->value.present
                       ? quantity_format(figure->value.value, metric->unit).text
                       : "");
    }
}

static void print_figures(struct printer *printer, const struct measurement *measurement)
{
    struct table table = {.columns = "lrrrrrrr", .indent = 2};
    table_head(&table, HEADINGS("METRIC", "VALUE", "MIN", "P50", "P90", "P95", "P99", "MAX"));
    for (size_t i = 0; i < measurement->figure_count; i++) {
        const struct figure *figure = &measurement->figures[i];
        if (figure->value.present && metric_key_is_plain(figure->key))
            add_metric_row(&table, measurement, figure->key.metric);
    }
    table_finish(&table, printer->out);
}

/* One cause often takes many metrics with it, so each cause stands once. */
static void print_faults(struct printer *printer, const struct measurement *measurement)
{
    struct text_list causes = {0};
    for (size_t i = 0; i < measurement->figure_count; i++)
        if (figure_is_faulty(&measurement->figures[i]))
            text_list_add_once(&causes, &printer->arena, measurement->figures[i].reason);
    for (size_t i = 0; i < causes.count; i++) {
        struct text_list names = {0};
        for (size_t j = 0; j < measurement->figure_count; j++) {
            const struct figure *figure = &measurement->figures[j];
            if (figure_is_faulty(figure) && text_equal(figure->reason, causes.items[i]))
                text_list_add(&names, &printer->arena, figure->key.metric->name);
        }
        terminal_line(printer->out, TONE_ERROR, 2, "not measured (%s): %s",
                      text_list_join(names, ", ", &printer->arena), causes.items[i]);
    }
}

static void print_counters(FILE *out, const struct measurement *measurement)
{
    struct table table = {.columns = "rl", .indent = 2};
    table_head(&table, HEADINGS("VALUE", "COUNTER"));
    for (size_t i = 0; i < measurement->counter_count; i++) {
        double value = measurement->counters[i].value;
        if (fabs(value) >= 1e5 && fabs(value) < 1e18)
            table_cell(&table, TONE_PLAIN, "%.0f", value);
        else
            table_cell(&table, TONE_PLAIN, "%.6g", value);
        table_cell(&table, TONE_PLAIN, "%s", measurement->counters[i].name);
    }
    table_finish(&table, out);
}

static const char *in_capitals(const char *text, struct arena *arena)
{
    char *copy = arena_strdup(arena, text);
    for (char *at = copy; *at; at++)
        *at = (char)toupper((unsigned char)*at);
    return copy;
}

static void print_passes(struct printer *printer, const struct scene_result *scene)
{
    struct arena *arena = &printer->arena;
    struct pass_table passes = pass_table_make(scene, arena);
    const char *headings[PASS_COLUMN_COUNT + 3] = {"RENDER PASS", "SIZE"};
    for (size_t i = 0; i < PASS_COLUMN_COUNT; i++)
        headings[i + 2] = in_capitals(pass_columns[i].heading, arena);
    headings[PASS_COLUMN_COUNT + 2] = "ATTACHMENTS";
    struct table table = {.columns = "llrrrrrl", .indent = 2};
    table_head(&table, headings);
    for (size_t place = 0; place < passes.count; place++) {
        const struct pass_row *row = &passes.rows[place];
        if (row->rank >= SHOWN_PASSES)
            continue;
        table_cell(&table, TONE_PLAIN, "%s", row->pass->name);
        table_cell(&table, TONE_PLAIN, "%s", pass_size_text(row->pass, arena));
        for (size_t i = 0; i < PASS_COLUMN_COUNT; i++)
            table_cell(&table, TONE_PLAIN, "%s", pass_figure_text(row->after[i], i, arena));
        table_cell(&table, TONE_FAINT, "%s",
                   text_list_join(pass_attachment_texts(row->pass, arena), ", ", arena));
    }
    if (passes.count)
        fputc('\n', printer->out);
    table_finish(&table, printer->out);
    if (passes.count > SHOWN_PASSES)
        terminal_line(printer->out, TONE_FAINT, 2, "%s of less cost; --json has them all",
                      more_passes_text(passes.count - SHOWN_PASSES, arena));
}

static void print_scene_metrics(struct printer *printer, const struct scene_result *scene)
{
    const struct measurement *measurement = &scene->measurement;
    print_heading(printer, scene);
    if (scene->error)
        terminal_line(printer->out, TONE_ERROR, 2, "ERROR %s", scene->error);
    print_log(printer->out, &scene->log, true);
    print_figures(printer, measurement);
    print_passes(printer, scene);
    if (measurement->counter_count)
        fputc('\n', printer->out);
    print_counters(printer->out, measurement);
    if (measurement->function_count)
        fputc('\n', printer->out);
    print_functions(printer->out, measurement, SHOWN_FUNCTIONS);
    if (scene_is_diagnosed(scene)) {
        fputc('\n', printer->out);
        print_diagnosis(printer, scene);
    }
    if (!scene->error)
        print_faults(printer, measurement);
    if (measurement->frame_source)
        terminal_line(printer->out, TONE_FAINT, 2, "frames from: %s", measurement->frame_source);
    print_layers(printer, measurement);
    if (measurement->busiest_thread)
        terminal_line(printer->out, TONE_FAINT, 2, "busiest thread: %s",
                      measurement->busiest_thread);
    print_notes(printer, measurement);
}

void report_print_metrics(const struct result *result, FILE *out)
{
    struct printer printer = {.out = out};
    for (size_t i = 0; i < result->scene_count; i++) {
        if (i)
            fputc('\n', out);
        print_scene_metrics(&printer, &result->scenes[i]);
    }
    struct text_list caveats = result_host_caveats(result, &printer.arena);
    terminal_lines(out, TONE_FAINT, "host", &caveats);
    terminal_lines(out, TONE_FAINT, "note", &result->notes);
    terminal_lines(out, TONE_ERROR, "error", &result->errors);
    arena_release(&printer.arena);
}
