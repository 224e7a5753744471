#include "report/print_diff.h"

#include <math.h>

#include "base/terminal.h"
#include "report/print.h"
#include "report/wording.h"

enum { SHOWN_CHANGES = 25, SHOWN_FUNCTIONS = 10 };

static void add_change_row(struct table *table, const struct figure_change *change)
{
    enum unit unit = change->figure.metric->unit;
    enum tone tone = change->worse ? TONE_BAD : TONE_GOOD;
    table_cell(table, tone, "%s", change->worse ? "worse" : "better");
    table_cell(table, TONE_PLAIN, "%s", change->key.device);
    table_cell(table, TONE_PLAIN, "%s", change->key.scene);
    table_cell(table, TONE_PLAIN, "%s", change->key.pass ? change->key.pass : "");
    table_cell(table, TONE_PLAIN, "%s", figure_title(change->figure, &table->arena));
    table_cell(table, TONE_PLAIN, "%s", quantity_format(change->before, unit).text);
    table_cell(table, TONE_PLAIN, "%s", quantity_format(change->after, unit).text);
    if (change->before == 0)
        table_cell(table, tone, "from 0");
    else
        table_cell(table, tone, "%+.1f%%",
                   100 * (change->after - change->before) / fabs(change->before));
}

static void print_grown_functions(const struct diff *diff, FILE *out)
{
    struct table table = {.columns = "llrrl"};
    table_head(&table, HEADINGS("DEVICE", "SCENE", "OLD", "NEW", "FUNCTION THAT GREW"));
    for (size_t i = 0; i < diff->function_count && i < SHOWN_FUNCTIONS; i++) {
        const struct function_change *change = &diff->functions[i];
        table_cell(&table, TONE_PLAIN, "%s", change->key.device);
        table_cell(&table, TONE_PLAIN, "%s", change->key.scene);
        table_cell(&table, TONE_PLAIN, "%.1f%%", change->before_share);
        table_cell(&table, TONE_PLAIN, "%.1f%%", change->after_share);
        table_cell(&table, TONE_PLAIN, "%s", change->name);
    }
    if (diff->function_count)
        fputc('\n', out);
    table_finish(&table, out);
}

static void print_blamed_changes(const struct diff *diff, FILE *out)
{
    struct arena arena = {0};
    struct text_list models = {0};
    for (size_t i = 0; i < diff->change_count && i < SHOWN_CHANGES; i++) {
        const struct figure_change *change = &diff->changes[i];
        if (change->figure.metric->is_model)
            text_list_add_once(&models, &arena, model_caveat(change->figure.metric, &arena));
        if (!change->blame.count)
            continue;
        fputc('\n', out);
        terminal_line(out, TONE_PLAIN, 0, "%s in %s", figure_title(change->figure, &arena),
                      scene_key_text(change->key, &arena));
        report_print_blame(out, 2, &change->blame, &arena);
    }
    terminal_lines(out, TONE_FAINT, "host", &models);
    arena_release(&arena);
}

void report_print_diff(const struct diff *diff, FILE *out)
{
    struct table table = {.columns = "lllllrrr"};
    table_head(&table,
               HEADINGS("", "DEVICE", "SCENE", "RENDER PASS", "METRIC", "OLD", "NEW", "CHANGE"));
    for (size_t i = 0; i < diff->change_count && i < SHOWN_CHANGES; i++)
        add_change_row(&table, &diff->changes[i]);
    table_finish(&table, out);
    if (diff->change_count > SHOWN_CHANGES)
        terminal_line(out, TONE_FAINT, 0, "and %zu of less weight; --json has them all",
                      diff->change_count - SHOWN_CHANGES);
    if (!diff->change_count && !diff->errors.count)
        terminal_line(out, TONE_PLAIN, 0, "no metric changed");
    print_grown_functions(diff, out);
    print_blamed_changes(diff, out);
    terminal_lines(out, TONE_FAINT, "note", &diff->notes);
    terminal_lines(out, TONE_ERROR, "error", &diff->errors);
}
