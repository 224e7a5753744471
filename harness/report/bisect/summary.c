#include "report/bisect/reports.h"
#include "report/blamed.h"
#include "report/escape.h"
#include "report/repository.h"
#include "report/wording.h"
#include "text/date.h"

/* A comment on GitHub takes 65,536 characters. */
enum { LISTED_BUILDS = 60 };

static void add_link(struct buffer *out, const char *text, const char *url)
{
    markdown_printf(out, url ? "[%s](" : "%s", text);
    if (url)
        buffer_printf(out, "%s)", url);
}

static void add_hash(struct buffer *out, const struct bisection *bisection,
                     const struct commit *commit, struct arena *arena)
{
    add_link(out, short_commit(commit->id, arena),
             repository_commit_url(bisection->repo_url, commit->id, arena));
}

static void add_candidates(struct buffer *out, const struct bisection *bisection,
                           struct arena *arena)
{
    struct commit_span span = bisection->step.candidates;
    const struct commit *commits = bisection->commits.items;
    bool is_found = bisection_first_bad(bisection) != NULL;
    if (!is_found) {
        buffer_add_text(out, "**");
        add_link(out, count_of((double)(span.to - span.from), "candidate", arena),
                 repository_range_url(bisection->repo_url, commits[span.from].id,
                                      commits[span.to].id, arena));
        buffer_add_text(out, "**\n\n");
    }
    for (size_t i = span.from + 1; i <= span.to && i <= span.from + LISTED_CANDIDATES; i++) {
        buffer_add_text(out, is_found ? "> " : "- ");
        add_hash(out, bisection, &commits[i], arena);
        markdown_printf(out, " %s · %s · %s\n", commits[i].subject, commits[i].author,
                        date_format_day(commits[i].date).text);
    }
    if (span.to - span.from > LISTED_CANDIDATES)
        markdown_printf(out, "- and %zu more\n", span.to - span.from - LISTED_CANDIDATES);
}

static void add_section(struct buffer *out, const char *heading, struct text_list lines)
{
    for (size_t i = 0; i < lines.count; i++) {
        if (i == 0)
            markdown_printf(out, "\n**%s**\n\n", heading);
        markdown_printf(out, "- %s\n", lines.items[i]);
    }
}

static void add_builds(struct buffer *out, const struct bisection *bisection, struct arena *arena)
{
    struct build_rows rows = bisection_rows(bisection, arena);
    if (rows.count == 0)
        return;
    buffer_add_text(out, "\n<details><summary>Every build tried</summary>\n\n"
                         "| # | Commit | Captures | Value | Change | Remark |\n"
                         "|--:|---|--:|--:|--:|---|\n");
    for (size_t i = 0; i < rows.count && i < LISTED_BUILDS; i++) {
        const struct build_row *row = &rows.items[i];
        markdown_printf(out, "| %zu | ", row->place);
        add_hash(out, bisection, row->commit, arena);
        markdown_printf(out, " | %zu | %s | %s | %s |\n", row->summary->captures, row->value,
                        row->change, row->remark);
    }
    if (rows.count > LISTED_BUILDS)
        markdown_printf(out, "\n%s has the other %zu.\n", BISECT_PAGE, rows.count - LISTED_BUILDS);
    buffer_add_text(out, "\n</details>\n");
}

void bisection_add_summary(struct buffer *out, const struct bisection *bisection)
{
    struct arena arena = {0};
    markdown_printf(out, "## %s: %s\n\n%s\n\n", bisection->title,
                    bisection_headline(bisection, &arena), bisection_scope(bisection, &arena));
    add_candidates(out, bisection, &arena);
    struct text_list findings = bisection_findings(bisection, &arena);
    for (size_t i = 0; i < findings.count; i++)
        markdown_printf(out, "\n%s\n", findings.items[i]);
    add_section(out, "The passes to blame", blame_lines(&bisection->blame, &arena));
    add_section(out, "What else moved", bisection_moved_lines(bisection, &arena));
    add_section(out, "Notes", bisection->notes);
    add_builds(out, bisection, &arena);
    arena_release(&arena);
}
