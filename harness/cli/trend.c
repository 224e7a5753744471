#include "base/file.h"
#include "cli/history_flags.h"
#include "cli/identity.h"
#include "cli/outputs.h"
#include "config/names.h"
#include "report/html/html.h"
#include "report/trend/json.h"
#include "report/trend/links.h"
#include "report/trend/print.h"
#include "report/trend/site.h"
#include "text/date.h"

static const struct flag flag_since = {"--since", "DATE", "leave out earlier runs", false};
static const struct flag flag_all_metrics = {
    "--all-metrics", NULL, "also show the metrics that are neither budgeted nor watched", false};

static bool read_request(const struct invocation *call, struct trend_request *request,
                         struct error *err)
{
    const char *title = flag_text(call, &flag_only_title);
    const char *date = flag_text(call, &flag_since);
    int64_t since = INT64_MIN;
    if (date && !date_parse(date, &since, err))
        return error_prefix(err, "--since");
    if (!trend_request_from_flags(call, request, err))
        return false;
    const struct budget *budget = request->profiles.budget;
    if (budget && title && !names_match(budget->title, title))
        return error_usage(err, "--title is '%s', but '%s' is the budget of '%s'", title,
                           budget->path, budget->title);
    request->title = budget ? budget->title : title;
    request->since = since;
    request->all_metrics = flag_given(call, &flag_all_metrics);
    return true;
}

/* Several titles may come from several repositories, and the CI system knows only one. */
static bool make(struct trends *trends, struct history *history, struct trend_request *request,
                 const struct invocation *call, struct error *err)
{
    struct arena *arena = call->arena;
    const struct budget *budget = request->profiles.budget;
    if (!trends_make(trends, history, request, arena, err))
        return false;
    if (trends->count == 1) {
        trends->items->repo_url =
            budget && budget->repo_url ? budget->repo_url : ci_repo_url(arena);
        trends->items->device_sources = flag_texts(call, &flag_devices);
    }
    return true;
}

static bool write_json(const struct invocation *call, const struct trends *trends,
                       struct error *err)
{
    const char *beside = path_join(call->arena, flag_text(call, &flag_out), "trend.json");
    const char *asked = flag_text(call, &flag_json);
    struct buffer json = {0};
    trends_add_json(&json, trends);
    bool ok = file_write(beside, json.data, json.length, err) &&
              (!asked || file_write(asked, json.data, json.length, err));
    buffer_release(&json);
    return ok;
}

static bool run(const struct invocation *call, enum exit_code *code, struct error *err)
{
    struct trend_request request = {0};
    struct history *history = NULL;
    struct trends trends;
    const char *folder = flag_text(call, &flag_out);
    *code = EXIT_PASSED;
    bool ok = read_request(call, &request, err) &&
              (history = history_open(flag_text(call, &flag_history), HISTORY_VERIFY, err)) &&
              outputs_create_folder(call, err) && make(&trends, history, &request, call, err) &&
              trends_write_pages(&trends, folder, err) && write_json(call, &trends, err);
    if (ok)
        trends_print(&trends, folder, call->out);
    history_close(history);
    return ok;
}

const struct command command_trend = {
    .name = "trend",
    .summary = "write the trend report of a history",
    .description =
        "Writes index.html and trend.json: what got worse and better in which commits, what is "
        "closest to its limit, and a chart of every series. The limits are those that the runs "
        "recorded. --budget takes today's from the file instead, keeps to its title and marks "
        "accepted regressions. What the report finds does not fail the command.",
    .required = FLAGS(&flag_history, &flag_out),
    .flags = FLAGS(&flag_only_title, &flag_history_branch, &flag_since, &flag_all_metrics,
                   &flag_budget, &flag_devices),
    .examples = EXAMPLES("gfxbudget trend --history history.db --out trend",
                         "gfxbudget trend --history history.db --out trend --budget skyforge.yaml"),
    .out_folder = &(const struct out_folder){.files = GLOBS("index.html", "trend.json", STYLESHEET,
                                                            (TREND_PAGES "/*" TREND_PAGE_SUFFIX))},
    .run = run,
};
