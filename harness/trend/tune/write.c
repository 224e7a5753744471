#include "trend/tune/write.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "config/budget_edit.h"

static bool nearly_equal(double a, double b)
{
    return fabs(a - b) <= 1e-9 * fabs(b);
}

static bool reads_as(const char *text, const struct metric *metric, double value)
{
    double read = 0;
    struct error ignored = {0};
    return limit_value_parse(text, metric, &read, &ignored) && nearly_equal(read, value);
}

/* In the old value's unit and spelling where that works: "5000MB/s" becomes "3200MB/s". */
static const char *spell_like(const struct yaml_node *old, double old_value,
                              const struct metric *metric, double value, struct arena *arena)
{
    char *unit = NULL;
    double number = strtod(old->text, &unit);
    if (number != 0 && old_value != 0 && !strpbrk(unit, ",.'0123456789\n")) {
        const char *text = arena_printf(arena, "%.12g%s", value / old_value * number, unit);
        if (reads_as(text, metric, value))
            return text;
    }
    return arena_strdup(arena, quantity_format(value, metric->unit).text);
}

/* The new text for a member of the entry, or NULL where it stays. */
static const char *new_text(const struct tune_entry *entry, const struct yaml_node *member,
                            struct arena *arena)
{
    const struct limit *limit = entry->limit;
    if (member == tune_entry_bound_node(entry))
        return spell_like(member, limit_bound(limit).value, limit->key.metric, entry->value, arena);
    if (entry->warn.present && member == yaml_member(entry->node, "warn"))
        return spell_like(member, limit->warn.value, limit->key.metric, entry->warn.value, arena);
    return NULL;
}

/* An entry replaces a less specific one whole, so the other members come along. */
static const char *copy_of_map(const struct tune_entry *entry, struct arena *arena)
{
    struct text_list members = {0};
    for (size_t i = 0; i < entry->node->count; i++) {
        const struct yaml_node *member = &entry->node->items[i];
        const char *text = new_text(entry, member, arena);
        struct buffer quoted = {0};
        if (!text && strpbrk(member->text, ",\n"))
            yaml_add_scalar(&quoted, member->text);
        text_list_addf(&members, arena, "%s: %s", member->key->text,
                       text ? text : (quoted.data ? quoted.data : member->text));
        buffer_release(&quoted);
    }
    return arena_printf(arena, "{%s}", text_list_join(members, ", ", arena));
}

static void add_edits(struct yaml_edit *edit, const struct tune_entry *entry, struct arena *arena)
{
    const struct yaml_node *node = entry->node;
    if (node->kind != NODE_MAP) {
        yaml_edit_set(edit, &entry->keys, new_text(entry, node, arena), arena);
        return;
    }
    if (entry->is_new) {
        yaml_edit_set(edit, &entry->keys, copy_of_map(entry, arena), arena);
        return;
    }
    for (const struct yaml_node *member = node->items; member < node->items + node->count;
         member++) {
        const char *text = new_text(entry, member, arena);
        struct text_list keys = {0};
        for (size_t i = 0; i < entry->keys.count; i++)
            text_list_add(&keys, arena, entry->keys.items[i]);
        text_list_add(&keys, arena, member->key->text);
        if (text)
            yaml_edit_set(edit, &keys, text, arena);
    }
}

static bool bounds_agree(struct optional a, struct optional b)
{
    return a.present == b.present && nearly_equal(a.value, b.value);
}

static bool is_as_intended(const struct limit *limit, const struct proposal *user)
{
    const struct tune_entry *entry = user->entry;
    struct limit wanted = *user->limit;
    if (entry->action != TUNE_KEEP)
        *(wanted.key.metric->worse == WORSE_HIGHER ? &wanted.max : &wanted.min) =
            optional_of(entry->value);
    return limit && bounds_agree(limit->min, wanted.min) && bounds_agree(limit->max, wanted.max) &&
           bounds_agree(limit->warn, entry->warn.present ? entry->warn : wanted.warn) &&
           limit->optional == wanted.optional;
}

/* Checks the proposals from `*next` on that are for the cell, and steps past them. */
static bool verify_cell(const struct tuning *tuning, const struct trend_cell *cell, size_t *next,
                        const struct device_profiles *edited, struct error *err)
{
    struct arena scratch = {0};
    struct device_limits limits;
    bool ok = device_limits_resolve(&limits, edited, cell->key, &scratch, err);
    while (ok && *next < tuning->proposal_count &&
           tuning->proposals[*next].series < cell->series + cell->count) {
        const struct proposal *proposal = &tuning->proposals[(*next)++];
        const struct series_name *name = proposal->series->name;
        if (proposal->entry && !is_as_intended(device_limits_find(&limits, name), proposal))
            ok = error_set(err, "%s of %s would not be as proposed", name->metric,
                           scene_key_text(name->key, &scratch));
    }
    arena_release(&scratch);
    return ok;
}

static bool verify(const struct budget *budget, const void *context, struct error *err)
{
    const struct tuning *tuning = context;
    struct device_profiles edited = *tuning->profiles;
    edited.budget = budget;
    bool ok = true;
    for (size_t i = 0, next = 0; ok && i < tuning->trend->cell_count; i++)
        ok = verify_cell(tuning, &tuning->trend->cells[i], &next, &edited, err);
    return ok;
}

bool tuning_write(const struct tuning *tuning, struct arena *arena, struct error *err)
{
    struct budget_edit edit = {.verify = verify, .context = tuning};
    for (size_t i = 0; i < tuning->entry_count; i++)
        if (tuning->entries[i]->action != TUNE_KEEP)
            add_edits(&edit.changes, tuning->entries[i], arena);
    return budget_edit_write(&edit, tuning->profiles->budget, arena, err);
}
