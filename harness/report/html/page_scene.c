#include "report/html/page_scene.h"

#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "report/blamed.h"
#include "report/html/chart.h"
#include "report/html/page.h"
#include "report/html/page_passes.h"
#include "report/leads.h"
#include "report/overrun.h"

enum { SHOWN_FUNCTIONS = 10 };
/* One glob can put a budget on hundreds of passes. */
enum { SHOWN_PASS_CHECKS = 20 };

struct section {
    struct buffer *out;
    const struct scene_result *scene;
    const struct finding *findings;
    size_t finding_count;
    const char *repo_url;
    struct arena arena;
};

void page_add_origin(struct buffer *out, const struct finding *finding)
{
    const char *origin = finding_origin(finding);
    if (origin)
        markup_printf(out, " <span class=\"origin %s\">%s</span>", origin, origin);
}

void page_add_commits(struct buffer *out, const struct check *check, const char *repo_url,
                      struct arena *arena)
{
    struct commit_link link = check_commit_link(check, repo_url, arena);
    if (link.url)
        markup_printf(out, " · <a href=\"%s\"><code>%s</code></a>", link.url, link.text);
}

void page_add_moved(struct buffer *out, const struct moved_figures *moved, struct arena *arena)
{
    if (!moved->count)
        return;
    markup_printf(out, "<h4>%s</h4>\n<ul class=\"moved\">\n", moved_heading(moved, arena));
    for (size_t i = 0; i < moved->count; i++)
        markup_printf(out, "<li>%s</li>\n", moved_figure_text(&moved->items[i], arena));
    buffer_add_text(out, "</ul>\n");
}

/* The columns hold a budget's figures, so its row has room to say what the metric is. */
static void add_explanation(struct buffer *out, const struct finding *finding)
{
    const struct check *check = finding->check;
    if (check->kind != CHECK_BUDGET || !check->value.present || check->verdict == VERDICT_ERROR) {
        markup_printf(out, "<br><small>%s</small>", finding_message(finding));
        return;
    }
    const struct limit *limit = check->limit;
    /* A team's own metric is explained by its formula, which is no sentence. */
    const char *meaning = limit->key.metric->meaning ? limit->key.metric->meaning : "";
    markup_printf(out, "<br><small>%s%s", meaning,
                  *meaning && !text_ends_with(meaning, ".") ? "." : "");
    if (check->verdict != VERDICT_PASS)
        markup_printf(out, " Set%s in %s:%d.", limit->is_auto ? " to auto" : "",
                      limit->position.file, limit->position.line);
    if (check->origin.text)
        markup_printf(out, "<br>%s", check->origin.text);
    buffer_add_text(out, "</small>");
}

/* A check against a baseline that found nothing is a line in its budget's row. */
static bool is_footnote(const struct check *check)
{
    return check->limit && check->kind != CHECK_BUDGET && !verdict_is_problem(check->verdict);
}

static bool share_a_budget(const struct check *a, const struct check *b)
{
    return a->limit == b->limit && text_equal(a->pass, b->pass);
}

static void add_footnotes(struct section *section, const struct check *budget)
{
    for (size_t i = 0; i < section->finding_count; i++) {
        const struct finding *finding = &section->findings[i];
        if (share_a_budget(finding->check, budget) && is_footnote(finding->check))
            markup_printf(section->out, "<br><small><b>%s:</b> %s</small>",
                          finding->check->kind == CHECK_REGRESSION ? "History" : "Other build",
                          finding->check->detail ? finding->check->detail
                                                 : finding_message(finding));
    }
}

static void add_check_row(struct section *section, const struct finding *finding)
{
    struct buffer *out = section->out;
    struct arena *arena = &section->arena;
    const struct check *check = finding->check;
    markup_printf(out, "<tr class=\"%s\"><td>", verdict_name(check->verdict));
    html_badge(out, check->verdict);
    markup_printf(out, "</td><td><b>%s</b>", finding_label(finding, arena));
    page_add_origin(out, finding);
    if (check->spread.present && check->spread.value == 0)
        buffer_add_text(out, " <small>repeats agree</small>");
    else if (check->spread.present)
        markup_printf(out, " <small>repeats differ by %s</small>",
                      percent_text(check->spread.value, arena));
    add_explanation(out, finding);
    page_add_commits(out, check, section->repo_url, arena);
    if (check->kind == CHECK_BUDGET)
        add_footnotes(section, check);
    if (check->blame.count)
        markup_printf(out, "<br><small><b>Passes:</b> %s</small>",
                      blame_brief(&check->blame, arena));
    const char *advice = check_advice(check, &section->scene->diagnosis);
    if (advice)
        markup_printf(out, "<br><small><b>To improve it:</b> %s</small>", advice);
    if (check->range.bisect_command)
        markup_printf(out, "<br><small>" BISECT_INTRODUCTION "</small><pre>%s</pre>",
                      check->range.bisect_command);
    if (check->accept_entry)
        markup_printf(out,
                      "<br><small>If this is intended, add under <code>accept:</code></small>"
                      "<pre>%s</pre>",
                      check->accept_entry);
    markup_printf(out,
                  "</td><td align=\"right\">%s</td><td align=\"right\">%s</td>"
                  "<td align=\"right\" class=\"toned\">%s</td><td>",
                  check_value_text(check, arena), finding_limit_text(finding, arena),
                  check_margin_text(check, arena));
    if (check->kind == CHECK_BUDGET && check->used.present)
        html_gauge(out, check->used.value, check->verdict);
    buffer_add_text(out, "</td></tr>\n");
}

static void add_checks(struct section *section)
{
    buffer_add_text(section->out, "<div class=\"checks\">");
    html_table_begin(section->out, HTML_HEADINGS("Result", "Check", ">Value", ">Limit", ">Headroom",
                                                 "Budget used"));
    size_t of_passes = 0;
    for (size_t i = 0; i < section->finding_count; i++) {
        const struct check *check = section->findings[i].check;
        if (!is_footnote(check) && (!check->pass || of_passes++ < SHOWN_PASS_CHECKS))
            add_check_row(section, &section->findings[i]);
    }
    html_table_end(section->out);
    if (of_passes > SHOWN_PASS_CHECKS)
        markup_printf(section->out,
                      "<p class=\"faint\">%zu more checks of single passes, none of them worse, "
                      "are in junit.xml and result.json.</p>\n",
                      of_passes - SHOWN_PASS_CHECKS);
    buffer_add_text(section->out, "</div>\n");
}

static void add_diagnosis(struct buffer *out, const struct scene_result *scene, struct arena *arena)
{
    const struct diagnosis *diagnosis = &scene->diagnosis;
    const char *bound = scene_bound_label(scene);
    markup_printf(out, "<div><h4>Diagnosis%s%s</h4>\n<p>%s</p>\n<p><small>", bound ? ": " : "",
                  bound ? bound : "", diagnosis->summary);
    for (size_t i = 0; i < diagnosis->evidence_count; i++) {
        const struct evidence *evidence = &diagnosis->evidence[i];
        markup_printf(out, "%s%s&nbsp;<b>%s</b>", i ? " · " : "",
                      metric_title(evidence->metric, arena),
                      quantity_format(evidence->value, evidence->metric->unit).text);
    }
    buffer_add_text(out, "</small></p>\n<ol>\n");
    for (size_t i = 0; i < diagnosis->fix_count; i++)
        markup_printf(out, "<li><b>%s.</b> %s<br><small>%s</small></li>\n",
                      diagnosis->fixes[i].title, diagnosis->fixes[i].advice,
                      diagnosis->fixes[i].why);
    buffer_add_text(out, "</ol></div>\n");
}

static void add_screenshot(struct buffer *out, const char *link, const char *subject,
                           const struct scene_result *scene)
{
    if (link)
        markup_printf(out,
                      "<figure class=\"shot\"><a href=\"%s\"><img src=\"%s\" width=\"320\" "
                      "loading=\"lazy\" alt=\"Screenshot of %s\"></a>\n<figcaption class=\"faint\">"
                      "%s, just outside the measured %s</figcaption></figure>\n",
                      link, link, scene->key.scene, subject,
                      scene_is_on_host(scene) ? "frames" : "time");
}

/* One screenshot stands beside the diagnosis, and the two of a comparison side by side below it. */
static void add_diagnosis_and_screenshots(struct section *section, const char *const *links)
{
    struct buffer *out = section->out;
    const struct scene_result *scene = section->scene;
    buffer_add_text(out, "<div class=\"split\">\n");
    if (scene_is_diagnosed(scene))
        add_diagnosis(out, scene, &section->arena);
    if (links[BUILD_BASELINE])
        buffer_add_text(out, "</div>\n<div class=\"split even\">\n");
    add_screenshot(out, links[BUILD_BASELINE], "The baseline build", scene);
    add_screenshot(out, links[BUILD_CANDIDATE],
                   scene->baseline.is_planned ? "This build" : "The screen", scene);
    buffer_add_text(out, "</div>\n");
}

static const struct baseline *find_baseline(const struct scene_result *scene,
                                            const struct check *budget)
{
    for (size_t i = 0; i < scene->check_count; i++)
        if (share_a_budget(&scene->checks[i], budget) && scene->checks[i].baseline.present)
            return &scene->checks[i].baseline;
    return NULL;
}

void page_add_timeline(struct buffer *out, const struct finding *finding, struct arena *arena)
{
    const struct timeline *timeline = finding_timeline(finding);
    if (!timeline)
        return;
    const struct check *check = finding->check;
    const struct limit *limit = check->limit;
    const struct baseline *baseline = find_baseline(finding->scene, check);
    const char *name = check_subject(check, arena);
    struct chart_rule rules[4];
    struct chart_point points[TIMELINE_POINTS];
    struct chart chart = {
        .description = arena_printf(arena, "%s over the scene", name),
        .unit = limit->key.metric->unit,
        .in_frames = scene_is_on_host(finding->scene),
        .from_zero = true,
        .start = timeline->start_s,
        .points = points,
        .point_count = timeline->count,
        .rules = rules,
    };
    for (size_t i = 0; i < timeline->count; i++)
        points[i] = (struct chart_point){timeline->start_s + ((double)i + 0.5) * timeline->step_s,
                                         timeline_at(timeline, i)};
    if (baseline)
        rules[chart.rule_count++] = (struct chart_rule){CHART_LEVEL, baseline->level, "baseline"};
    if (limit->warn.present)
        rules[chart.rule_count++] = (struct chart_rule){CHART_WARN, limit->warn.value, "warn"};
    if (limit->min.present)
        rules[chart.rule_count++] = (struct chart_rule){CHART_MIN, limit->min.value, "min"};
    if (limit->max.present)
        rules[chart.rule_count++] = (struct chart_rule){CHART_MAX, limit->max.value, "max"};

    const char *when = overrun_text(finding, arena);
    markup_printf(
        out, "<figure class=\"%s\"><figcaption><b class=\"toned\">%s %s</b> %s%s</figcaption>\n",
        verdict_name(check->verdict), verdict_sign(check->verdict), name,
        when && check->verdict == VERDICT_PASS ? "passes overall, but is " : "", when ? when : "");
    chart_add(out, &chart);
    buffer_add_text(out, "</figure>\n");
}

static void add_charts(struct section *section)
{
    size_t drawn = 0;
    for (size_t i = 0; i < section->finding_count; i++) {
        if (section->findings[i].check->kind != CHECK_BUDGET)
            continue;
        if (finding_timeline(&section->findings[i]) && !drawn++)
            buffer_add_text(section->out, "<h4>Over the scene</h4>\n<div class=\"charts\">\n");
        page_add_timeline(section->out, &section->findings[i], &section->arena);
    }
    buffer_add_text(section->out, drawn ? "</div>\n" : "");
}

static void add_functions(struct buffer *out, const struct measurement *measurement)
{
    if (!measurement->function_count)
        return;
    buffer_add_text(out, "<h4>Hot functions</h4>\n<div class=\"functions\">");
    html_table_begin(out, HTML_HEADINGS(">Self", ">Total", "Function", "Library"));
    for (size_t i = 0; i < measurement->function_count && i < SHOWN_FUNCTIONS; i++) {
        const struct hot_function *function = &measurement->functions[i];
        markup_printf(out,
                      "<tr><td align=\"right\">%.1f%%</td><td align=\"right\">%.1f%%</td>"
                      "<td><code>%s</code></td><td>%s</td></tr>\n",
                      sample_share(measurement, function->self_samples),
                      sample_share(measurement, function->total_samples), function->name,
                      function->library ? function->library : "");
    }
    html_table_end(out);
    buffer_add_text(out, "</div>\n");
}

static void add_metrics(struct buffer *out, const struct measurement *measurement,
                        struct arena *arena)
{
    size_t listed = 0;
    for (size_t i = 0; i < measurement->figure_count; i++) {
        const struct figure *figure = &measurement->figures[i];
        if (!figure->value.present || figure->key.statistic != STATISTIC_OVERALL)
            continue;
        if (!listed++)
            buffer_add_text(out, "<details><summary>Every metric</summary><ul class=\"metrics\">");
        markup_printf(out, "<li>%s <b>%s</b></li>", figure_title(figure->key, arena),
                      quantity_format(figure->value.value, figure->key.metric->unit).text);
    }
    buffer_add_text(out, listed ? "</ul></details>\n" : "");
}

static void add_source(struct section *section)
{
    const struct scene_result *scene = section->scene;
    /* The page's banner names the host's driver. */
    bool on_host = scene_is_on_host(scene);
    const struct phone_identity phone = on_host ? (struct phone_identity){0} : scene->phone;
    const char *const facts[][2] = {
        {"GPU", scene->profile && !on_host ? scene->profile->gpu.name : NULL},
        {"serial", phone.serial},
        {"OS build", phone.os_build},
        {"driver", phone.driver},
        {"over", scene->measurement.frame_count
                     ? arena_printf(&section->arena, "%zu frames", scene->measurement.frame_count)
                     : NULL},
        {"median of", scene->repeat_count > 1
                          ? arena_printf(&section->arena, "%zu repeats", scene->repeat_count)
                          : NULL},
        {"frames from", scene->measurement.frame_source},
        {"layer", frame_layers_text(&scene->measurement, &section->arena)},
        {"busiest thread", scene->measurement.busiest_thread},
        {"clocks", scene->throttled           ? "throttled"
                   : scene->fixed_performance ? "fixed"
                                              : NULL},
        {"read from", scene->source},
    };
    const char *separator = "";
    buffer_add_text(section->out, "<p><small>");
    for (size_t i = 0; i < ARRAY_LENGTH(facts); i++) {
        if (!facts[i][1])
            continue;
        markup_printf(section->out, "%s%s <bdi>%s</bdi>", separator, facts[i][0], facts[i][1]);
        separator = " · ";
    }
    buffer_add_text(section->out, "</small></p>\n");
}

const char *page_anchor(const struct scene_result *scene, struct arena *arena)
{
    return arena_printf(arena, "%s/%s", path_safe_name(arena, scene->key.device),
                        path_safe_name(arena, scene->key.scene));
}

const char *page_own_path(const struct scene_result *scene, struct arena *arena)
{
    return arena_printf(arena, SCENE_PAGES "/%s.html", page_anchor(scene, arena));
}

const char *page_link(const struct outline *outline, const struct scene_result *scene)
{
    for (size_t i = 0; i < outline->result->scene_count && i < FRONT_PAGE_SCENES; i++)
        if (outline->scenes[i] == scene)
            return arena_printf(outline->arena, "#%s", page_anchor(scene, outline->arena));
    return page_own_path(scene, outline->arena);
}

/* The id is inside the fold, since a browser unfolds what a link points into. */
static void add_heading(struct section *section, bool unfolded)
{
    const struct scene_result *scene = section->scene;
    markup_printf(section->out, "<details class=\"card %s\"%s><summary><h3>",
                  verdict_name(scene->quarantine ? VERDICT_SKIPPED : scene->verdict),
                  unfolded ? " open" : "");
    html_badge(section->out, scene->verdict);
    markup_printf(section->out,
                  " <bdi>%s</bdi> on <bdi>%s</bdi></h3> <small>%s</small></summary>\n"
                  "<div class=\"scene\" id=\"%s\">\n",
                  scene->key.scene, scene->key.device,
                  scene->quarantine ? quarantine_text(scene->quarantine, &section->arena)
                                    : scene_remark(scene),
                  page_anchor(scene, &section->arena));
}

void page_add_log_lines(struct buffer *out, const struct game_log *log, size_t most)
{
    if (!log->lines.count)
        return;
    markup_printf(out, "<h4>%s</h4>\n<pre class=\"log\">", game_log_heading(log));
    size_t count = log->lines.count < most ? log->lines.count : most;
    size_t first = log->is_crash ? 0 : log->lines.count - count;
    for (size_t i = first; i < first + count; i++)
        markup_printf(out, "%s\n", log->lines.items[i]);
    buffer_add_text(out, "</pre>\n");
}

static void add_log(struct buffer *out, const struct game_log *log, const char *link)
{
    page_add_log_lines(out, log, log->lines.count);
    if (link)
        markup_printf(out, "<p><a href=\"%s\">The %s's log</a></p>\n", link,
                      log->build == BUILD_BASELINE ? "baseline build" : "game");
    else if (log->lines.count && log->path)
        markup_printf(out, "<p>The whole log is <code>%s</code>.</p>\n", log->path);
}

void page_add_scene(struct buffer *out, const struct scene_result *scene, struct scene_links links,
                    bool unfolded)
{
    struct section section = {.out = out, .scene = scene, .repo_url = links.repo_url};
    section.findings = scene_findings(scene, &section.arena, &section.finding_count);
    add_heading(&section, unfolded);
    page_add_passes(out, scene, &section.arena);
    add_checks(&section);
    add_log(out, &scene->log, links.log);
    page_add_moved(out, &scene->moved, &section.arena);
    add_diagnosis_and_screenshots(&section, links.screenshots);
    add_charts(&section);
    add_functions(out, &scene->measurement);
    add_metrics(out, &scene->measurement, &section.arena);
    html_list(out, "notes", &scene->measurement.notes);
    add_source(&section);
    buffer_add_text(out, "</div></details>\n");
    arena_release(&section.arena);
}
