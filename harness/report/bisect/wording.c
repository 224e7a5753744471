#include "report/bisect/wording.h"

#include <limits.h>
#include <string.h>

#include "gate/gate.h"
#include "report/wording.h"

static const struct {
    const char *name;
    const char *words; /* what it does, or how it ended */
} states[SEARCH_STATE_COUNT] = {
    [SEARCH_COMPARING_ENDS] = {"stopped", "Comparing the ends of"},
    [SEARCH_NARROWING] = {"stopped", "Narrowing"},
    [SEARCH_CONFIRMING] = {"stopped", "Confirming"},
    [SEARCH_FOUND] = {"found", "is the first bad commit"},
    [SEARCH_SAME_ENDS] = {"same_ends", "the good and the bad commit do not differ"},
    [SEARCH_BETTER_END] = {"better_end", "the bad commit is the better one"},
    [SEARCH_BROKEN_END] = {"broken_end", "an end of the range cannot be measured"},
    [SEARCH_BLOCKED] = {"blocked", "the builds around the step cannot be measured"},
    [SEARCH_SPREAD] = {"spread", "the change is spread over several commits"},
    [SEARCH_TOO_NOISY] = {"too_noisy", "no commit stands out from the noise"},
};

static const char *name_at(const struct bisection *bisection, size_t place, struct arena *arena)
{
    return short_commit(bisection->commits.items[place].id, arena);
}

static enum unit unit_of(const struct bisection *bisection)
{
    return bisection->limit->key.metric->unit;
}

const char *bisection_subject(const struct bisection *bisection, struct arena *arena)
{
    const struct limit *limit = bisection->limit;
    return check_subject(
        &(struct check){.name = limit->name, .pass = bisection->key.pass, .limit = limit}, arena);
}

const char *next_try_text(const struct bisection *bisection, struct arena *arena)
{
    const struct search_step *step = &bisection->step;
    return arena_printf(arena, "%s %s: %s %s", states[step->state].words,
                        count_of((double)(step->bracket.to - step->bracket.from), "commit", arena),
                        name_at(bisection, step->commit, arena),
                        bisection->commits.items[step->commit].subject);
}

const char *last_try_text(const struct bisection *bisection, struct arena *arena)
{
    size_t last = bisection->try_count - 1;
    struct optional value = bisection->search.samples[last].value;
    if (!value.present)
        return arena_printf(arena, "not measured: %s", bisection->tries[last].failure);
    return arena_printf(arena, "%s is %s", bisection_subject(bisection, arena),
                        quantity_format(value.value, unit_of(bisection)).text);
}

const char *bisection_outcome(const struct bisection *bisection)
{
    return states[bisection->step.state].name;
}

const struct commit *bisection_first_bad(const struct bisection *bisection)
{
    const struct search_step *step = &bisection->step;
    return step->state == SEARCH_FOUND ? &bisection->commits.items[step->candidates.to] : NULL;
}

const char *bisection_headline(const struct bisection *bisection, struct arena *arena)
{
    const struct commit *first_bad = bisection_first_bad(bisection);
    const char *words = states[bisection->step.state].words;
    if (first_bad)
        return arena_printf(arena, "%s %s", short_commit(first_bad->id, arena), words);
    return search_is_over(bisection->step.state) ? words : "the search did not finish";
}

const char *bisection_scope(const struct bisection *bisection, struct arena *arena)
{
    size_t builds = 0;
    for (size_t i = 0; i < bisection->commits.count; i++)
        builds += bisection->step.summary.commits[i].captures > 0;
    return arena_printf(
        arena, "%s in %s on %s · %s · %s of %s%s%s", bisection_subject(bisection, arena),
        bisection->key.scene, bisection->key.device,
        count_of((double)bisection->commits.count - 1, "commit", arena),
        count_of((double)bisection->step.summary.captures, "capture", arena),
        count_of((double)builds, "build", arena), bisection->serial ? " · phone " : "",
        bisection->serial ? bisection->serial : "");
}

/* "" where there is nothing to divide by. */
static const char *change_text(double before, double after, struct arena *arena)
{
    if (before == 0)
        return "";
    const char *size = percent_text((after - before) / before, arena);
    return arena_printf(arena, "%s%s", after > before ? "+" : after < before ? "-" : "", size);
}

/* "212 at 4f2a91c03b and 312 at 77e01b2c9d (+47%)" */
static const char *span_text(const struct bisection *bisection, struct commit_span span,
                             struct arena *arena)
{
    double before = bisection_value(bisection, span.from).value;
    double after = bisection_value(bisection, span.to).value;
    enum unit unit = unit_of(bisection);
    int digits = digits_to_tell_apart(before, after, unit);
    const char *change = before == after ? "" : change_text(before, after, arena);
    return arena_printf(
        arena, "%s at %s and %s at %s%s", quantity_format_digits(before, unit, digits).text,
        name_at(bisection, span.from, arena), quantity_format_digits(after, unit, digits).text,
        name_at(bisection, span.to, arena), *change ? arena_printf(arena, " (%s)", change) : "");
}

static void add_figures(struct text_list *lines, const struct bisection *bisection,
                        struct arena *arena)
{
    const struct search_step *step = &bisection->step;
    struct commit_span span = step->candidates;
    if (!bisection_value(bisection, span.from).present ||
        !bisection_value(bisection, span.to).present)
        return;
    const char *noise =
        step->summary.noise > 0
            ? arena_printf(arena, " Captures of one build vary by %s (standard deviation).",
                           quantity_format_digits(step->summary.noise, unit_of(bisection), 2).text)
        : step->summary.freedom > 0 ? " Captures of one build agree exactly."
                                    : "";
    text_list_addf(lines, arena, "%s is %s.%s", bisection_subject(bisection, arena),
                   span_text(bisection, span, arena), noise);
}

/* The cause alone. Its details, such as the game's last lines, are in the log and the JSON. */
static const char *failure_text(const struct bisection *bisection, size_t place,
                                struct arena *arena)
{
    const struct build_try *try = bisection_failed_try(bisection, place);
    const char *details = strstr(try->failure, "; ");
    if (!try->run)
        return try->failure;
    return arena_printf(arena, "%.*s (%s)", details ? (int)(details - try->failure) : INT_MAX,
                        try->failure, try->run);
}

static const char *broken_end_advice(const struct bisection *bisection, struct arena *arena)
{
    size_t place = bisection->step.commit;
    const char *end = arena_printf(arena, "The %s commit, %s,", place ? "bad" : "good",
                                   name_at(bisection, place, arena));
    const char *failure = failure_text(bisection, place, arena);
    if (bisection_value(bisection, place).present)
        return arena_printf(arena,
                            "%s was measured before and now fails: %s. So the fault may lie with "
                            "the phone, the recorder or the build server, and not with the commits "
                            "that failed. Mend that, and go on with --resume.",
                            end, failure);
    return arena_printf(arena,
                        "%s was not measured: %s. Mend that or choose another commit, and go on "
                        "with --resume.",
                        end, failure);
}

static const char *advice(const struct bisection *bisection, struct arena *arena)
{
    const struct search_step *step = &bisection->step;
    switch (step->state) {
    case SEARCH_FOUND:
        return NULL;
    case SEARCH_SAME_ENDS:
    case SEARCH_BETTER_END:
        return "Check that the fetch command gives each commit its own build, and if not, start "
               "again without --resume. If it does, the regression may have come from the phone, "
               "the settings or chance.";
    case SEARCH_BROKEN_END:
        return broken_end_advice(bisection, arena);
    case SEARCH_BLOCKED:
        return "No build between those two could be measured. Supply working ones, and go on with "
               "--resume.";
    case SEARCH_SPREAD:
        return "The search found no commit with a third of the change. The candidates hold most of "
               "it together.";
    case SEARCH_TOO_NOISY:
        return "The change may be gradual, or too small for this noise. Try a steadier metric, a "
               "longer scene or the host target.";
    default:
        return arena_printf(arena, "The search stopped: %s. With --resume it keeps its captures%s.",
                            bisection->stop.message,
                            bisection->serial ? ", and so needs the same phone" : "");
    }
}

static void add_other_change(struct text_list *lines, const struct bisection *bisection,
                             struct commit_span span, struct arena *arena)
{
    double rise =
        bisection_value(bisection, span.to).value - bisection_value(bisection, span.from).value;
    const char *figures = span_text(bisection, span, arena);
    if (rise * worse_sign(bisection->search.worse) < 0)
        text_list_addf(lines, arena, "Other commits made it better: it is %s.", figures);
    else
        text_list_addf(lines, arena,
                       "Other commits made it worse too: it is %s. To search those, use --good %s "
                       "--bad %s --resume.",
                       figures, name_at(bisection, span.from, arena),
                       name_at(bisection, span.to, arena));
}

struct text_list bisection_findings(const struct bisection *bisection, struct arena *arena)
{
    struct text_list lines = {0};
    add_figures(&lines, bisection, arena);
    const char *next = advice(bisection, arena);
    if (next)
        text_list_add(&lines, arena, next);
    for (size_t i = 0; i < bisection->step.other_count; i++)
        add_other_change(&lines, bisection, bisection->step.others[i], arena);
    if (bisection->merge_base)
        text_list_addf(&lines, arena,
                       "The commit is a merge. To search the branch that it brought in, use --good "
                       "%s --bad %s --resume.",
                       short_commit(bisection->merge_base, arena),
                       short_commit(bisection_first_bad(bisection)->merged, arena));
    return lines;
}

struct text_list bisection_moved_lines(const struct bisection *bisection, struct arena *arena)
{
    struct text_list lines = {0};
    for (size_t i = 0; i < bisection->moved.count; i++)
        text_list_add(&lines, arena, moved_figure_text(&bisection->moved.items[i], arena));
    return lines;
}

static const char *remark_at(const struct bisection *bisection, size_t place, struct arena *arena)
{
    const struct commit_summary *summary = &bisection->step.summary.commits[place];
    struct text_list remarks = {0};
    if (bisection_first_bad(bisection) == &bisection->commits.items[place])
        text_list_add(&remarks, arena, "first bad");
    if (place == 0 || place == bisection->commits.count - 1)
        text_list_add(&remarks, arena, place ? "--bad" : "--good");
    if (summary->captures > summary->mean.count)
        text_list_addf(
            &remarks, arena, "%s left out",
            count_of((double)(summary->captures - summary->mean.count), "outlier", arena));
    if (summary->failures)
        text_list_addf(&remarks, arena, "%s: %s",
                       summary->captures ? "a try failed" : "not measured",
                       failure_text(bisection, place, arena));
    return text_list_join(remarks, "; ", arena);
}

struct build_rows bisection_rows(const struct bisection *bisection, struct arena *arena)
{
    struct build_rows rows = {0};
    struct optional good = bisection_value(bisection, 0);
    for (size_t i = 0; i < bisection->commits.count; i++) {
        const struct commit_summary *summary = &bisection->step.summary.commits[i];
        struct optional value = bisection_value(bisection, i);
        if (summary->captures + summary->failures == 0)
            continue;
        *ARENA_PUSH(arena, rows.items, rows.count) = (struct build_row){
            .commit = &bisection->commits.items[i],
            .place = i,
            .summary = summary,
            .value =
                value.present
                    ? arena_strdup(arena, quantity_format(value.value, unit_of(bisection)).text)
                    : "",
            .change = i > 0 && value.present ? change_text(good.value, value.value, arena) : "",
            .remark = remark_at(bisection, i, arena)};
    }
    return rows;
}
