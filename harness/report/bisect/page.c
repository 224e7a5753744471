#include "report/bisect/reports.h"
#include "report/html/chart.h"
#include "report/html/html.h"
#include "report/html/page_passes.h"
#include "report/html/screenshot.h"
#include "report/repository.h"
#include "report/wording.h"
#include "text/date.h"

struct bisect_page {
    struct buffer *out;
    const struct bisection *bisection;
    const struct commit *first_bad;
    const char *folder;
    struct arena *arena;
};

static void add_link(const struct bisect_page *page, const char *text, const char *url)
{
    if (url)
        markup_printf(page->out, "<a href=\"%s\">%s</a>", url, text);
    else
        markup_printf(page->out, "%s", text);
}

static void add_hash(const struct bisect_page *page, const struct commit *commit)
{
    buffer_add_text(page->out, "<code>");
    add_link(page, short_commit(commit->id, page->arena),
             repository_commit_url(page->bisection->repo_url, commit->id, page->arena));
    buffer_add_text(page->out, "</code>");
}

static void add_chart(const struct bisect_page *page)
{
    const struct bisection *bisection = page->bisection;
    struct build_rows rows = bisection_rows(bisection, page->arena);
    struct chart_point *points = NULL;
    size_t count = 0;
    for (size_t row = 0; row < rows.count; row++) {
        size_t place = rows.items[row].place;
        for (size_t i = 0; i < bisection->try_count; i++)
            if (bisection->search.samples[i].commit == place)
                *ARENA_PUSH(page->arena, points, count) =
                    (struct chart_point){(double)place, bisection->search.samples[i].value};
    }
    if (bisection->step.summary.captures == 0)
        return;
    struct commit_span span = bisection->step.candidates;
    struct chart_mark mark = {.x = (double)span.to, .label = "first bad", .bad = true};
    struct chart_band band = {(double)span.from, (double)span.to,
                              bisection_value(bisection, span.from).value,
                              bisection_value(bisection, span.to).value};
    struct chart chart = {.description = bisection_scope(bisection, page->arena),
                          .unit = bisection->limit->key.metric->unit,
                          .in_commits = true,
                          .points = points,
                          .point_count = count,
                          .bands = &band,
                          .band_count = bisection->has_change,
                          .marks = &mark,
                          .mark_count = page->first_bad != NULL};
    buffer_add_text(page->out, "<figure>");
    chart_add(page->out, &chart);
    markup_printf(page->out,
                  "<figcaption class=\"faint\"><bdi>%s</bdi> over the commits after the good one. "
                  "A dot is a capture, and a cross is a try that failed.%s</figcaption></figure>\n",
                  bisection_subject(bisection, page->arena),
                  bisection->has_change ? " The shaded box holds the change." : "");
}

static void add_answer(const struct bisect_page *page)
{
    struct buffer *out = page->out;
    const struct commit *commit = page->first_bad;
    buffer_add_text(out, "<div class=\"card scene\"><div class=\"split even\"><div>\n");
    if (commit) {
        markup_printf(out, "<h3><bdi>%s</bdi></h3>\n<p>", commit->subject);
        add_hash(page, commit);
        markup_printf(out, " by <b><bdi>%s</bdi></b> on %s</p>\n", commit->author,
                      date_format_day(commit->date).text);
    }
    struct text_list findings = bisection_findings(page->bisection, page->arena);
    for (size_t i = 0; i < findings.count; i++)
        markup_printf(out, "<p>%s</p>\n", findings.items[i]);
    struct text_list moved = bisection_moved_lines(page->bisection, page->arena);
    if (moved.count)
        buffer_add_text(out, "<h4>What else moved</h4>\n");
    html_list(out, "moved", &moved);
    buffer_add_text(out, "</div>\n");
    add_chart(page);
    buffer_add_text(out, "</div></div>\n");
}

static void begin_table(const struct bisect_page *page, const char *const *headings)
{
    buffer_add_text(page->out, "<div class=\"rows\">");
    html_table_begin(page->out, headings);
}

static void end_table(const struct bisect_page *page)
{
    html_table_end(page->out);
    buffer_add_text(page->out, "</div>\n");
}

/* Starts a row with a cell for the commit. */
static void begin_row(const struct bisect_page *page, size_t place, const char *remark)
{
    const struct commit *commit = &page->bisection->commits.items[place];
    markup_printf(page->out, "<tr bgcolor=\"%s\"><td><small>%zu</small> ",
                  page->first_bad && place == page->bisection->step.candidates.to
                      ? html_tint(VERDICT_FAIL)
                      : "#ffffff",
                  place);
    add_hash(page, commit);
    markup_printf(page->out, " <bdi>%s</bdi> <small><bdi>%s</bdi>%s%s</small></td>",
                  commit->subject, commit->author, *remark ? " · " : "", remark);
}

static void add_candidates(const struct bisect_page *page)
{
    const struct bisection *bisection = page->bisection;
    const struct commit *commits = bisection->commits.items;
    struct commit_span span = bisection->step.candidates;
    bool is_short = span.to - span.from <= LISTED_CANDIDATES;
    markup_printf(page->out, "<details class=\"card\"%s><summary><h3>", is_short ? " open" : "");
    add_link(page, count_of((double)(span.to - span.from), "candidate", page->arena),
             repository_range_url(bisection->repo_url, commits[span.from].id, commits[span.to].id,
                                  page->arena));
    buffer_add_text(page->out, "</h3></summary>\n");
    begin_table(page, HTML_HEADINGS("Commit", ">Date"));
    for (size_t i = span.from + 1; i <= span.to; i++) {
        begin_row(page, i, "");
        markup_printf(page->out, "<td align=\"right\">%s</td></tr>\n",
                      date_format_day(commits[i].date).text);
    }
    end_table(page);
    buffer_add_text(page->out, "</details>\n");
}

static void add_screenshot(const struct bisect_page *page, const char *path, const char *when,
                           size_t place)
{
    const char *link = link_within(path, page->folder, page->arena);
    if (!link)
        return;
    markup_printf(page->out,
                  "<figure class=\"shot\"><a href=\"%s\"><img src=\"%s\" width=\"320\" "
                  "alt=\"Screenshot: %s\"></a>\n<figcaption class=\"faint\">%s, at ",
                  link, link, when, when);
    add_hash(page, &page->bisection->commits.items[place]);
    buffer_add_text(page->out, "</figcaption></figure>\n");
}

static void add_change(const struct bisect_page *page)
{
    const struct bisection *bisection = page->bisection;
    struct commit_span span = bisection->step.candidates;
    buffer_add_text(page->out, "<h2>Before and after</h2>\n<div class=\"card scene fail\">\n");
    page_add_blamed_passes(page->out, &bisection->after, page->arena);
    page_add_passes(page->out, &bisection->after, page->arena);
    buffer_add_text(page->out, "<div class=\"split even\">");
    add_screenshot(page, bisection->screenshot_before, "Before", span.from);
    add_screenshot(page, bisection->after.screenshot, "After", span.to);
    buffer_add_text(page->out, "</div></div>\n");
}

static void add_builds(const struct bisect_page *page)
{
    struct build_rows rows = bisection_rows(page->bisection, page->arena);
    if (rows.count == 0)
        return;
    buffer_add_text(page->out, "<h2>Every build tried</h2>\n");
    begin_table(page, HTML_HEADINGS("Commit", ">Value", ">Change", ">Mean of"));
    for (size_t i = 0; i < rows.count; i++) {
        const struct build_row *row = &rows.items[i];
        size_t count = row->summary->mean.count;
        begin_row(page, row->place, row->remark);
        markup_printf(page->out,
                      "<td align=\"right\"><b>%s</b></td><td align=\"right\">%s</td>"
                      "<td align=\"right\"><small>%s</small></td></tr>\n",
                      row->value, row->change,
                      count ? count_of((double)count, "capture", page->arena) : "");
    }
    end_table(page);
}

void bisection_add_page(struct buffer *out, const struct bisection *bisection, const char *folder)
{
    struct arena arena = {0};
    struct bisect_page page = {out, bisection, bisection_first_bad(bisection), folder, &arena};
    const char *headline = bisection_headline(bisection, &arena);
    html_begin(out, arena_printf(&arena, "%s: %s", bisection->title, headline), "");
    markup_printf(out,
                  "<header class=\"banner %s\">\n<h1><bdi>%s</bdi>: %s</h1>\n"
                  "<p class=\"faint\">%s</p>\n</header>\n",
                  page.first_bad ? "fail" : "error", bisection->title, headline,
                  bisection_scope(bisection, &arena));
    add_answer(&page);
    if (!page.first_bad)
        add_candidates(&page);
    if (bisection->after.passes.count || bisection->after.screenshot)
        add_change(&page);
    add_builds(&page);
    html_list(out, "notes", &bisection->notes);
    html_end(out);
    arena_release(&arena);
}
