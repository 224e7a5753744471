#include "farm/farm.h"

#include <stdlib.h>

#include "base/path_identity.h"

extern const struct farm_ops farm_adb, farm_stf, farm_aws, farm_host;

static const struct farm_ops *const farm_types[] = {
    [FARM_ADB] = &farm_adb,
    [FARM_STF] = &farm_stf,
    [FARM_AWS] = &farm_aws,
};

static bool same_file(const char *a, const char *b)
{
    return a && b ? paths_are_same(a, b) : a == b;
}

static bool load(struct farm *farm, const char *path, struct error *err)
{
    if (!farm_config_load(&farm->config, path, &farm->arena, err))
        return false;
    farm->ops = farm_types[farm->config.type];
    farm->type = farm_type_names[farm->config.type];
    farm->name =
        path ? arena_printf(&farm->arena, "the %s farm of '%s'", farm->type, path) : "local adb";
    return true;
}

static struct farm *add_farm(struct farms *farms)
{
    struct farm *farm = arena_calloc(&farms->arena, 1, sizeof *farm);
    *ARENA_PUSH(&farms->arena, farms->items, farms->count) = farm;
    return farm;
}

static struct farm *find_or_load(struct farms *farms, const char *path, struct error *err)
{
    for (size_t i = 0; i < farms->count; i++) {
        if (farms->items[i]->ops != &farm_host && same_file(farms->items[i]->config.path, path))
            return farms->items[i];
    }
    struct farm *farm = add_farm(farms);
    return load(farm, path, err) ? farm : NULL;
}

static struct farm *find_or_add_host(struct farms *farms)
{
    for (size_t i = 0; i < farms->count; i++) {
        if (farms->items[i]->ops == &farm_host)
            return farms->items[i];
    }
    struct farm *farm = add_farm(farms);
    *farm = (struct farm){.ops = &farm_host, .type = "host", .name = "this machine"};
    return farm;
}

bool farms_open(struct farms *farms, const char *default_path, const struct profile *profiles,
                size_t profile_count, struct error *err)
{
    farms->of_profile = arena_calloc(&farms->arena, profile_count, sizeof *farms->of_profile);
    /* A file that was named is loaded even if no profile uses it: its secrets count too. */
    if ((default_path || profile_count == 0) && !find_or_load(farms, default_path, err))
        return false;
    for (size_t i = 0; i < profile_count; i++) {
        const char *own = profiles[i].farm_path;
        farms->of_profile[i] = profiles[i].target == TARGET_HOST
                                   ? find_or_add_host(farms)
                                   : find_or_load(farms, own ? own : default_path, err);
        if (!farms->of_profile[i])
            return false;
    }

    /* Farms may share a variable, so all read before any is removed. */
    struct text_list secret_variables = {0};
    for (size_t i = 0; i < farms->count; i++)
        farms->items[i]->ops->open(farms->items[i], &secret_variables);
    for (size_t i = 0; i < secret_variables.count; i++) {
        const char *name = secret_variables.items[i];
        if (getenv(name))
            *ARENA_PUSH(&farms->arena, farms->secrets, farms->secret_count) =
                (struct farm_secret){name, arena_strdup(&farms->arena, getenv(name))};
        unsetenv(name);
    }
    return true;
}

void farms_release(struct farms *farms)
{
    for (size_t i = 0; i < farms->secret_count; i++)
        setenv(farms->secrets[i].name, farms->secrets[i].value, 0);
    for (size_t i = 0; i < farms->count; i++)
        arena_release(&farms->items[i]->arena);
    arena_release(&farms->arena);
}

bool farm_phone_matches(const struct farm_phone *phone, const struct profile *profile)
{
    for (size_t i = 0; i < phone->models.count; i++) {
        if (profile_matches(profile, phone->models.items[i], phone->serial))
            return true;
    }
    return phone->models.count == 0 && profile_matches(profile, "", phone->serial);
}

const char *farm_phone_describe(const struct farm_phone *phone, struct arena *arena)
{
    const char *state = phone->state == PHONE_BUSY ? "busy" : phone->trouble;
    return arena_printf(arena, "%s (%s%s%s)", phone->serial,
                        phone->models.count ? phone->models.items[0] : "model unknown",
                        state ? ", " : "", state ? state : "");
}

const char *farm_explain_no_match(const struct farm *farm, const struct profile *profile,
                                  const struct farm_phones *phones, struct arena *arena)
{
    enum { MOST_LISTED = 8 };
    struct text_list wanted = {0};
    for (size_t i = 0; i < profile->match_models.count; i++)
        text_list_addf(&wanted, arena, "model '%s'", profile->match_models.items[i]);
    for (size_t i = 0; i < profile->match_serials.count; i++)
        text_list_addf(&wanted, arena, "serial '%s'", profile->match_serials.items[i]);
    struct text_list found = {0};
    for (size_t i = 0; i < phones->count && i < MOST_LISTED; i++)
        text_list_add(&found, arena, farm_phone_describe(&phones->items[i], arena));
    size_t more = phones->count - found.count;
    return arena_printf(
        arena,
        "no phone matches the profile '%s' (%s): %s has %s%s; attach such a phone or correct the "
        "profile's 'match'",
        profile->name, wanted.count ? text_list_join(wanted, " or ", arena) : "it has no 'match'",
        farm->name, found.count ? text_list_join(found, ", ", arena) : "no phones",
        more ? arena_printf(arena, " and %zu more", more) : "");
}
