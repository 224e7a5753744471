#include "cli/judging.h"

#include <math.h>

#include "base/file.h"
#include "cli/identity.h"
#include "cli/outputs.h"
#include "report/github.h"
#include "report/print.h"
#include "report/report.h"
#include "text/date.h"
#include "verdict/measuring.h"
#include "verdict/regression_record.h"
#include "verdict/shell_words.h"

enum { MOST_JOBS = 1024 };

static bool read_window(const struct invocation *call, struct measure_options *options,
                        struct error *err)
{
    options->scene = flag_text(call, &flag_scene);
    options->package = flag_text(call, &flag_package);
    options->layer = flag_text(call, &flag_layer);
    options->symbols = flag_texts(call, &flag_symbols);
    if (!flag_quantity(call, &flag_from, UNIT_SECONDS, &options->from_s, err) ||
        !flag_quantity(call, &flag_to, UNIT_SECONDS, &options->to_s, err) ||
        !flag_quantity(call, &flag_fps, UNIT_NUMBER, &options->fps, err))
        return false;
    if (options->to_s.present && options->to_s.value <= options->from_s.value)
        return error_usage(err, "--to must come after --from, which is 0 by default");
    if (options->fps.present && options->fps.value == 0)
        return error_usage(err, "--fps must be more than 0");
    for (size_t i = 0; i < options->symbols.count; i++)
        if (!file_exists(options->symbols.items[i]) && !folder_exists(options->symbols.items[i]))
            return error_usage(err, "--symbols: '%s' does not exist", options->symbols.items[i]);
    return true;
}

static bool read_jobs(const struct invocation *call, size_t *threads, struct error *err)
{
    struct optional jobs = {0};
    if (!flag_quantity(call, &flag_jobs, UNIT_NUMBER, &jobs, err))
        return false;
    if (jobs.present &&
        (jobs.value < 1 || jobs.value > MOST_JOBS || jobs.value != floor(jobs.value)))
        return error_usage(err, "--jobs takes a whole number from 1 to %d", MOST_JOBS);
    *threads = (size_t)jobs.value;
    return true;
}

static bool read_history(const struct invocation *call, struct judge_request *request,
                         struct error *err)
{
    request->history_path = flag_text(call, &flag_history);
    request->will_record = flag_given(call, &flag_record);
    if (request->will_record && !request->history_path)
        return error_usage(err, "--record needs --history DB");

    struct build_identity *identity = &request->identity;
    identity->commit = flag_text(call, &flag_commit);
    request->commit_is_flag = identity->commit != NULL;
    identity->branch = flag_text(call, &flag_branch);
    identity->target_branch = flag_text(call, &flag_target_branch);
    build_identity_complete(identity, call->arena);
    const char *text = flag_text(call, &flag_date);
    int64_t date = 0;
    if (text && !date_parse(text, &date, err))
        return error_prefix(err, "--date");
    identity->date = (struct optional){.present = text != NULL, .value = (double)date};
    return true;
}

static bool load_files(const struct invocation *call, struct judge_request *request,
                       struct error *err)
{
    if (flag_given(call, &flag_budget)) {
        struct budget *budget = arena_calloc(call->arena, 1, sizeof *budget);
        request->budget = budget;
        if (!budget_load(budget, flag_text(call, &flag_budget), call->arena, err))
            return false;
    }
    if (flag_given(call, &flag_device)) {
        struct profile *profile = arena_calloc(call->arena, 1, sizeof *profile);
        request->profile = profile;
        return profile_load(profile, flag_text(call, &flag_device), call->arena, err);
    }
    return true;
}

bool judging_prepare(const struct invocation *call, struct judge_request *request,
                     struct error *err)
{
    /* No cancel token: after a signal, `run` still judges what it captured. */
    *request = (struct judge_request){
        .sources = call->operands,
        .device_sources =
            flag_texts(call, flag_given(call, &flag_devices) ? &flag_devices : &flag_device),
        .farm_path = flag_text(call, &flag_farm),
        .tools = {flag_text(call, &flag_gatord), flag_text(call, &flag_producer)}};
    return read_window(call, &request->options, err) && read_jobs(call, &request->threads, err) &&
           load_files(call, request, err) &&
           (!request->budget || read_history(call, request, err)) &&
           (!request->history_path ||
            profiles_suit_history(&request->device_sources, call->arena, err)) &&
           outputs_create_folder(call, err);
}

bool judging_run(const struct invocation *call, const struct judge_request *request,
                 struct result *result, struct error *err)
{
    struct inputs inputs = {0};
    return inputs_measure(&inputs, request, call->arena, err) &&
           judge(&inputs, request, call->arena, result, err);
}

enum exit_code judging_exit_code(const struct result *result)
{
    if (result->verdict == VERDICT_FAIL)
        return EXIT_FAILED;
    return result->verdict == VERDICT_ERROR ? EXIT_UNMEASURED : EXIT_PASSED;
}

static const char *accept_command(const char *out, const struct budget *budget, struct arena *arena)
{
    struct buffer command = {0};
    buffer_add_text(&command, "gfxbudget accept");
    shell_add_word(&command, out);
    shell_add_flag(&command, "--budget", budget->path);
    shell_add_flag(&command, "--reason", "say why");
    return arena_take_text(arena, &command);
}

bool judging_conclude(const struct invocation *call, const struct judge_request *request,
                      struct result *result, enum exit_code *code, struct error *err)
{
    struct error recording = {0};
    if (request->will_record && !regressions_record(result, request->budget, request->history_path,
                                                    call->cancel, call->arena, &recording))
        result_add_error(result, call->arena, recording.message);
    *code = judging_exit_code(result);

    const char *out = flag_text(call, &flag_out);
    if (out)
        result->accept_command = accept_command(out, request->budget, call->arena);
    bool written = !out || report_write_folder(result, out, err);
    report_print_checks(result, call->out);
    if (out && written)
        report_print_files(out, call->out);
    return written && invocation_emit_result(call, result, err) &&
           report_to_github(result, call->out, err);
}
