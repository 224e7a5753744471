#include "measure/counters/counters.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

/* For the buckets of all counters and scenes together: 16 MB. */
enum { CELL_LIMIT = 1 << 20 };

static double stored_or_stated(int stored, int stated)
{
    return stored > 0 ? stored : stated;
}

double counter_meter_constant(const struct counter_meter *meter, size_t window,
                              enum constant constant)
{
    const struct profile *profile = meter->request->profile;
    const struct scene_needs *needs = &meter->channels.windows.items[window].needs;
    const double values[CONSTANT_COUNT] = {
        [CONSTANT_GPU_HZ] = profile->gpu_hertz,
        [CONSTANT_CORES] = stored_or_stated(meter->outline->gpu_cores, profile->gpu_cores),
        [CONSTANT_BUS_BYTES] = stored_or_stated(meter->outline->bus_bits, profile->bus_bits) / 8,
        [CONSTANT_L2_SLICES] = stored_or_stated(meter->outline->l2_slices, profile->l2_slices),
        [CONSTANT_PIXELS_PER_TASK] = profile->pixels_per_task,
        [CONSTANT_SCREEN_PIXELS] = (double)needs->width * needs->height,
        [CONSTANT_PEAK_BANDWIDTH] = profile->peak_bandwidth,
        [CONSTANT_TARGET_FPS] = needs->target_fps,
    };
    return values[constant];
}

static enum detail step_detail(const struct window *window, size_t step)
{
    if (step == NO_STEP)
        return DETAIL_TOTAL;
    /* The rules are checked over the timelines. */
    return detail_max(window->step_details[step], DETAIL_TIMELINE);
}

/* Scenes share the cells in proportion to their length, and a scene's counters equally. */
static void plan_limits(struct counter_meter *meter)
{
    const struct channels *channels = &meter->channels;
    double total_s = 0;
    for (size_t w = 0; w < channels->windows.count; w++)
        total_s += window_length_s(&channels->windows.items[w]).value;
    for (size_t w = 0; w < channels->windows.count; w++) {
        double bucketed = 1;
        for (size_t i = 0; i < meter->program->step_count; i++) {
            enum step_kind kind = meter->program->steps[i].kind;
            bool has_tally = kind == STEP_COUNTER || kind == STEP_COLUMN || kind == STEP_SUM;
            bucketed += has_tally && step_detail(&channels->windows.items[w], i) == DETAIL_BUCKETS;
        }
        struct optional length_s = window_length_s(&channels->windows.items[w]);
        double share =
            length_s.value > 0 ? length_s.value / total_s : 1.0 / (double)channels->windows.count;
        meter->plans[w].bucket_limit = 1 + (size_t)(CELL_LIMIT * share / bucketed);
    }
}

void counter_meter_init(struct counter_meter *meter, const struct measure_request *request,
                        const struct capture_outline *outline, struct window_list windows,
                        struct arena *arena)
{
    const struct program *program = &request->formulas->program;
    size_t steps = program->step_count;
    *meter = (struct counter_meter){
        .request = request,
        .outline = outline,
        .program = program,
        .arena = arena,
        .plans = arena_calloc(arena, windows.count, sizeof *meter->plans),
        .channels = {.windows = windows, .arena = arena},
        .extent = SPAN_NONE,
        .gpu_extent = SPAN_NONE,
        .sum_channels = arena_calloc(arena, steps, sizeof *meter->sum_channels),
        .blank = arena_calloc(arena, steps, sizeof *meter->blank),
        .values = arena_calloc(arena, steps, sizeof *meter->values),
    };
    plan_limits(meter);
    meter->activity_channel = NO_CHANNEL;
    if (program->gpu->set & SETS_RAW) {
        meter->activity_channel = channels_add(&meter->channels);
        struct counter_sum *sums = channels_open(&meter->channels, meter->activity_channel);
        for (size_t w = 0; w < windows.count; w++)
            sums[w].tally.detail = DETAIL_TIMELINE;
    }
    for (size_t i = 0; i < steps; i++) {
        const struct step *step = &program->steps[i];
        double constant = counter_meter_constant(meter, 0, step->constant);
        bool known = step->kind == STEP_CONSTANT && constant > 0;
        meter->blank[i] = (struct value){.number = constant,
                                         .standing = known ? STANDING_KNOWN : STANDING_MISSING,
                                         .culprit = i};
        meter->sum_channels[i] = NO_CHANNEL;
    }
}

/* Keeps as much detail as either step needs. */
static void open_channel(struct counter_meter *meter, size_t channel, size_t step, size_t other)
{
    struct counter_sum *sums = channels_open(&meter->channels, channel);
    for (size_t w = 0; w < meter->channels.windows.count; w++) {
        const struct window *window = &meter->channels.windows.items[w];
        sums[w].tally.detail = detail_max(step_detail(window, step), step_detail(window, other));
        sums[w].tally.bucket_limit = meter->plans[w].bucket_limit;
    }
}

static void find_steps(const struct program *program, struct counter_input *input)
{
    for (size_t i = 0; i < program->step_count; i++) {
        const struct step *step = &program->steps[i];
        if (step->kind == STEP_COUNTER && input->counter &&
            strcmp(step->name, input->counter->name) == 0)
            input->counter_step = i;
        if (step->kind == STEP_COLUMN && text_spellings_agree(step->name, input->name))
            input->column_step = i;
    }
}

/* Where no counter of the GPU is known, all of them must show whether it was counting. */
static bool is_raw_gpu_counter(const struct gpu *gpu, const struct counter_declaration *declared)
{
    return gpu->set == SET_OTHER &&
           (declared->naming != NAMING_GATOR || counter_is_gator_hardware(declared->name));
}

static bool on_declare(void *context, const struct counter_declaration *declared)
{
    struct counter_meter *meter = context;
    while (meter->input_count <= declared->index)
        *ARRAY_PUSH(meter->inputs, meter->input_count) =
            (struct counter_input){.channel = channels_add(&meter->channels),
                                   .counter_step = NO_STEP,
                                   .column_step = NO_STEP};
    struct counter_input *input = &meter->inputs[declared->index];
    if (input->name)
        return meter->channels.items[input->channel].sums != NULL;

    const struct gpu *gpu = meter->program->gpu;
    struct counter_match match = declared->naming == NAMING_GATOR
                                     ? counter_match_gator(gpu, declared->name)
                                     : counter_match(gpu, declared->name);
    input->name = arena_strdup(meter->arena, declared->name);
    input->naming = declared->naming;
    input->counter = match.counter;
    input->is_gpu_counter = match.counter || is_raw_gpu_counter(gpu, declared);
    if (match.foreign_sets && !meter->foreign) {
        meter->foreign = input->name;
        meter->foreign_sets = match.foreign_sets;
    }
    find_steps(meter->program, input);
    struct counted_gpu counted = {gpu, counter_meter_constant(meter, 0, CONSTANT_CORES),
                                  counter_meter_constant(meter, 0, CONSTANT_GPU_HZ),
                                  meter->outline->cores_averaged};
    counter_input_classify(input, declared, &counted);
    /* A ratio is the same for any amount of the same work. */
    stuck_watch_include(&meter->stuck, declared->index,
                        input->counter && !(input->counter->traits & (TRAIT_PERCENT | TRAIT_MEAN)));
    if (input->counter_step != NO_STEP || input->column_step != NO_STEP)
        meter->sums_planned = false;

    /* The first counter is always read, so that any capture shows how long it is. */
    bool wanted = input->is_gpu_counter || input->column_step != NO_STEP ||
                  meter->request->options.counters || declared->index == 0;
    if (wanted)
        open_channel(meter, input->channel, input->counter_step, input->column_step);
    return wanted;
}

static void set_steps(struct value *values, const struct counter_input *input, double value)
{
    if (input->counter_step != NO_STEP)
        values[input->counter_step] = (struct value){.number = value * input->scale};
    if (input->column_step != NO_STEP)
        values[input->column_step] = (struct value){.number = value};
}

static void clear_values(struct counter_meter *meter, const struct step_list *list, double seconds)
{
    size_t count = list ? list->count : meter->program->step_count;
    for (size_t i = 0; i < count; i++) {
        size_t index = list ? list->items[i] : i;
        const struct step *step = &meter->program->steps[index];
        bool is_time = step->kind == STEP_CONSTANT && step->constant == CONSTANT_SECONDS;
        meter->values[index] = is_time ? (struct value){.number = seconds} : meter->blank[index];
    }
}

/*
 * Of the steps that the sums need, a sample resets the inputs and runs the formulas. Numbers, and
 * what is missing even with all declared counters, keep the values that planning gave them.
 */
static void select_sum_steps(struct counter_meter *meter)
{
    struct step_list needed =
        program_select(meter->program, meter->sums.items, meter->sums.count, NULL, meter->arena);
    meter->sum_inputs = meter->sum_steps = (struct step_list){0};
    for (size_t i = 0; i < needed.count; i++) {
        const struct step *step = &meter->program->steps[needed.items[i]];
        bool is_input = step_is_given(step) && step->kind != STEP_SUM;
        struct step_list *list = is_input ? &meter->sum_inputs : &meter->sum_steps;
        if (step->kind != STEP_NUMBER && meter->values[needed.items[i]].standing == STANDING_KNOWN)
            *ARENA_PUSH(meter->arena, list->items, list->count) = needed.items[i];
    }
}

static void select_sum_feeds(struct counter_meter *meter)
{
    meter->sum_feeds = NULL;
    meter->sum_feed_count = 0;
    for (size_t i = 0; i < meter->input_count; i++) {
        bool is_read = false;
        for (size_t j = 0; j < meter->sum_inputs.count; j++)
            is_read |= meter->sum_inputs.items[j] == meter->inputs[i].counter_step ||
                       meter->sum_inputs.items[j] == meter->inputs[i].column_step;
        if (is_read)
            *ARENA_PUSH(meter->arena, meter->sum_feeds, meter->sum_feed_count) =
                (struct sum_feed){.input = i};
    }
}

/* For a sample that gives every input, as nearly all do, planning has shown what is known. */
static void compile_sums(struct counter_meter *meter)
{
    const struct program *program = meter->program;
    meter->sum_code = instructions_compile(program, &meter->sum_steps, meter->values, meter->arena);
    meter->sum_constants = (struct step_list){0};
    for (size_t i = 0; i < meter->sum_inputs.count; i++) {
        size_t step = meter->sum_inputs.items[i];
        if (program->steps[step].kind == STEP_CONSTANT)
            *ARENA_PUSH(meter->arena, meter->sum_constants.items, meter->sum_constants.count) =
                step;
    }
    meter->sum_sources = arena_calloc(meter->arena, meter->sums.count, sizeof *meter->sum_sources);
    for (size_t i = 0; i < meter->sums.count; i++)
        meter->sum_sources[i] = program_source(program, meter->sums.items[i], meter->values);
}

/* Samples mostly list their counters in one order, so there is rarely a search. */
static const struct counter_value *find_feed(struct sum_feed *feed,
                                             const struct counter_value *values, size_t count)
{
    if (feed->place < count && values[feed->place].index == feed->input)
        return &values[feed->place];
    for (size_t i = 0; i < count; i++) {
        if (values[i].index == feed->input) {
            feed->place = i;
            return &values[i];
        }
    }
    return NULL;
}

/* Only the sums that the declared counters can give are worked out for each sample. */
static void plan_sums(struct counter_meter *meter)
{
    const struct program *program = meter->program;
    clear_values(meter, NULL, 1);
    /* Known, but unlike any number unable to give a zero that would hide a missing counter. */
    for (size_t i = 0; i < meter->input_count; i++)
        set_steps(meter->values, &meter->inputs[i], NAN);
    program_run(program, NULL, SCOPE_SAMPLE, meter->values);

    for (size_t i = 0; i < program->step_count; i++) {
        if (program->steps[i].kind != STEP_SUM || meter->values[i].standing != STANDING_KNOWN ||
            meter->sum_channels[i] != NO_CHANNEL)
            continue;
        meter->sum_channels[i] = channels_add(&meter->channels);
        open_channel(meter, meter->sum_channels[i], i, NO_STEP);
        *ARENA_PUSH(meter->arena, meter->sums.items, meter->sums.count) = i;
    }
    select_sum_steps(meter);
    select_sum_feeds(meter);
    compile_sums(meter);
    meter->sums_planned = true;
}

/* Says whether the sample has all that the sums read. */
static bool set_sum_inputs(struct counter_meter *meter, double length_ns,
                           const struct counter_value *values, size_t count)
{
    bool whole = true;
    for (size_t i = 0; i < meter->sum_feed_count; i++) {
        const struct counter_value *found = find_feed(&meter->sum_feeds[i], values, count);
        if (!found) {
            whole = false;
            continue;
        }
        const struct counter_input *input = &meter->inputs[found->index];
        double value = found->value;
        set_steps(meter->values, input, input->is_count_rate ? value * length_ns / 1e9 : value);
    }
    return whole;
}

static void feed_sums(struct counter_meter *meter, double length_ns,
                      const struct counter_value *values, size_t count)
{
    bool whole = set_sum_inputs(meter, length_ns, values, count);
    if (whole) {
        clear_values(meter, &meter->sum_constants, length_ns / 1e9);
        instructions_run(&meter->sum_code, meter->values);
    } else {
        clear_values(meter, &meter->sum_inputs, length_ns / 1e9);
        set_sum_inputs(meter, length_ns, values, count);
        program_run(meter->program, &meter->sum_steps, SCOPE_SAMPLE, meter->values);
    }
    for (size_t i = 0; i < meter->sums.count; i++) {
        size_t step = meter->sums.items[i];
        double number = meter->values[whole ? meter->sum_sources[i] : step].number;
        /* A sample whose own ratio is 0 / 0 adds nothing. */
        if (whole || meter->values[step].standing == STANDING_KNOWN)
            channel_feed(&meter->channels.items[meter->sum_channels[step]],
                         isnan(number) ? 0 : number, length_ns);
    }
}

/* An .apc also holds polled counters of the system, which start before the GPU's. */
static void note_extent(struct counter_meter *meter, struct span span,
                        const struct counter_value *values, size_t count)
{
    meter->extent = span_hull(meter->extent, span);
    for (size_t i = 0; i < count; i++) {
        if (meter->inputs[values[i].index].is_gpu_counter) {
            meter->gpu_extent = span_hull(meter->gpu_extent, span);
            return;
        }
    }
}

/* The hottest loop of measuring makes no call, so it only says whether it took every value. */
static bool feed_usual(struct counter_meter *meter, double length_ns,
                       const struct counter_value *values, size_t count)
{
    const double weights[] = {[false] = 1, [true] = length_ns / 1e9};
    const struct counter_input *inputs = meter->inputs;
    struct channel *channels = meter->channels.items;
    bool took_all = true;
    for (const struct counter_value *at = values; at < values + count; at++) {
        const struct counter_input *input = &inputs[at->index];
        if (__builtin_expect(counter_input_is_usual(input, at->value), 1))
            channel_feed(&channels[input->channel], at->value * weights[input->is_level],
                         length_ns);
        else
            took_all = false;
    }
    return took_all;
}

/* A long sample can hold a larger count, and so can one that may hold a silence's work. */
static void feed_unusual(struct counter_meter *meter, const struct counter_input *input,
                         struct span span, double value)
{
    struct span counted = span;
    if (meter->last_silence.end_ns == span.start_ns)
        counted = span_hull(span, meter->last_silence);
    if (counter_input_allows(input, value, (double)span_length_ns(counted) / 1e9))
        channel_feed(&meter->channels.items[input->channel], value, (double)span_length_ns(span));
    else
        channels_reject(&meter->channels, input->channel,
                        (struct flaw){FLAW_IMPOSSIBLE, span, value});
}

static void feed_activity(struct counter_meter *meter, double length_ns,
                          const struct counter_value *values, size_t count)
{
    bool works = false;
    for (size_t i = 0; !works && i < count; i++)
        works = values[i].value != 0 && meter->inputs[values[i].index].is_gpu_counter;
    channel_feed(&meter->channels.items[meter->activity_channel], works, length_ns);
}

static void reject_stuck(struct counter_meter *meter, const struct counter_value *values,
                         size_t count)
{
    for (const struct counter_value *at = values; at < values + count; at++) {
        if (stuck_watch_found(&meter->stuck, at->index))
            channels_reject(&meter->channels, meter->inputs[at->index].channel,
                            (struct flaw){FLAW_STUCK, meter->stuck.run, at->value});
    }
}

static void on_sample(void *context, struct span span, const struct counter_value *values,
                      size_t count)
{
    struct counter_meter *meter = context;
    if (!meter->sums_planned)
        plan_sums(meter);
    note_extent(meter, span, values, count);
    channels_begin(&meter->channels, span);

    double length_ns = (double)span_length_ns(span);
    bool took_all = feed_usual(meter, length_ns, values, count);
    for (size_t i = 0; !took_all && i < count; i++) {
        const struct counter_input *input = &meter->inputs[values[i].index];
        if (!counter_input_is_usual(input, values[i].value))
            feed_unusual(meter, input, span, values[i].value);
    }
    if (meter->activity_channel != NO_CHANNEL)
        feed_activity(meter, length_ns, values, count);
    if (stuck_watch_add(&meter->stuck, span, values, count))
        reject_stuck(meter, values, count);
    if (meter->sums.count > 0)
        feed_sums(meter, length_ns, values, count);
}

static void on_loss(void *context, struct span span, const char *cause)
{
    struct counter_meter *meter = context;
    for (size_t w = 0; w < meter->channels.windows.count; w++) {
        if (!meter->plans[w].loss && window_touches(&meter->channels.windows.items[w], span))
            meter->plans[w].loss = arena_strdup(meter->arena, cause);
    }
}

static void on_silence(void *context, struct span span, bool announced)
{
    struct counter_meter *meter = context;
    meter->last_silence = span;
    for (size_t w = 0; w < meter->channels.windows.count; w++) {
        const struct window *window = &meter->channels.windows.items[w];
        struct span *longest = &meter->plans[w].silences[announced];
        if (window_overlap_ns(window, span) > window_overlap_ns(window, *longest))
            *longest = span;
    }
}

struct counter_sink counter_meter_sink(struct counter_meter *meter)
{
    return (struct counter_sink){meter, on_declare, on_sample, on_loss, on_silence};
}

bool counter_meter_finish(struct counter_meter *meter, struct error *err)
{
    channels_flush(&meter->channels);
    if (!meter->foreign)
        return true;
    size_t owner = 0;
    while (!(gpu_at(owner)->set & meter->foreign_sets))
        owner++;
    const struct profile *profile = meter->request->profile;
    return error_set(err,
                     "the capture is from another GPU than the %s of profile '%s': its counter "
                     "'%s' belongs to GPUs such as %s; use the profile of the phone that it was "
                     "captured on",
                     profile->gpu.name, profile->name, meter->foreign, gpu_at(owner)->name);
}

void counter_meter_release(struct counter_meter *meter)
{
    channels_release(&meter->channels);
    stuck_watch_release(&meter->stuck);
    free(meter->inputs);
    *meter = (struct counter_meter){0};
}
