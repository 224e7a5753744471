#include "report/trend/timeline.h"

#include <math.h>
#include <stdlib.h>

#include "report/escape.h"
#include "text/date.h"

/* It has no viewBox, so that it fits a phone without shrinking its text or its links. */

enum { SLOTS = 200, TALLEST = 54, AXIS = 88, HEIGHT = 176 };
/* The margin on each side in percent, and the width of a link in pixels, which is WCAG's least. */
enum { MARGIN = 4, LINK_WIDTH = 24 };

/* Each rank has what those below it have, and takes more room. */
enum rank { BAR_ONLY, LINK_ON_DESKTOP, LINK_AND_DESKTOP_LABEL, LABEL_ALWAYS };
/* In slots, of which one is 1.4 px wide on a phone, and at least 2.8 px on a desktop. */
static const int rank_room[] = {
    [LINK_ON_DESKTOP] = 10, [LINK_AND_DESKTOP_LABEL] = 19, [LABEL_ALWAYS] = 52};

/* The ranges of one direction that fall on one slot. */
struct bar {
    const struct trend_range *heaviest;
    size_t changes;
    size_t standing;
    enum rank rank;
};

struct bar_chart {
    struct trend_page *page;
    int64_t first_date;
    double span;
    struct bar bars[2][SLOTS + 1]; /* better, then worse */
    size_t most_changes;
};

static double share_of(const struct bar_chart *chart, int64_t date)
{
    return (double)(date - chart->first_date) / chart->span;
}

static double across(const struct bar_chart *chart, int64_t date)
{
    return MARGIN + (100 - 2 * MARGIN) * share_of(chart, date);
}

static void count_range(struct bar_chart *chart, const struct trend_range *range)
{
    size_t slot = (size_t)(SLOTS * share_of(chart, range->first_after->date));
    struct bar *bar = &chart->bars[range->worse][slot];
    if (!bar->heaviest || range->weight > bar->heaviest->weight)
        bar->heaviest = range;
    bar->changes += range->count;
    bar->standing += range->confirmed ? range->standing : 0;
    if (bar->changes > chart->most_changes)
        chart->most_changes = bar->changes;
}

static double height_of(const struct bar_chart *chart, size_t changes)
{
    return changes ? 3 + (TALLEST - 3) * (double)changes / (double)chart->most_changes : 0;
}

/* From the tallest down, each bar of the rank below is raised unless another is in its way. */
static void raise_bars(struct bar *bars, enum rank rank)
{
    bool taken[SLOTS + 1] = {0};
    for (;;) {
        int best = -1;
        for (int i = 0; i <= SLOTS; i++)
            if (!taken[i] && bars[i].changes && bars[i].rank + 1 == rank &&
                (best < 0 || bars[i].changes >= bars[best].changes))
                best = i;
        if (best < 0)
            return;
        bars[best].rank = rank;
        for (int i = 0; i <= SLOTS; i++)
            taken[i] |= abs(i - best) < rank_room[rank];
    }
}

static void add_box(struct buffer *out, double x, double height, bool worse, const char *fill)
{
    markup_printf(out,
                  "<rect x=\"%.2f%%\" y=\"%.1f\" width=\"0.44%%\" height=\"%.1f\" fill=\"%s\"/>",
                  x - 0.22, worse ? AXIS - height : AXIS, height, fill);
}

static const char *colour_of(const struct trend_range *range)
{
    return range->worse ? "#b3261e" : "#1a7f37";
}

static void add_bar(struct bar_chart *chart, const struct bar *bar)
{
    struct buffer *out = &chart->page->out;
    const struct trend_range *range = bar->heaviest;
    double x = across(chart, range->first_after->date);
    add_box(out, x, height_of(chart, bar->changes), range->worse,
            range->worse ? "#eab4b0" : "#a9d5b4");
    if (bar->standing)
        add_box(out, x, height_of(chart, bar->standing), range->worse, colour_of(range));
}

static void add_link(struct bar_chart *chart, const struct bar *bar)
{
    struct trend_page *page = chart->page;
    const struct trend_range *range = bar->heaviest;
    struct date_text day = date_format_day(range->first_after->date);
    double x = across(chart, range->first_after->date);
    markup_printf(
        &page->out,
        "<a class=\"%s\" href=\"%s\"><title>%s: %zu %s</title><rect x=\"%.2f%%\" y=\"%d\" "
        "width=\"%d\" height=\"%d\" transform=\"translate(-%d)\" fill-opacity=\"0\"/>",
        bar->rank == LINK_ON_DESKTOP ? "desktop" : "",
        trend_link(page, trend_range_file(page, range)), day.text, bar->changes,
        range->worse ? "worse" : "better", x, range->worse ? 0 : AXIS, LINK_WIDTH, AXIS,
        LINK_WIDTH / 2);
    bool labelled = bar->rank >= LINK_AND_DESKTOP_LABEL && bar->changes > chart->most_changes / 5;
    for (int line = 0; labelled && line < 2; line++) {
        double distance = height_of(chart, bar->changes) + 4 + 13 * line;
        markup_printf(
            &page->out,
            "<text class=\"%s\" x=\"%.2f%%\" y=\"%.0f\" text-anchor=\"middle\" fill=\"%s\" "
            "stroke=\"#fff\" stroke-width=\"3\" paint-order=\"stroke\">%s</text>",
            bar->rank == LABEL_ALWAYS ? "" : "desktop", x,
            range->worse ? AXIS - distance : AXIS + distance + 9, colour_of(range),
            line ? day.text : arena_printf(&page->arena, "%zu", bar->changes));
    }
    buffer_add_text(&page->out, "</a>\n");
}

/* The links lie over all the bars, in date order, which is the order of the keyboard's focus. */
static void add_bars(struct bar_chart *chart)
{
    for (size_t side = 0; side < 2; side++) {
        for (enum rank rank = LINK_ON_DESKTOP; rank <= LABEL_ALWAYS; rank++)
            raise_bars(chart->bars[side], rank);
        for (size_t i = 0; i <= SLOTS; i++)
            if (chart->bars[side][i].changes)
                add_bar(chart, &chart->bars[side][i]);
    }
    for (size_t i = 0; i <= SLOTS; i++) {
        const struct bar *first = &chart->bars[true][i];
        const struct bar *second = &chart->bars[false][i];
        bool swapped = first->rank && second->rank &&
                       second->heaviest->first_after->date < first->heaviest->first_after->date;
        for (int turn = 0; turn < 2; turn++) {
            const struct bar *bar = turn == swapped ? first : second;
            if (bar->rank)
                add_link(chart, bar);
        }
    }
}

void trend_add_timeline(struct trend_page *page)
{
    const struct trend *trend = page->trend;
    int64_t last_date = trend_newest_run(trend)->date;
    struct bar_chart chart = {.page = page, .first_date = trend->runs[0]->date};
    chart.span = fmax(1, (double)(last_date - chart.first_date));
    for (size_t i = 0; i < trend->range_count; i++)
        count_range(&chart, &trend->ranges[i]);
    markup_printf(
        &page->out,
        "<figure class=\"card timeline\"><figcaption><b>Series that changed</b> from %s "
        "to %s: worse above the line, better below. <span class=\"faint\">The solid part "
        "of a bar still stands.</span></figcaption>\n"
        "<svg role=\"group\" aria-label=\"Changes by date\" width=\"100%%\" height=\"%d\" "
        "overflow=\"visible\" font-family=\"sans-serif\" font-size=\"12\">"
        "<line x1=\"%d%%\" x2=\"%d%%\" y1=\"%d\" y2=\"%d\" stroke=\"#9aa3ad\"/>\n",
        date_format_day(chart.first_date).text, date_format_day(last_date).text, HEIGHT, MARGIN,
        100 - MARGIN, AXIS, AXIS);
    add_bars(&chart);
    buffer_add_text(&page->out, "</svg></figure>\n");
}
