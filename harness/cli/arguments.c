#include "cli/arguments.h"

#include <string.h>

#include "base/nearest.h"
#include "base/text.h"
#include "cli/flags.h"
#include "history/location.h"

/* A history's URL may hold a password, and any error could quote a word that is out of place. */
static bool check_for_password(const char *word, struct error *err)
{
    const char *equals = strchr(word, '=');
    const char *value = equals && !history_resembles_url(word) ? equals + 1 : word;
    return !history_resembles_url(value) || history_check_location(value, err);
}

/* How many of the words spell the name; 0 when they do not. */
static int words_naming(const char *name, int count, char **words)
{
    size_t length = strcspn(name, " ");
    if (strlen(words[0]) != length || strncmp(name, words[0], length) != 0)
        return 0;
    if (!name[length])
        return 1;
    return count > 1 && strcmp(name + length + 1, words[1]) == 0 ? 2 : 0;
}

/* Where the word only begins some commands, as "history" does, the error lists them. */
static bool name_second_words(const char *word, struct error *err)
{
    struct buffer names = {0};
    for (const struct command *const *command = commands; *command; command++)
        if (text_starts_with((*command)->name, word) && (*command)->name[strlen(word)] == ' ')
            buffer_printf(&names, "%s'%s'", names.length ? ", " : "", (*command)->name);
    bool found = names.length > 0;
    if (found)
        error_usage(err, "'%s' needs a second word; the commands are %s", word, names.data);
    buffer_release(&names);
    return found;
}

const struct command *arguments_find_command(int count, char **words, int *used, struct error *err)
{
    struct nearest nearest = {.typed = words[0]};
    for (const struct command *const *command = commands; *command; command++) {
        *used = words_naming((*command)->name, count, words);
        if (*used)
            return *command;
        nearest_offer(&nearest, (*command)->name);
    }
    if (!name_second_words(words[0], err) && check_for_password(words[0], err))
        error_usage(err, "unknown command '%s'%s", words[0],
                    nearest_hint(&nearest, "; see 'gfxbudget --help'"));
    return NULL;
}

const struct flag *command_flag_at(const struct command *command, size_t index)
{
    const struct flag *const *lists[] = {command->required, command->flags,
                                         FLAGS(&flag_json, &flag_help)};
    for (size_t list = 0; list < 3; list++)
        for (const struct flag *const *flag = lists[list]; flag && *flag; flag++)
            if (index-- == 0)
                return *flag;
    return NULL;
}

static const struct flag *find_flag(const struct command *command, const char *name,
                                    struct error *err)
{
    if (strcmp(name, "-h") == 0)
        return &flag_help;
    struct nearest nearest = {.typed = name};
    const struct flag *flag = NULL;
    for (size_t i = 0; (flag = command_flag_at(command, i)); i++) {
        if (strcmp(flag->name, name) == 0)
            return flag;
        nearest_offer(&nearest, flag->name);
    }
    char help[80];
    snprintf(help, sizeof help, "; see 'gfxbudget %s --help'", command->name);
    error_usage(err, "unknown option '%s'%s", name, nearest_hint(&nearest, help));
    return NULL;
}

/* Takes the flag at words[*at] and its value, and leaves *at on the last word taken. */
static bool take_flag(struct invocation *call, int count, char **words, int *at, struct error *err)
{
    const char *word = words[*at];
    const char *equals = strchr(word, '=');
    const char *name = equals ? arena_strndup(call->arena, word, (size_t)(equals - word)) : word;
    const struct flag *flag = find_flag(call->command, name, err);
    if (!flag)
        return false;
    if (!flag->repeats && flag_given(call, flag))
        return error_usage(err, "%s is given twice", flag->name);
    if (equals && !flag->value)
        return error_usage(err, "%s takes no value", flag->name);

    const char *value = equals ? equals + 1 : "";
    /* An unset shell variable leaves the next flag where the value should be. */
    if (flag->value && !equals && *at + 1 < count && !text_starts_with(words[*at + 1], "--"))
        value = words[++*at];
    if (flag->value && !*value)
        return error_usage(err, "%s needs a value: %s %s", flag->name, flag->name, flag->value);
    *ARENA_PUSH(call->arena, call->uses, call->use_count) = (struct flag_use){flag, value};
    return true;
}

static bool check_complete(const struct invocation *call, struct error *err)
{
    const struct command *command = call->command;
    if (call->operands.count < command->min_operands)
        return error_usage(err, "'%s' needs %s; see 'gfxbudget %s --help'", command->name,
                           command->operands, command->name);
    if (call->operands.count > command->max_operands)
        return error_usage(err, "unexpected argument '%s'; see 'gfxbudget %s --help'",
                           call->operands.items[command->max_operands], command->name);
    for (const struct flag *const *flag = command->required; flag && *flag; flag++)
        if (!flag_given(call, *flag))
            return error_usage(err, "'%s' needs %s %s", command->name, (*flag)->name,
                               (*flag)->value);
    return true;
}

bool arguments_parse(struct invocation *call, int count, char **words, struct error *err)
{
    bool ok = true;
    bool flags_ended = false;
    struct error later;
    for (int at = 0; at < count; at++) {
        if (flags_ended || words[at][0] != '-' || !words[at][1])
            text_list_add(&call->operands, call->arena, words[at]);
        else if (strcmp(words[at], "--") == 0)
            flags_ended = true;
        else if (!take_flag(call, count, words, &at, ok ? err : &later))
            ok = false;
    }
    for (int at = 0; at < count; at++)
        ok &= check_for_password(words[at], err);
    if (flag_given(call, &flag_history))
        ok &= history_check_location(flag_text(call, &flag_history), err);
    return ok && (flag_given(call, &flag_help) || check_complete(call, err));
}
