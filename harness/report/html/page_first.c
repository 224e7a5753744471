#include "report/html/page_first.h"

#include "base/text.h"
#include "report/html/page_passes.h"
#include "report/html/page_scene.h"
#include "report/leads.h"

enum { MOST_CARDS = 5, PROBLEMS_PER_CARD = 3, LISTED_ERRORS = 5, FIRST_LOG_LINES = 8 };

static void add_errors(struct buffer *out, const struct outline *outline)
{
    const struct text_list *of_run = &outline->result->errors;
    if (!of_run->count && !outline->unmeasured_count)
        return;
    buffer_add_text(out, "<div class=\"card error\"><h3>");
    html_badge(out, VERDICT_ERROR);
    markup_printf(out, " %s</h3>\n<ul>\n", of_run->count ? "The run as a whole" : "Not measured");
    for (size_t i = 0; i < of_run->count; i++)
        markup_printf(out, "<li>%s</li>\n", of_run->items[i]);
    for (size_t i = 0; i < outline->unmeasured_count && i < LISTED_ERRORS; i++) {
        const struct unmeasured *item = &outline->unmeasured[i];
        markup_printf(out, "<li><a href=\"%s\"><b><bdi>%s</bdi></b></a>: %s</li>\n",
                      page_link(outline, item->scene), item->place, item->why);
    }
    if (outline->unmeasured_count > LISTED_ERRORS)
        markup_printf(out, "<li class=\"faint\">and %zu more</li>\n",
                      outline->unmeasured_count - LISTED_ERRORS);
    buffer_add_text(out, "</ul></div>\n");
}

/* False for a check that only its own words can tell, such as a suspect or a drift. */
static bool add_figures(struct buffer *out, const struct finding *finding, struct arena *arena)
{
    const struct check *check = finding->check;
    const char *margin = check_margin_text(check, arena);
    bool is_budget = check->kind == CHECK_BUDGET;
    if (!*margin || check->verdict == VERDICT_ERROR || !(is_budget || check_is_failing(check)))
        return false;
    markup_printf(out, "<b>%s</b> is %s (%s), <span class=\"toned\">%s%s</span>",
                  check_subject(check, arena), check_value_text(check, arena),
                  finding_limit_text(finding, arena), is_budget ? "" : "a regression of ", margin);
    return true;
}

static void add_problem(struct buffer *out, struct finding_group problem, bool names_devices,
                        const struct outline *outline)
{
    struct arena *arena = outline->arena;
    const struct finding *worst = problem.items;
    const struct check *check = worst->check;
    markup_printf(out, "<li class=\"%s\">", verdict_name(check->verdict));
    bool has_figures = add_figures(out, worst, arena);
    if (!has_figures)
        markup_printf(out, "%s", finding_message(worst));
    page_add_origin(out, worst);
    const char *others = group_others_text(problem, arena);
    if (names_devices)
        markup_printf(out, "<br><small>On <a href=\"%s\"><bdi>%s</bdi></a>%s%s</small>",
                      page_link(outline, worst->scene), worst->scene->key.device,
                      others ? ", and " : "", others ? others : "");
    if (has_figures && check->range.last_good)
        markup_printf(out, "<br><small>Last good commit <code>%s</code></small>",
                      short_commit(check->range.last_good, arena));
    page_add_commits(out, check, outline->result->identity.repo_url, arena);
    if (has_figures && check->origin.text)
        markup_printf(out, "<br><small>%s</small>", check->origin.text);
    buffer_add_text(out, "</li>\n");
}

/* Devices can differ in their problems, so each that is shown gives its first fix. */
static void add_advice(struct buffer *out, struct finding_groups problems, struct arena *arena)
{
    struct text_list given = {0};
    for (size_t i = 0; i < problems.count; i++) {
        const struct scene_result *scene = problems.items[i].items->scene;
        const struct fix *fix = scene->diagnosis.fixes;
        size_t before = given.count;
        if (scene->diagnosis.fix_count && scene->verdict != VERDICT_ERROR)
            text_list_add_once(&given, arena, fix->title);
        if (given.count > before)
            markup_printf(out, "<p><b>%s.</b> %s</p>\n", fix->title, fix->advice);
    }
}

static void add_bisect_command(struct buffer *out, struct finding_group findings)
{
    size_t i = 0;
    while (i < findings.count && !findings.items[i].check->range.bisect_command)
        i++;
    if (i < findings.count)
        markup_printf(out,
                      "<details><summary>Find the commit</summary><small>" BISECT_INTRODUCTION
                      "</small><pre>%s</pre></details>\n",
                      findings.items[i].check->range.bisect_command);
}

/* One scene on all its devices. The chart, the log and what moved are those of the worst. */
static void add_card(struct buffer *out, struct finding_group findings,
                     const struct outline *outline)
{
    struct arena *arena = outline->arena;
    const struct scene_result *scene = findings.items->scene;
    struct text_list devices = group_devices(findings, arena);
    markup_printf(out, "<div class=\"card first %s\"><div><h3>", verdict_name(scene->verdict));
    html_badge(out, scene->verdict);
    markup_printf(
        out, " <a href=\"%s\"><bdi>%s</bdi> on <bdi>%s</bdi></a> <small>%s</small></h3>\n<ul>\n",
        page_link(outline, scene), scene->key.scene, device_list_text(devices, arena),
        scene_remark(scene));
    struct finding_groups problems =
        findings_group(findings, findings_share_problem, PROBLEMS_PER_CARD, arena);
    for (size_t i = 0; i < problems.count; i++)
        add_problem(out, problems.items[i], devices.count > 1, outline);
    if (problems.left_out)
        markup_printf(out, "<li class=\"faint\">and %zu more</li>\n", problems.left_out);
    buffer_add_text(out, "</ul>\n");
    add_advice(out, problems, arena);
    if (scene->verdict == VERDICT_FAIL && scene_is_diagnosed(scene))
        markup_printf(out, "<p><small>%s</small></p>\n", scene->diagnosis.summary);
    const char *moved = moved_line(&scene->moved, arena);
    if (moved)
        markup_printf(out, "<p><small>%s.</small></p>\n", moved);
    page_add_log_lines(out, &scene->log, FIRST_LOG_LINES);
    add_bisect_command(out, findings);
    buffer_add_text(out, "</div>\n");
    if (!page_add_blamed_passes(out, scene, arena))
        page_add_timeline(out, findings.items, arena);
    buffer_add_text(out, "</div>\n");
}

void page_add_fix_first(struct buffer *out, const struct outline *outline)
{
    if (!outline->problem_count && !outline->result->errors.count)
        return;
    buffer_add_text(out, "<h2>Fix first</h2>\n");
    add_errors(out, outline);
    /* A card could add nothing to an error but the game's log. */
    struct finding_group shown = {0};
    for (size_t i = 0; i < outline->problem_count; i++) {
        const struct finding *finding = &outline->findings[i];
        if (finding->check->verdict != VERDICT_ERROR || finding->scene->log.lines.count)
            *ARENA_PUSH(outline->arena, shown.items, shown.count) = *finding;
    }
    struct finding_groups cards =
        findings_group(shown, findings_share_scene, MOST_CARDS, outline->arena);
    for (size_t i = 0; i < cards.count; i++)
        add_card(out, cards.items[i], outline);
    if (cards.left_out)
        markup_printf(out, "<p class=\"faint\">The scenes below, worst first, have %s.</p>\n",
                      count_of((double)cards.left_out, "more problem", outline->arena));
    if (outline->accept_command)
        markup_printf(out, "<p class=\"faint\">" ACCEPT_INTRODUCTION " <code>%s</code></p>\n",
                      outline->accept_command);
}
