#include "trend/tune/entries.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/id_map.h"
#include "base/memory.h"
#include "base/sorted.h"
#include "base/text.h"
#include "config/keys.h"
#include "config/names.h"

/* Less is within what the estimate of the noise varies by, and would ratchet a limit down. */
static const double least_tightening = 0.02;

struct entry_finder {
    struct tuning *tuning;
    struct arena *arena;
    struct id_map entries;   /* by the hash of their keys */
    struct id_map proposals; /* by the hash of device, scene and metric, and of each tail of that */
    struct text_list devices_with_runs;
};

static uint64_t hash_of(const char *const *texts, size_t count)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t pair[] = {hash, text_hash(texts[i], strlen(texts[i]))};
        hash = text_hash(pair, sizeof pair);
    }
    return hash;
}

static bool is_after(struct position a, struct position b)
{
    return a.line != b.line ? a.line > b.line : a.column > b.column;
}

static bool starts_by(const void *member, const void *place)
{
    return !is_after(((const struct yaml_node *)member)->key->position,
                     *(const struct position *)place);
}

/* A limit knows where its key stands. The last key before that place leads towards it. */
static const struct yaml_node *find_node(const struct budget *budget, struct position place,
                                         struct text_list *keys, struct arena *arena)
{
    const struct yaml_node *node = budget->layers->roots;
    while (!text_equal(node->position.file, place.file))
        node++;
    do {
        node = &node->items[sorted_count_before(node->items, node->count, sizeof *node, starts_by,
                                                &place) -
                            1];
        text_list_add(keys, arena, node->key->text);
    } while (!position_equal(node->key->position, place));
    return node;
}

/* The file may spell the device, which is the third key from the end, unlike the history. */
static bool is_same_place(const struct text_list *a, const struct text_list *b)
{
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = (i + 3 == a->count ? names_match : text_equal)(a->items[i], b->items[i]);
    return same;
}

/* With a zeroed `key`, the entry where the limit is written, and else one for that key alone. */
static struct tune_entry *entry_for(struct entry_finder *finder, const struct limit *limit,
                                    struct scene_key key)
{
    struct tuning *tuning = finder->tuning;
    const struct budget *budget = tuning->profiles->budget;
    struct text_list keys = {0};
    const struct yaml_node *node = find_node(budget, limit->position, &keys, finder->arena);
    const char *own_keys[] = {"scenes",   key.scene, "devices",
                              key.device, "budgets", node->key->text};
    /* Naming a scene in a file that has none would change what is captured, and what must be. */
    size_t skipped = budget->scene_names.count ? 0 : 2;
    struct text_list own_place = {own_keys + skipped, ARRAY_LENGTH(own_keys) - skipped};
    if (key.device && !is_same_place(&keys, &own_place))
        keys = own_place;
    uint64_t hash = hash_of(keys.items, keys.count);
    struct tune_entry *entry = id_map_find(&finder->entries, hash);
    if (entry)
        return entry;

    entry = arena_calloc(finder->arena, 1, sizeof *entry);
    *entry = (struct tune_entry){.limit = limit, .node = node};
    const struct yaml_node *own = &budget->layers->roots[budget->layers->count - 1];
    for (size_t i = 0; i < keys.count; i++) {
        text_list_add(&entry->keys, finder->arena, keys.items[i]);
        own = yaml_member(own, keys.items[i]);
    }
    entry->is_new = !own;
    /* Of the globs that match a pass, the last counts, and an override would come last. */
    if (entry->is_new && limit->pass)
        entry->reason = "a limit on passes is tuned only in the file that has it";
    id_map_put(&finder->entries, hash, entry);
    return *ARENA_PUSH(finder->arena, tuning->entries, tuning->entry_count) = entry;
}

static void add_user(struct tune_entry *entry, struct proposal *proposal, struct arena *arena)
{
    const struct series_name *name = proposal->series->name;
    double sign = worse_sign(entry->limit->key.metric->worse);
    *ARENA_PUSH(arena, entry->users, entry->user_count) = proposal;
    proposal->entry = entry;
    if (!proposal->proposed.present)
        entry->unknown_use =
            arena_printf(arena, "%s has too few runs", scene_key_text(name->key, arena));
    else if (!entry->loosest ||
             sign * proposal->proposed.value > sign * entry->loosest->proposed.value)
        entry->loosest = proposal;
}

static void place_proposal(struct entry_finder *finder, struct proposal *proposal)
{
    const struct series_name *name = proposal->series->name;
    const struct text_list *scenes = &finder->tuning->profiles->budget->scene_names;
    const char *names[] = {name->key.device, name->key.scene, name->metric};
    for (size_t skipped = 0; !name->key.pass && skipped < 3; skipped++)
        id_map_put(&finder->proposals, hash_of(names + skipped, 3 - skipped), proposal);
    if (proposal == finder->tuning->proposals ||
        !text_equal(proposal[-1].series->name->key.device, name->key.device))
        text_list_add(&finder->devices_with_runs, finder->arena, name->key.device);
    if (!proposal->certain)
        return;
    bool split = finder->tuning->options.split && proposal->current.present && !name->key.pass;
    bool listed = !scenes->count || text_list_contains(scenes, name->key.scene);
    struct tune_entry *entry =
        entry_for(finder, proposal->limit, split && listed ? name->key : (struct scene_key){0});
    add_user(entry, proposal, finder->arena);
    if (split && !listed)
        entry->reason = arena_printf(finder->arena, "the file has no scene %s", name->key.scene);
}

/* A metric that other devices measure in this scene is taken as one that this GPU cannot count. */
static const char *find_unknown_use(struct entry_finder *finder, struct scene_key key,
                                    const char *metric)
{
    const char *names[] = {key.device, key.scene, metric};
    const struct proposal *proposal = id_map_find(&finder->proposals, hash_of(names, 3));
    if (proposal)
        return proposal->certain
                   ? NULL
                   : arena_printf(finder->arena, "the profile of %s is needed (--devices)",
                                  key.device);
    if (finder->tuning->options.split)
        return NULL;
    if (!text_list_contains(&finder->devices_with_runs, key.device))
        return arena_printf(finder->arena, "%s has no recent runs", key.device);
    if (!id_map_find(&finder->proposals, hash_of(names + 2, 1)))
        return "it has no recent values";
    if (!id_map_find(&finder->proposals, hash_of(names + 1, 2)))
        return arena_printf(finder->arena, "%s has no recent values of it", key.scene);
    return NULL;
}

/* Only the host has passes, so a scene that it does not run holds no such limit back. */
static void add_unknown_pass_use(struct entry_finder *finder, const struct limit *limit,
                                 const struct scene *scene)
{
    struct tune_entry *entry = entry_for(finder, limit, (struct scene_key){0});
    for (size_t i = 0; i < entry->user_count; i++)
        if (text_equal(entry->users[i]->series->name->key.scene, scene->name))
            return;
    if (scene->host.run.count || !(entry->user_count || entry->unknown_use))
        entry->unknown_use =
            arena_printf(finder->arena, "%s has no recent values of such a pass", scene->name);
}

static bool add_unknown_uses(struct entry_finder *finder, struct scene_key key, struct error *err)
{
    struct device_limits limits;
    if (!device_limits_resolve(&limits, finder->tuning->profiles, key, finder->arena, err))
        return false;
    for (const struct scene_budget *tier = limits.tiers; tier < limits.tiers + limits.count;
         tier++) {
        for (size_t i = 0; i < tier->limit_count; i++) {
            const char *unknown_use = find_unknown_use(finder, key, tier->limits[i].name);
            if (unknown_use)
                entry_for(finder, &tier->limits[i], (struct scene_key){0})->unknown_use =
                    unknown_use;
        }
        for (size_t i = 0; i < tier->pass_limit_count; i++)
            if (!tier->pass_limits[i].off)
                add_unknown_pass_use(finder, &tier->pass_limits[i], &tier->scene);
    }
    return true;
}

/* Tightening an entry that an unmeasured scene or device uses could fail its next run. */
static bool add_all_unknown_uses(struct entry_finder *finder, struct error *err)
{
    const struct tuning *tuning = finder->tuning;
    const struct device_profiles *profiles = tuning->profiles;
    struct text_list devices = {0};
    struct text_list scenes = {0};
    for (size_t i = 0; i < profiles->budget->scene_names.count; i++)
        text_list_add(&scenes, finder->arena, profiles->budget->scene_names.items[i]);
    for (size_t i = 0; i < tuning->proposal_count; i++)
        text_list_add_once(&scenes, finder->arena, tuning->proposals[i].series->name->key.scene);
    for (size_t i = 0; i < finder->devices_with_runs.count; i++)
        text_list_add(&devices, finder->arena, finder->devices_with_runs.items[i]);
    for (size_t i = 0; i + profiles->assumed.count < profiles->count; i++)
        if (!names_include(&devices, profiles->items[i].name))
            text_list_add(&devices, finder->arena, profiles->items[i].name);
    for (size_t i = 0; i < devices.count * scenes.count; i++)
        if (!add_unknown_uses(finder,
                              (struct scene_key){.device = devices.items[i / scenes.count],
                                                 .scene = scenes.items[i % scenes.count]},
                              err))
            return false;
    return true;
}

const struct yaml_node *tune_entry_bound_node(const struct tune_entry *entry)
{
    if (!limit_bound(entry->limit).present)
        return NULL;
    return entry->node->kind == NODE_MAP ? yaml_member(entry->node, limit_bound_name(entry->limit))
                                         : entry->node;
}

static const char *reason_not_to_tighten(const struct tune_entry *entry, double sign,
                                         struct arena *arena)
{
    const struct limit *limit = entry->limit;
    double old = limit_bound(limit).value;
    struct optional opposite = sign > 0 ? limit->min : limit->max;
    if (sign * (old - entry->value) <= least_tightening * fabs(old))
        return "it fits";
    if (entry->unknown_use)
        return entry->unknown_use;
    if (entry->value == 0)
        return "a limit of 0 leaves no room";
    if (opposite.present && sign * entry->value <= sign * opposite.value)
        return "it would pass the entry's other bound";
    for (size_t i = 0; i < entry->user_count; i++) {
        const struct trend_series *series = entry->users[i]->series;
        if (sign * series->newest.value > sign * entry->value)
            return arena_printf(arena, "the newest run of %s would fail",
                                scene_key_text(series->name->key, arena));
    }
    return NULL;
}

static const char *reason_to_keep(const struct tune_entry *entry,
                                  const struct tune_options *options, struct arena *arena)
{
    const struct yaml_node *bound = tune_entry_bound_node(entry);
    double sign = worse_sign(entry->limit->key.metric->worse);
    if (!bound)
        return arena_printf(arena, "it sets no %s", limit_bound_name(entry->limit));
    if (node_is_word(bound, "auto") && !options->split)
        return "it follows the device (--split sets numbers)";
    if (!entry->loosest)
        return entry->unknown_use;
    if (sign * entry->value <= sign * limit_bound(entry->limit).value)
        return reason_not_to_tighten(entry, sign, arena);
    if (tune_cannot_fail(entry->limit->key.metric, entry->value))
        return "the proposal could never fail";
    return options->loosen ? NULL : "the proposal is looser (--loosen allows it)";
}

/* A warning that the limit has overtaken goes halfway from the level to the limit. */
static void move_warning(struct tune_entry *entry, double sign)
{
    const struct limit *limit = entry->limit;
    if (!limit->warn.present || sign * limit->warn.value < sign * entry->value)
        return;
    double warn = tune_round(entry->loosest->series->now.level / 2 + entry->value / 2, sign);
    struct optional opposite = sign > 0 ? limit->min : limit->max;
    entry->warn =
        optional_of(opposite.present && sign * warn < sign * opposite.value ? entry->value : warn);
}

static void decide(struct tune_entry *entry, const struct tune_options *options,
                   struct arena *arena)
{
    double sign = worse_sign(entry->limit->key.metric->worse);
    if (entry->loosest)
        entry->value = entry->loosest->proposed.value;
    if (!entry->reason)
        entry->reason = reason_to_keep(entry, options, arena);
    if (entry->reason || !entry->loosest)
        return;
    bool tighter = sign * entry->value < sign * limit_bound(entry->limit).value;
    entry->action = tighter ? TUNE_TIGHTEN : TUNE_LOOSEN;
    move_warning(entry, sign);
}

static int by_place(const void *left, const void *right)
{
    const struct tune_entry *a = *(const struct tune_entry *const *)left;
    const struct tune_entry *b = *(const struct tune_entry *const *)right;
    struct position first = a->limit->position;
    struct position second = b->limit->position;
    int order = strcmp(first.file, second.file);
    if (!order)
        order = is_after(first, second) - is_after(second, first);
    for (size_t i = 0; !order && i < a->keys.count && i < b->keys.count; i++)
        order = strcmp(a->keys.items[i], b->keys.items[i]);
    return order;
}

bool tuning_decide_entries(struct tuning *tuning, struct arena *arena, struct error *err)
{
    struct entry_finder finder = {.tuning = tuning, .arena = arena};
    for (size_t i = 0; i < tuning->proposal_count; i++)
        place_proposal(&finder, &tuning->proposals[i]);
    bool ok = add_all_unknown_uses(&finder, err);
    for (size_t i = 0; ok && i < tuning->entry_count; i++) {
        decide(tuning->entries[i], &tuning->options, arena);
        tuning->change_count += tuning->entries[i]->action != TUNE_KEEP;
    }
    if (tuning->entries)
        qsort(tuning->entries, tuning->entry_count, sizeof *tuning->entries, by_place);
    id_map_release(&finder.entries);
    id_map_release(&finder.proposals);
    return ok;
}
