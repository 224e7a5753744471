#include "base/terminal.h"
#include "cli/flags.h"
#include "text/date.h"
#include "verdict/accept/entries.h"

enum { MOST_PROBLEMS_SHOWN = 10 };

static const struct flag flag_reason = {"--reason", "TEXT",
                                        "why the regressions are intended, for the reports", false};
static const struct flag flag_until = {"--until", "DATE",
                                       "the last day on which the entries hold, in UTC", false};
static const struct flag flag_dry_run = {"--dry-run", NULL, "print the entries, and change nothing",
                                         false};
static const struct flag flag_warnings = {
    "--warnings", NULL, "also accept suspects, drifts and inherited regressions", false};
static const struct flag flag_all_devices = {
    "--all-devices", NULL, "accept the same change on devices that the run did not have", false};
static const struct flag flag_values = {"--values", NULL,
                                        "write only values, and no changes such as +15%", false};
static const struct flag filter_flags[] = {
    [AXIS_DEVICE] = {"--device", "GLOB", "only the regressions of these devices", true},
    [AXIS_SCENE] = {"--scene", "GLOB", "only those of these scenes", true},
    [AXIS_PASS] = {"--pass", "GLOB", "only those of these render passes", true},
    [AXIS_METRIC] = {"--metric", "GLOB", "only those of these metrics", true},
};

static bool read_request(const struct invocation *call, struct accept_request *request,
                         struct error *err)
{
    request->reason = flag_text(call, &flag_reason);
    request->with_warnings = flag_given(call, &flag_warnings);
    request->all_devices = flag_given(call, &flag_all_devices);
    request->form = flag_given(call, &flag_values) ? PREFER_ONLY_VALUES
                    : request->all_devices         ? PREFER_CHANGES
                                                   : PREFER_FEWEST;
    for (enum axis axis = 0; axis < AXIS_COUNT; axis++)
        request->filters[axis] = flag_texts(call, &filter_flags[axis]);
    if (!*text_trim(arena_strdup(call->arena, request->reason)))
        return error_usage(err, "--reason cannot be empty: say why the regressions are intended");
    if (request->all_devices && request->filters[AXIS_DEVICE].count)
        return error_usage(err, "--all-devices and --device exclude each other");
    const char *until = flag_text(call, &flag_until);
    int64_t date = 0;
    if (until && !date_parse(until, &date, err))
        return error_prefix(err, "--until");
    request->until = (struct optional){.present = until != NULL, .value = (double)date};
    return true;
}

static const char *counted(size_t count, const char *one, const char *many, struct arena *arena)
{
    return arena_printf(arena, "%zu %s", count, count == 1 ? one : many);
}

static struct text_list make_notes(const struct accept_plan *plan,
                                   const struct accept_request *request, struct arena *arena)
{
    struct text_list notes = {0};
    if (plan->existing.count)
        text_list_addf(&notes, arena, "accepted already at %s",
                       text_list_join(plan->existing, ", ", arena));
    if (plan->filtered_count)
        text_list_addf(&notes, arena, "the filters leave out %s",
                       counted(plan->filtered_count, "regression", "regressions", arena));
    if (plan->warning_count)
        text_list_addf(&notes, arena, "left out without --warnings: %s",
                       counted(plan->warning_count, "figure that only warns",
                               "figures that only warn", arena));
    if (plan->repeats_in_comparisons && !request->until.present)
        text_list_add(&notes, arena,
                      "a change in % holds against every later baseline build too, so delete its "
                      "entry after the merge; --until and --values avoid that");
    if (plan->entries.count && reason_is_placeholder(request->reason))
        text_list_addf(&notes, arena, "'lint' will warn of the placeholder reason '%s'",
                       request->reason);
    return notes;
}

static void print_plan(const struct invocation *call, const struct accept_plan *plan,
                       const char *path, bool written)
{
    struct arena *arena = call->arena;
    if (plan->entries.count)
        terminal_line(call->out, TONE_STRONG, 0,
                      "%s %s to %s, for %s:", written ? "Added" : "Would add",
                      counted(plan->entries.count, "entry", "entries", arena), path,
                      counted(plan->regression_count, "regression", "regressions", arena));
    else
        terminal_line(call->out, TONE_STRONG, 0,
                      "There is no regression left to accept, so %s stays as it is.", path);
    struct table unwrapped = {.columns = "l", .indent = 2};
    for (size_t i = 0; i < plan->entries.count; i++)
        table_cell(&unwrapped, TONE_PLAIN, "- %s", plan->entries.items[i]);
    table_finish(&unwrapped, call->out);

    const struct text_list *problems = &plan->run->other_problems;
    if (problems->count)
        terminal_line(call->out, TONE_WARN, 0,
                      "An entry loosens no limit and excuses no error, so the run still has %s:",
                      counted(problems->count, "problem", "problems", arena));
    for (size_t i = 0; i < problems->count && i < MOST_PROBLEMS_SHOWN; i++)
        terminal_line(call->out, TONE_PLAIN, 2, "%s", problems->items[i]);
    if (problems->count > MOST_PROBLEMS_SHOWN)
        terminal_line(call->out, TONE_PLAIN, 2, "and %zu more",
                      problems->count - MOST_PROBLEMS_SHOWN);
}

static bool run(const struct invocation *call, enum exit_code *code, struct error *err)
{
    struct budget budget;
    struct accept_request request = {.budget = &budget};
    struct judged_run judged = {0};
    struct accept_plan plan;
    *code = EXIT_PASSED;
    bool ok = read_request(call, &request, err) &&
              budget_load(&budget, flag_text(call, &flag_budget), call->arena, err);
    for (size_t i = 0; ok && i < call->operands.count; i++)
        ok = judged_run_add(&judged, call->operands.items[i], &budget, call->arena, err);
    if (!ok || !accept_plan_make(&plan, &judged, &request, call->arena, err))
        return false;
    bool writes = plan.entries.count > 0 && !flag_given(call, &flag_dry_run);
    if (writes && !accept_plan_write(&plan, &budget, call->arena, err))
        return false;

    struct text_list notes = make_notes(&plan, &request, call->arena);
    print_plan(call, &plan, budget.path, writes);
    terminal_lines(call->out, TONE_PLAIN, "note", &notes);
    cJSON *json = cJSON_CreateObject();
    json_add_number(json, "format", 1);
    json_add_text(json, "file", budget.path);
    json_add_flag(json, "written", writes);
    json_add_number(json, "regressions", (double)plan.regression_count);
    json_add_texts(json, "entries", &plan.entries);
    json_add_texts(json, "remaining", &judged.other_problems);
    json_add_texts(json, "notes", &notes);
    return invocation_emit_json(call, json, err);
}

const struct command command_accept = {
    .name = "accept",
    .operands = "RUN...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .summary = "allow a run's regressions in the budget file",
    .description =
        "Adds as few entries under accept as cover the regressions of a run, against the history "
        "or a baseline build. RUN is the --out folder or the --json file of 'run' or 'check', or "
        "the parent folder of shards. Regressions share an entry only where they are of about "
        "one size, and no entry covers a figure that did not regress. The file keeps its "
        "comments and layout. What it accepts already is not added again, and no limit is "
        "loosened.",
    .required = FLAGS(&flag_budget, &flag_reason),
    .flags = FLAGS(&flag_until, &flag_dry_run, &filter_flags[AXIS_DEVICE],
                   &filter_flags[AXIS_SCENE], &filter_flags[AXIS_PASS], &filter_flags[AXIS_METRIC],
                   &flag_warnings, &flag_all_devices, &flag_values),
    .examples = EXAMPLES("gfxbudget accept run --budget skyforge.yaml --reason 'New foliage'",
                         "gfxbudget accept run --budget skyforge.yaml --reason 'Demo build' "
                         "--scene forest --until 2027-03-01 --dry-run"),
    .run = run,
};
