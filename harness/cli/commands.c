#include "cli/command.h"

extern const struct command command_run, command_check, command_measure, command_diff,
    command_bisect, command_trend, command_backtest, command_history_import, command_history_export,
    command_history_list, command_history_delete, command_history_rename, command_history_merge,
    command_tune, command_accept, command_init, command_lint, command_schema, command_explain,
    command_devices, command_probe, command_doctor, command_manual, command_completion;

/* In the order that help lists them. */
const struct command *const commands[] = {
    &command_run,
    &command_check,
    &command_measure,
    &command_diff,
    &command_bisect,
    &command_trend,
    &command_backtest,
    &command_history_import,
    &command_history_export,
    &command_history_list,
    &command_history_delete,
    &command_history_rename,
    &command_history_merge,
    &command_tune,
    &command_accept,
    &command_init,
    &command_lint,
    &command_schema,
    &command_explain,
    &command_devices,
    &command_probe,
    &command_doctor,
    &command_manual,
    &command_completion,
    NULL,
};
