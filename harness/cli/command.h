#ifndef GFXBUDGET_CLI_COMMAND_H
#define GFXBUDGET_CLI_COMMAND_H

#include <stdio.h>

#include "base/arena.h"
#include "base/cancel.h"
#include "base/lock.h"
#include "base/optional.h"
#include "text/json.h"
#include "text/quantity.h"

enum exit_code { EXIT_PASSED = 0, EXIT_FAILED = 1, EXIT_USAGE = 2, EXIT_UNMEASURED = 3 };

/* Parsing, help, the man page and completion all read these rows. */
struct flag {
    const char *name;  /* "--budget" */
    const char *value; /* NULL for a switch; "FILE", "DIR", "PATH" and "DB" mark a path */
    const char *help;
    bool repeats;
};

struct flag_use {
    const struct flag *flag;
    const char *value;
};

/* One call of a command. The arena lasts until the program ends. */
struct invocation {
    const struct command *command;
    struct text_list operands;
    struct flag_use *uses;
    size_t use_count;
    FILE *out; /* for people: standard output, or standard error under `--json -` */
    const struct cancel *cancel;
    struct arena *arena;
    struct host_lock *out_lock;
};

/* What a command writes into the folder that --out names. */
struct out_folder {
    const char *const *files;       /* globs; ends with NULL */
    bool has_reports;               /* also those of report.h */
    const struct flag *unused_with; /* with this flag, the folder is left alone */
};

/* Every command also takes --json and --help. Each list ends with NULL. */
struct command {
    const char *name;     /* "check", or two words: "history import" */
    const char *operands; /* "INPUT..." */
    size_t min_operands;
    size_t max_operands;
    const char *summary; /* one line */
    const char *description;
    const struct flag *const *required;
    const struct flag *const *flags;
    const char *const *examples;
    const struct out_folder *out_folder; /* NULL where --out is absent or names a file */
    const char *const *own_reports; /* globs for its verdicts there, if not those of report.h */
    bool handles_signals; /* SIGINT and SIGTERM cancel the token instead of ending the program */
    /* On false, main prints the error and takes the exit code from its kind. */
    bool (*run)(const struct invocation *call, enum exit_code *code, struct error *err);
};

#define FLAGS(...) ((const struct flag *const[]){__VA_ARGS__, NULL})
#define GLOBS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define EXAMPLES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Ends with NULL. */
extern const struct command *const commands[];

bool flag_given(const struct invocation *call, const struct flag *flag);
/* NULL when the flag is absent. */
const char *flag_text(const struct invocation *call, const struct flag *flag);
struct text_list flag_texts(const struct invocation *call, const struct flag *flag);
/* Leaves `value` absent when the flag is. A negative value is refused. */
bool flag_quantity(const struct invocation *call, const struct flag *flag, enum unit unit,
                   struct optional *value, struct error *err);
/* Writes the command's result where --json says, if it was given, and deletes `json`. In outputs.c.
 */
bool invocation_emit_json(const struct invocation *call, cJSON *json, struct error *err);
/* The same for a judged result, which may be too large to hold as JSON. */
struct result;
bool invocation_emit_result(const struct invocation *call, const struct result *result,
                            struct error *err);

#endif
