#include "base/terminal.h"
#include "report/bisect/reports.h"
#include "report/blamed.h"
#include "report/repository.h"
#include "report/wording.h"
#include "text/date.h"

static void print_builds(const struct bisection *bisection, FILE *out, struct arena *arena)
{
    struct build_rows rows = bisection_rows(bisection, arena);
    struct table table = {.columns = "rlrrrl", .indent = 2};
    table_head(&table, HEADINGS("#", "Commit", "Captures", "Value", "Change", "Remark"));
    for (size_t i = 0; i < rows.count; i++) {
        const struct build_row *row = &rows.items[i];
        enum tone tone = row->commit == bisection_first_bad(bisection) ? TONE_BAD : TONE_PLAIN;
        table_cell(&table, TONE_FAINT, "%zu", row->place);
        table_cell(&table, tone, "%s", short_commit(row->commit->id, arena));
        table_cell(&table, TONE_PLAIN, "%zu", row->summary->captures);
        table_cell(&table, tone, "%s", row->value);
        table_cell(&table, tone, "%s", row->change);
        table_cell(&table, row->summary->failures ? TONE_WARN : tone, "%s", row->remark);
    }
    table_finish(&table, out);
}

static void print_list(FILE *out, const char *heading, struct text_list lines)
{
    if (lines.count)
        fprintf(out, "\n%s\n", heading);
    for (size_t i = 0; i < lines.count; i++)
        terminal_line(out, TONE_PLAIN, 2, "%s", lines.items[i]);
}

static struct text_list candidate_lines(const struct bisection *bisection, struct arena *arena)
{
    struct commit_span span = bisection->step.candidates;
    struct text_list lines = {0};
    for (size_t i = span.from + 1; i <= span.to && lines.count < LISTED_CANDIDATES; i++) {
        const struct commit *commit = &bisection->commits.items[i];
        text_list_addf(&lines, arena, "%s %s (%s)", short_commit(commit->id, arena),
                       commit->subject, commit->author);
    }
    if (span.to - span.from > LISTED_CANDIDATES)
        text_list_addf(&lines, arena, "and %zu more", span.to - span.from - LISTED_CANDIDATES);
    return lines;
}

void bisection_print(const struct bisection *bisection, FILE *out)
{
    struct arena arena = {0};
    const struct commit *first_bad = bisection_first_bad(bisection);
    fputc('\n', out);
    terminal_line(out, TONE_STRONG, 0, "%s", bisection_scope(bisection, &arena));
    print_builds(bisection, out, &arena);
    fputc('\n', out);
    terminal_line(out, first_bad ? TONE_BAD : TONE_ERROR, 0, "%s: %s", bisection->title,
                  bisection_headline(bisection, &arena));
    if (first_bad) {
        const char *url = repository_commit_url(bisection->repo_url, first_bad->id, &arena);
        terminal_line(out, TONE_STRONG, 2, "%s", first_bad->subject);
        terminal_line(out, TONE_PLAIN, 2, "by %s on %s%s%s", first_bad->author,
                      date_format_day(first_bad->date).text, url ? ", " : "", url ? url : "");
    }
    struct text_list findings = bisection_findings(bisection, &arena);
    for (size_t i = 0; i < findings.count; i++)
        terminal_line(out, TONE_PLAIN, 2, "%s", findings.items[i]);
    if (!first_bad)
        print_list(out, "Candidates", candidate_lines(bisection, &arena));
    print_list(out, "The passes to blame", blame_lines(&bisection->blame, &arena));
    print_list(out, "What else moved", bisection_moved_lines(bisection, &arena));
    terminal_lines(out, TONE_FAINT, "Note", &bisection->notes);
    arena_release(&arena);
}
