#include "cli/history_flags.h"

const struct flag flag_only_title = {"--title", "NAME", "only this title; by default, all", false};
const struct flag flag_only_branch = {"--branch", "NAME", "only this branch; by default, all",
                                      false};
const struct flag flag_history_branch = {
    "--branch", "NAME", "the branch; by default main, master or the one with the most runs", false};

bool trend_request_from_flags(const struct invocation *call, struct trend_request *request,
                              struct error *err)
{
    struct text_list sources = flag_texts(call, &flag_devices);
    struct device_profiles *profiles = &request->profiles;
    *request =
        (struct trend_request){.branch = flag_text(call, &flag_history_branch), .since = INT64_MIN};
    if (!flag_given(call, &flag_budget))
        return !sources.count || error_usage(err, "--devices needs --budget FILE");
    struct budget *budget = arena_calloc(call->arena, 1, sizeof *budget);
    profiles->budget = budget;
    bool ok = budget_load(budget, flag_text(call, &flag_budget), call->arena, err);
    request->title = budget->title;
    for (size_t i = 0; ok && i < sources.count; i++)
        ok = profiles_load(&profiles->items, &profiles->count, sources.items[i], call->arena, err);
    struct text_list names = {0};
    for (size_t i = 0; ok && i < profiles->count; i++)
        text_list_add(&names, call->arena, profiles->items[i].name);
    return ok && device_names_suit_history(&names, err);
}
