#include "trend/device_limits.h"

#include <string.h>

#include "base/id_map.h"
#include "base/text.h"
#include "config/names.h"

static const struct profile *find_profile(const struct device_profiles *profiles,
                                          const char *device)
{
    for (size_t i = 0; i < profiles->count; i++)
        if (names_match(profiles->items[i].name, device))
            return &profiles->items[i];
    return NULL;
}

static void assume_builtin(struct device_profiles *profiles, const char *device,
                           struct arena *arena)
{
    struct profile builtin;
    struct error absent = {0};
    if (find_profile(profiles, device) || !profile_load_builtin(&builtin, device, arena, &absent) ||
        !names_match(builtin.name, device))
        return;
    *ARENA_PUSH(arena, profiles->items, profiles->count) = builtin;
    text_list_add(&profiles->assumed, arena, device);
}

/* Whether the name is new to the set, which then holds it. */
static bool add_name(struct id_map *set, const char *name, struct arena *scratch)
{
    const char *folded = name_folded(name, scratch);
    size_t before = set->count;
    id_map_put(set, text_hash(folded, strlen(folded)), set);
    return set->count > before;
}

void device_profiles_complete(struct device_profiles *profiles, const struct series *series,
                              size_t count, struct arena *arena)
{
    const struct budget *budget = profiles->budget;
    struct arena scratch = {0};
    struct id_map seen = {0};
    for (size_t i = 0; i < count; i++)
        if (add_name(&seen, series[i].name.key.device, &scratch))
            assume_builtin(profiles, series[i].name.key.device, arena);
    for (size_t i = 0; i < budget->mention_count; i++)
        if (add_name(&seen, budget->mentions[i].name, &scratch))
            text_list_add(&profiles->tiers, arena, budget->mentions[i].name);
    id_map_release(&seen);
    arena_release(&scratch);
}

bool device_limits_resolve(struct device_limits *limits, const struct device_profiles *profiles,
                           struct scene_key key, struct arena *arena, struct error *err)
{
    const struct budget *budget = profiles->budget;
    const struct profile *known = find_profile(profiles, key.device);
    /* Without a clock, an `auto` limit that needs one comes out as 0. */
    struct profile profile = known ? *known : (struct profile){key.device, .width = 1, .height = 1};
    struct text_list tiers = known ? (struct text_list){0} : profiles->tiers;
    *limits = (struct device_limits){arena_calloc(arena, tiers.count + 1, sizeof *limits->tiers),
                                     tiers.count + 1, known != NULL};
    for (size_t i = 0; i < limits->count; i++) {
        if (i > 0 && tiers.items)
            profile.tier = tiers.items[i - 1];
        if (!budget_resolve(budget, &profile, key.scene, arena, &limits->tiers[i], err))
            return false;
    }
    return true;
}

static const struct limit *scene_budget_find(const struct scene_budget *budget,
                                             const struct series_name *name)
{
    for (size_t i = budget->pass_limit_count; name->key.pass && i-- > 0;)
        if (text_equal(budget->pass_limits[i].name, name->metric) &&
            text_matches_glob(name->key.pass, budget->pass_limits[i].pass))
            return budget->pass_limits[i].off ? NULL : &budget->pass_limits[i];
    for (size_t i = 0; !name->key.pass && i < budget->limit_count; i++)
        if (text_equal(budget->limits[i].name, name->metric))
            return &budget->limits[i];
    return NULL;
}

const struct limit *device_limits_find(const struct device_limits *limits,
                                       const struct series_name *name)
{
    const struct limit *limit = NULL;
    for (size_t i = 0; !limit && i < limits->count; i++)
        limit = scene_budget_find(&limits->tiers[i], name);
    return limit;
}

bool position_equal(struct position a, struct position b)
{
    return a.line == b.line && a.column == b.column && text_equal(a.file, b.file);
}

static bool is_zero(struct optional bound)
{
    return bound.present && bound.value == 0;
}

bool device_limits_are_certain(const struct device_limits *limits, const struct series_name *name)
{
    const struct limit *first = device_limits_find(limits, name);
    if (!first || limits->profiled)
        return true;
    for (size_t i = 0; i < limits->count; i++) {
        const struct limit *limit = scene_budget_find(&limits->tiers[i], name);
        if (!limit || !position_equal(limit->position, first->position) ||
            limit->min.value != first->min.value || limit->max.value != first->max.value)
            return false;
    }
    return !first->is_auto || !(is_zero(first->min) || is_zero(first->max));
}
