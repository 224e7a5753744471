#include "measure/counters/contradictions.h"

#include <math.h>

/* A stretch is judged without its first and last cell, since one side may lag the other. */
enum { LEAST_STRETCH_CELLS = 3 };
/* A rule about whole frames must be broken for this long, or for a third of a short scene. */
static const double long_frame_s = 1;
/* A shorter scene need not hold a whole frame. */
static const double usual_frame_s = 1.0 / 30;
/* How much later than the trace beside it gatord may start. */
static const double clock_offset_s = 3;

/* The cells from `first` up to but not including `end`. */
struct stretch {
    size_t first;
    size_t end;
};

struct examination {
    const struct program *program;
    const struct counter_view *view;
    const struct window *window;
    const struct source *sources;
    const struct value *values;
    struct arena *scratch;

    const struct tally *activity; /* NULL unless the meter keeps it */
    int doublings;
    double cell_s;
    size_t cell_count;
    double *amounts; /* for each cell and step; NaN where a source has nothing */
    struct source *gaps;
    struct source *shared_gaps; /* of counters that only died along with another */
};

static bool is_known(const struct examination *exam, size_t step)
{
    return step != NO_STEP && exam->values[step].standing == STANDING_KNOWN;
}

/* Whether the step is a counter of the capture, under the catalog's name or its own. */
static bool is_counter(const struct examination *exam, size_t step)
{
    enum step_kind kind = exam->program->steps[step].kind;
    return (kind == STEP_COUNTER || kind == STEP_COLUMN) && exam->sources[step].tally;
}

static double amount_in(const struct examination *exam, size_t cell, size_t step)
{
    if (step == ANY_COUNTER_STEP)
        return tally_cell(exam->activity, exam->doublings, cell).amount;
    return exam->amounts[cell * exam->program->step_count + step];
}

static double given_amount(const struct examination *exam, size_t step, size_t index,
                           double seconds)
{
    const struct source *source = &exam->sources[step];
    bool is_observed = exam->program->steps[step].kind == STEP_OBSERVED;
    /* A frame rate that was only stated says nothing of any one moment. */
    if (!source->tally)
        return is_observed ? NAN : source_over(source, (struct cell){0}, seconds);
    struct cell cell = tally_cell(source->tally, exam->doublings, index);
    return cell.covered_ns > 0 ? source_over(source, cell, seconds) : NAN;
}

/* Frames from a trace beside the counters are on another clock, so only steady ones count. */
static double least_nearby(const struct examination *exam, size_t step, size_t index)
{
    const struct tally *tally = exam->sources[step].tally;
    double least = NAN;
    for (size_t i = 0; tally && i < tally_length(tally, exam->doublings); i++) {
        double apart_s = (fabs((double)i - (double)index) - 1) * exam->cell_s;
        if (exam->window->marker || apart_s <= clock_offset_s)
            least = fmin(least, given_amount(exam, step, i, exam->cell_s));
    }
    return least;
}

static void work_out_cell(struct examination *exam, size_t index, struct value *values)
{
    const struct program *program = exam->program;
    bool has_two_clocks = file_list_find(&exam->view->meter->request->files, ROLE_SYSTEM);
    double seconds = 0;
    for (size_t i = 0; i < program->step_count; i++) {
        if (is_counter(exam, i))
            seconds =
                fmax(seconds,
                     (double)tally_cell(exam->sources[i].tally, exam->doublings, index).covered_ns /
                         1e9);
    }
    for (size_t i = 0; i < program->step_count; i++) {
        if (step_is_given(&program->steps[i]) && is_known(exam, i))
            values[i].number = program->steps[i].kind == STEP_OBSERVED && has_two_clocks
                                   ? least_nearby(exam, i, index)
                                   : given_amount(exam, i, index, seconds);
    }
    program_run(program, NULL, SCOPE_WINDOW, values);
    for (size_t i = 0; i < program->step_count; i++)
        exam->amounts[index * program->step_count + i] = values[i].number;
}

static void work_out_cells(struct examination *exam)
{
    size_t steps = exam->program->step_count;
    exam->doublings = exam->activity ? exam->activity->doublings : 0;
    for (size_t i = 0; i < steps; i++) {
        const struct tally *tally = exam->sources[i].tally;
        if (tally && tally_timeline_doublings(tally) > exam->doublings)
            exam->doublings = tally_timeline_doublings(tally);
    }
    for (size_t i = 0; i < steps; i++) {
        const struct tally *tally = exam->sources[i].tally;
        if (is_counter(exam, i) && tally_length(tally, exam->doublings) > exam->cell_count)
            exam->cell_count = tally_length(tally, exam->doublings);
    }
    exam->cell_s = ldexp(BUCKET_NS / 1e9, exam->doublings);
    exam->amounts = arena_calloc(exam->scratch, exam->cell_count * steps, sizeof *exam->amounts);
    struct value *values = arena_copy(exam->scratch, exam->values, steps, sizeof *values);
    for (size_t i = 0; i < exam->cell_count; i++)
        work_out_cell(exam, i, values);
}

/* One rule, with the steps of its two sides. */
/* Over the cells that have both sides. */
static double total(const struct examination *exam, const struct linked_rule *linked, size_t step,
                    struct stretch stretch)
{
    double sum = 0;
    for (size_t i = stretch.first; i < stretch.end; i++) {
        if (!isnan(amount_in(exam, i, linked->evidence) + amount_in(exam, i, linked->counted)))
            sum += amount_in(exam, i, step);
    }
    return sum;
}

/* The evidence of one stretch that the count of another does not account for. */
static double excess(const struct examination *exam, const struct linked_rule *linked,
                     struct stretch of_evidence, struct stretch of_count)
{
    double counted = total(exam, linked, linked->counted, of_count);
    return total(exam, linked, linked->evidence, of_evidence) -
           (counted > 0 ? counted * linked->rule->ratio : 0);
}

/* Each part is tried, or the noise that a long idle time allows would hide a fault beside it. */
static bool exceeds_noise(const struct examination *exam, const struct linked_rule *linked,
                          struct stretch stretch, size_t margin)
{
    struct stretch inner = {stretch.first + margin, stretch.end - margin};
    if (!(excess(exam, linked, inner, stretch) > linked->rule->noise))
        return false;
    double unexplained_at_start = excess(exam, linked, (struct stretch){0}, stretch);
    for (size_t first = inner.first; first < inner.end; first++) {
        double unexplained = unexplained_at_start;
        for (size_t i = first; i < inner.end; i++) {
            double seconds = (double)(i + 1 - first + 2 * margin) * exam->cell_s;
            unexplained += total(exam, linked, linked->evidence, (struct stretch){i, i + 1});
            if (unexplained > linked->rule->noise * fmax(1, seconds))
                return true;
        }
    }
    return false;
}

static bool is_broken(const struct examination *exam, const struct linked_rule *linked,
                      struct stretch stretch, size_t margin)
{
    double scene_s = exam->view->seconds;
    double busy_s = 0;
    for (size_t i = stretch.first; i < stretch.end; i++)
        busy_s += amount_in(exam, i, linked->evidence) > 0 ? exam->cell_s : 0;
    if (linked->rule->reach != REACH_MOMENT &&
        (scene_s < usual_frame_s || busy_s < fmin(long_frame_s, scene_s / 3)))
        return false;
    return exceeds_noise(exam, linked, stretch, margin);
}

/* An idle cell is one too, so that a dead counter's stretch goes on across it. */
static bool is_suspect(const struct examination *exam, const struct linked_rule *linked,
                       size_t cell)
{
    struct stretch one = {cell, cell + 1};
    double counted = amount_in(exam, cell, linked->counted);
    if (isnan(amount_in(exam, cell, linked->evidence)))
        return counted <= 0;
    return !isnan(counted) && excess(exam, linked, one, one) >= 0;
}

/* The first stretch that breaks the rule, or else the whole window if that does. */
static bool find_breach(const struct examination *exam, const struct linked_rule *linked,
                        struct stretch *found)
{
    for (size_t first = 0; linked->rule->reach != REACH_SCENE && first < exam->cell_count;
         first = found->end + 1) {
        *found = (struct stretch){first, first};
        while (found->end < exam->cell_count && is_suspect(exam, linked, found->end))
            found->end++;
        if (found->end - first >= LEAST_STRETCH_CELLS && is_broken(exam, linked, *found, 1))
            return true;
    }
    *found = (struct stretch){0, exam->cell_count};
    return is_broken(exam, linked, *found, 0);
}

static bool is_zero(const struct examination *exam, size_t step, struct stretch stretch)
{
    for (size_t i = stretch.first; i < stretch.end; i++) {
        if (fabs(amount_in(exam, i, step)) > 0)
            return false;
    }
    return true;
}

/* Seconds from the capture's first sample, as --from and --to count. */
static double capture_seconds(const struct examination *exam, double elapsed_s)
{
    const struct window *window = exam->window;
    size_t span = window->span_count - 1;
    while (span > 0 && (double)window->elapsed_ns[span] / 1e9 > elapsed_s)
        span--;
    int64_t time_ns = time_after(window->spans[span].start_ns,
                                 elapsed_s - (double)window->elapsed_ns[span] / 1e9);
    int64_t last_ns = exam->view->meter->extent.end_ns;
    last_ns = window->spans[span].end_ns < last_ns ? window->spans[span].end_ns : last_ns;
    return counter_view_time(exam->view, time_ns < last_ns ? time_ns : last_ns);
}

static struct source describe(const struct examination *exam, const struct rule *rule,
                              struct stretch stretch, size_t step, const char *state)
{
    return SOURCE_GAP(exam->view->arena, rule->is_doubt ? GAP_ABSENT : GAP_FAULTY,
                      "%s; the counter '%s' %s from %.3f s to %.3f s%s, and check that this "
                      "phone's driver gives it",
                      rule->finding, counter_view_input(exam->view, step)->name, state,
                      capture_seconds(exam, (double)stretch.first * exam->cell_s),
                      capture_seconds(exam, (double)stretch.end * exam->cell_s),
                      rule->is_doubt ? ", so look at what the scene shows"
                                     : ", which is impossible, so capture again");
}

/* The first finding stands, unless it is a doubt and this one is not. */
static void keep(struct source *kept, struct source found)
{
    if (found.reason && (!kept->reason || (kept->gap != GAP_FAULTY && found.gap == GAP_FAULTY)))
        *kept = found;
}

static void blame(const struct examination *exam, struct source *gaps, size_t step,
                  struct source found)
{
    keep(&gaps[step], found);
    size_t column = counter_view_input(exam->view, step)->column_step;
    if (column != NO_STEP)
        keep(&gaps[column], found);
}

/* A dead counter takes with it the rest of its block, or of the GPU, if all those are zero too. */
static void blame_neighbors(struct examination *exam, size_t dead, const struct rule *rule,
                            struct stretch stretch)
{
    const struct step *steps = exam->program->steps;
    bool is_alive[BLOCK_COUNT] = {0};
    bool any_alive = false;
    for (size_t i = 0; i < exam->program->step_count; i++) {
        if (steps[i].counter && is_counter(exam, i) && !is_zero(exam, i, stretch))
            any_alive = is_alive[counter_block(steps[i].counter)] = true;
    }
    enum counter_block block = counter_block(steps[dead].counter);
    if (is_alive[block])
        return;
    struct source found =
        describe(exam, rule, stretch, dead,
                 any_alive ? "and the rest of its block are zero" : "and all others are zero");
    for (size_t i = 0; i < exam->program->step_count; i++) {
        bool shares = !any_alive || (steps[i].counter && counter_block(steps[i].counter) == block);
        if (shares && is_counter(exam, i) && is_zero(exam, i, stretch))
            blame(exam, exam->shared_gaps, i, found);
    }
}

/* A count of zero is what died. Of two sides that only disagree, either may be wrong. */
static void blame_sides(struct examination *exam, const struct linked_rule *linked,
                        struct stretch stretch)
{
    bool is_dead = total(exam, linked, linked->counted, stretch) <= 0;
    struct step_list used =
        program_select(exam->program, (const size_t[]){linked->counted, linked->evidence},
                       is_dead ? 1 : 2, exam->values, exam->scratch);
    bool has_zero = false;
    for (const size_t *step = used.items; is_dead && step < used.items + used.count; step++) {
        if (is_counter(exam, *step) && is_zero(exam, *step, stretch)) {
            has_zero = true;
            blame(exam, exam->gaps, *step, describe(exam, linked->rule, stretch, *step, "is zero"));
            blame_neighbors(exam, *step, linked->rule, stretch);
        }
    }
    for (const size_t *step = used.items; !has_zero && step < used.items + used.count; step++) {
        if (is_counter(exam, *step))
            blame(exam, exam->gaps, *step,
                  describe(exam, linked->rule, stretch, *step, "disagrees with others"));
    }
}

static void blame_all(struct examination *exam, const struct rule *rule, struct stretch stretch)
{
    for (size_t i = 0; i < exam->program->step_count; i++) {
        if (is_counter(exam, i) && counter_view_input(exam->view, i)->is_gpu_counter)
            blame(exam, exam->shared_gaps, i,
                  describe(exam, rule, stretch, i, "and all others are zero"));
    }
}

static void apply_rule(struct examination *exam, const struct linked_rule *linked)
{
    bool is_any = linked->counted == ANY_COUNTER_STEP;
    struct stretch stretch = {0};
    if (!is_known(exam, linked->evidence) || !(is_any || is_known(exam, linked->counted)) ||
        is_known(exam, linked->unless) || !find_breach(exam, linked, &stretch))
        return;
    if (is_any)
        blame_all(exam, linked->rule, stretch);
    else
        blame_sides(exam, linked, stretch);
}

const struct source *contradictions_find(const struct counter_view *view,
                                         const struct source *sources, const struct value *values,
                                         struct arena *scratch)
{
    const struct gpu_formulas *formulas = view->meter->request->formulas;
    const struct program *program = &formulas->program;
    struct examination exam = {program, view,   &view->meter->channels.windows.items[view->window],
                               sources, values, .scratch = scratch};
    exam.gaps = arena_calloc(scratch, program->step_count, sizeof *exam.gaps);
    exam.shared_gaps = arena_calloc(scratch, program->step_count, sizeof *exam.gaps);
    size_t channel = view->meter->activity_channel;
    if (channel != NO_CHANNEL)
        exam.activity = &view->meter->channels.items[channel].sums[view->window].tally;
    work_out_cells(&exam);
    for (size_t i = 0; exam.cell_count > 0 && i < formulas->rule_count; i++)
        apply_rule(&exam, &formulas->rules[i]);
    for (size_t i = 0; i < program->step_count; i++)
        keep(&exam.gaps[i], exam.shared_gaps[i]);
    return exam.gaps;
}
