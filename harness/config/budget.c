#include "config/budget.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "config/kinds.h"
#include "config/names.h"
#include "config/own_metrics.h"
#include "config/values.h"

/* docs/budgets.md states these limits. */
enum { MOST_BUDGET_FILES = 32, MOST_PASSES = 200 };

struct regression_settings {
    struct min_changes min_changes; /* first, because min_change_keys count their offsets from it */
    const char *fallback_branch;
};

/* Loading reads every layer into one scene, only to check it. budget_resolve reads them anew. */
struct draft {
    struct scene scene; /* first, because scene_keys count their offsets from it */
    struct budget budget;
    const char *extended;
    struct regression_settings regressions;
    int fail_on; /* the index of the choice */
};

#define AT(member) .offset = offsetof(struct draft, budget.member)
#define AT_DRAFT(member) .offset = offsetof(struct draft, member)
#define LIST_OF(type, items, count)                                                                \
    AT(items), .size = sizeof(type), .count_offset = offsetof(struct draft, budget.count),         \
               .most = MOST_ENTRIES

static void remove_text(struct text_list *list, const char *text)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], text) != 0)
            list->items[kept++] = list->items[i];
    list->count = kept;
}

static bool read_scene_off(const struct key *key, const struct yaml_node *node, void *target,
                           const struct key_reading *reading)
{
    (void)key, (void)target;
    return node_is_off(node) ||
           node_refuse(node, reading->err, "expected the scene's settings, or off");
}

static void describe_scene_off(const struct key *key, cJSON *schema, cJSON *definitions)
{
    (void)key, (void)definitions;
    schema_add_off(json_add_array(schema, "anyOf"));
}

static bool finish_scene(const struct yaml_node *node, void *target,
                         const struct key_reading *reading)
{
    struct text_list *names = &((struct draft *)target)->budget.scene_names;
    const char *name = node->key->text;
    if (!node_is_off(node)) {
        text_list_add_once(names, reading->arena, name);
        return names->count <= MOST_SCENES ||
               node_refuse(node, reading->err, "more than the limit of %d scenes", MOST_SCENES);
    }
    if (!text_list_contains(names, name))
        return node_refuse(node, reading->err, "no file that this one extends has such a scene");
    remove_text(names, name);
    return true;
}

static bool finish_device(const struct yaml_node *node, void *target,
                          const struct key_reading *reading)
{
    struct budget *budget = &((struct draft *)target)->budget;
    *ARENA_PUSH(reading->arena, budget->mentions, budget->mention_count) =
        (struct device_mention){node->key->text, node->key->position};
    return true;
}

static const struct key pass_key = {.type = &key_pass_limits, AT(written), .definition = "pass"};

static const struct key device_keys[] = {
    {.members = scene_keys},
    {"budgets", "the limits, by metric", &key_limits, AT(written), .definition = "budgets"},
    {"passes", "limits for render passes on the host, by name or glob", &key_named,
     .item = &pass_key, .most = MOST_PASSES},
    {0},
};

static bool read_device_switch(const struct key *key, const struct yaml_node *node, void *target,
                               const struct key_reading *reading)
{
    (void)target;
    bool on = false;
    return key_flag.read(key, node, &on, reading) ||
           node_refuse(node, reading->err,
                       "expected off, on, or 'key: value' entries with a space after each colon");
}

static void describe_device_switch(const struct key *key, cJSON *schema, cJSON *definitions)
{
    key_flag.describe(key, schema, definitions);
}

static const struct key_type key_device_switch = {read_device_switch, describe_device_switch};
static const struct key device_switch = {.type = &key_device_switch};
static const struct key device_key = {.type = &key_section,
                                      .members = device_keys,
                                      .shorthand = &device_switch,
                                      .definition = "device",
                                      .finish = finish_device};

static const struct key layer_keys[] = {
    {.members = device_keys},
    {"devices", "settings for a tier, or for a device by its name; or off", &key_named,
     .item = &device_key, .most = MOST_ENTRIES},
    {0},
};

static const struct key regression_keys[] = {
    {.members = min_change_keys},
    {"fallback_branch", "the branch to compare with until a branch has a history of its own",
     &key_text, .offset = offsetof(struct regression_settings, fallback_branch)},
    {0},
};

static const struct key pull_request_keys[] = {
    {"fail_on", "whether all problems fail a pull request, or only the new ones", &key_choice,
     AT_DRAFT(fail_on), .fallback = "all", .choices = CHOICES("all", "new")},
    {0},
};

static const struct key_type key_scene_off = {read_scene_off, describe_scene_off};
static const struct key scene_off = {.type = &key_scene_off};
static const struct key scene_key = {
    .type = &key_section, .members = layer_keys, .shorthand = &scene_off, .finish = finish_scene};
static const struct key extended_key = {.type = &key_path, AT_DRAFT(extended)};

/* own_metrics_read has taken the entries, because limits anywhere in the files may name them. */
static bool read_metrics(const struct key *key, const struct yaml_node *node, void *target,
                         const struct key_reading *reading)
{
    return node->kind == NODE_MAP || key_named.read(key, node, target, reading);
}

static void describe_metrics(const struct key *key, cJSON *schema, cJSON *definitions)
{
    key_named.describe(key, schema, definitions);
}

static const struct key_type key_metrics = {read_metrics, describe_metrics};

static const struct key title_keys[] = {
    {"title", "the game's name, which also keys its history", &key_text, AT(title)},
    {"extends", "a budget file, or a list of them, whose settings this one starts from", &key_list,
     .item = &extended_key, .most = MOST_BUDGET_FILES},
    {.members = layer_keys},
    {"setup", "what to do on the phone after installing", &key_list, .item = &setup_step_key,
     LIST_OF(struct setup_step, setup, setup_count)},
    {"scenes", "the scenes, by name; without any, the file applies to every scene", &key_named,
     .item = &scene_key, .most = MOST_SCENES},
    {"metrics", "the team's own metrics, by name", &key_metrics, .item = &own_metric_key,
     .most = MOST_OWN_METRICS},
    {"regressions", "settings of the regression gate", &key_section, AT_DRAFT(regressions),
     .members = regression_keys},
    {"pull_requests", "how pull requests are judged", &key_section, .members = pull_request_keys},
    {"repo_url", "the repository's web address, for links to commits", &key_web_address,
     AT(repo_url)},
    {"accept", "regressions that are intended", &key_list, .item = &acceptance_key,
     LIST_OF(struct acceptance, acceptances, acceptance_count)},
    {"quarantine", "results that do not affect the exit code, and phones never to lease", &key_list,
     .item = &quarantine_key, LIST_OF(struct quarantine, quarantines, quarantine_count)},
    {0},
};

static const struct key root_key = {
    .help = "gfxbudget budget file", .type = &key_section, .members = title_keys};

const struct file_kind kind_budget = {"budget", "budget file", &root_key};

/* Files */

/* The files being read, innermost first, to find cycles. */
struct chain {
    const char *real_path;
    const struct chain *outer;
};

static const char *real_path_of(const char *path, struct arena *arena)
{
    char *real = realpath(path, NULL);
    const char *copy = arena_strdup(arena, real ? real : path);
    free(real);
    return copy;
}

static bool add_file(struct draft *draft, const char *path, const struct chain *outer,
                     const struct key_reading *reading);

static bool add_extended_file(struct draft *draft, const struct yaml_node *node,
                              const struct chain *chain, const struct key_reading *reading)
{
    if (!key_read(&extended_key, node, draft, reading))
        return false;
    const char *path = draft->extended;
    if (!file_exists(path))
        return error_at(reading->err, node->position, "extends: there is no file '%s'", path);
    const char *real_path = real_path_of(path, reading->arena);
    for (const struct chain *link = chain; link; link = link->outer)
        if (strcmp(link->real_path, real_path) == 0)
            return error_at(reading->err, node->position,
                            "extends: a cycle, since '%s' leads back to this file", path);
    /* Reached by two ways, a file counts once, or its setup would run twice. */
    if (text_list_contains(&draft->budget.files, real_path))
        return true;
    if (draft->budget.files.count == MOST_BUDGET_FILES)
        return error_at(reading->err, node->position, "extends: more than the limit of %d files",
                        MOST_BUDGET_FILES);
    return add_file(draft, path, chain, reading);
}

static bool add_file(struct draft *draft, const char *path, const struct chain *outer,
                     const struct key_reading *reading)
{
    const struct chain chain = {real_path_of(path, reading->arena), outer};
    text_list_add(&draft->budget.files, reading->arena, chain.real_path);
    struct yaml_tree tree;
    if (!yaml_tree_load(&tree, path, reading->arena, reading->err) ||
        !file_kind_expect(&kind_budget, &tree.root, reading->err))
        return false;

    const struct yaml_node *extends = yaml_member(&tree.root, "extends");
    if (extends && extends->kind == NODE_SCALAR &&
        !add_extended_file(draft, extends, &chain, reading))
        return false;
    for (size_t i = 0; extends && extends->kind == NODE_LIST && i < extends->count; i++)
        if (!add_extended_file(draft, &extends->items[i], &chain, reading))
            return false;
    struct budget_layers *layers = draft->budget.layers;
    *ARENA_PUSH(reading->arena, layers->roots, layers->count) = tree.root;
    return true;
}

bool budget_load_defaults(struct budget *budget, const char *path, struct arena *arena,
                          struct error *err)
{
    struct budget_layers *layers = arena_calloc(arena, 1, sizeof *layers);
    struct draft draft = {.budget = {.path = arena_strdup(arena, path), .layers = layers}};
    const struct key_reading reading = {arena, err, &draft.budget.metrics};
    keys_set_defaults(title_keys, &draft, arena);
    bool ok = add_file(&draft, path, NULL, &reading) &&
              own_metrics_read(&draft.budget.metrics, layers->roots, layers->count, &reading);
    for (size_t i = 0; ok && i < layers->count; i++)
        ok = key_read(&root_key, &layers->roots[i], &draft, &reading);
    *budget = draft.budget;
    budget->min_changes = draft.regressions.min_changes;
    budget->fallback_branch = draft.regressions.fallback_branch;
    budget->fail_on_new = draft.fail_on == 1;
    return ok;
}

bool budget_load(struct budget *budget, const char *path, struct arena *arena, struct error *err)
{
    if (!budget_load_defaults(budget, path, arena, err))
        return false;
    struct position top = budget->layers->roots[budget->layers->count - 1].position;
    if (!budget->title)
        return error_at(err, top, "'title' is missing (the game's name)");
    return budget->written.count > 0 ||
           error_at(err, top, "there is no budget: add one, such as 'budgets: {gpu_load: 85%%}'");
}

/* What applies to a device and scene, in the order of precedence */

bool device_mention_fits(const struct device_mention *mention, const struct profile *profile)
{
    return names_match(mention->name, profile->tier) || names_match(mention->name, profile->name);
}

static bool is_builtin_tier(const char *name)
{
    for (const char *const *tier = CHOICES("low", "middle", "high"); *tier; tier++)
        if (names_match(name, *tier))
            return true;
    return false;
}

bool device_mention_is_builtin(const struct device_mention *mention, struct arena *arena)
{
    struct error absent;
    return is_builtin_tier(mention->name) || profile_builtin_file(mention->name, arena, &absent);
}

const char *budget_missed_tiers(const struct budget *budget, const struct profile *profile,
                                const struct text_list *tiers, struct arena *arena)
{
    if (profile->target == TARGET_HOST || (profile->tier && is_builtin_tier(profile->tier)))
        return NULL;
    struct text_list missed = {0};
    for (size_t i = 0; i < budget->mention_count; i++) {
        const char *name = budget->mentions[i].name;
        if (names_match(name, profile->tier))
            return NULL;
        bool is_tier = is_builtin_tier(name);
        for (size_t j = 0; j < tiers->count; j++)
            is_tier |= names_match(name, tiers->items[j]);
        if (is_tier && !names_match(name, profile->name))
            text_list_add_once(&missed, arena, name);
    }
    if (!missed.count)
        return NULL;
    return arena_printf(arena,
                        "the profile '%s' has %s, so the settings and limits that %s has for '%s' "
                        "do not apply to it; set its 'tier'",
                        profile->name,
                        profile->tier ? arena_printf(arena, "the tier '%s'", profile->tier)
                                      : "no tier",
                        budget->path, text_list_join(missed, "', '", arena));
}

/* A scene's maps, the least specific first. Among equals, the extending file comes last. */
struct stack {
    const struct yaml_node **layers;
    size_t count;
    bool off; /* by the last of them that is for a tier or a device */
    struct arena *arena;
};

static void push(struct stack *stack, const struct yaml_node *layer)
{
    *ARENA_PUSH(stack->arena, stack->layers, stack->count) = layer;
}

static void push_device(struct stack *stack, const struct yaml_node *map, const char *name)
{
    const struct yaml_node *devices = yaml_member(map, "devices");
    for (size_t i = 0; devices && i < devices->count; i++) {
        const struct yaml_node *entry = &devices->items[i];
        if (names_match(entry->key->text, name)) {
            push(stack, entry);
            stack->off = node_is_off(entry) || node_is_word(entry, "no");
        }
    }
}

static void push_levels(struct stack *stack, const struct yaml_node *const *maps, size_t count,
                        const struct profile *profile)
{
    for (size_t i = 0; i < count; i++)
        push(stack, maps[i]);
    for (size_t i = 0; i < count; i++)
        push_device(stack, maps[i], profile->tier);
    for (size_t i = 0; i < count; i++)
        push_device(stack, maps[i], profile->name);
}

static void stack_layers(struct stack *stack, const struct budget_layers *files,
                         const struct profile *profile, const char *scene)
{
    const struct yaml_node *titles[MOST_BUDGET_FILES] = {0};
    const struct yaml_node *scenes[MOST_BUDGET_FILES] = {0};
    size_t scene_count = 0;
    for (size_t i = 0; i < files->count; i++) {
        titles[i] = &files->roots[i];
        const struct yaml_node *map =
            scene ? yaml_member(yaml_member(titles[i], "scenes"), scene) : NULL;
        if (map && node_is_off(map))
            scene_count = 0;
        else if (map)
            scenes[scene_count++] = map;
    }
    push_levels(stack, titles, files->count, profile);
    push_levels(stack, scenes, scene_count, profile);
}

bool budget_resolve(const struct budget *budget, const struct profile *profile, const char *scene,
                    struct arena *arena, struct scene_budget *resolved, struct error *err)
{
    const struct key_reading reading = {arena, err, &budget->metrics};
    struct stack stack = {.arena = arena};
    stack_layers(&stack, budget->layers, profile, scene);

    *resolved = (struct scene_budget){.scene = {.name = arena_strdup(arena, scene),
                                                .width = profile->width,
                                                .height = profile->height}};
    keys_set_defaults(scene_keys, &resolved->scene, arena);
    for (size_t i = 0; i < stack.count; i++)
        if (!keys_apply(scene_keys, stack.layers[i], &resolved->scene, &reading))
            return false;
    resolved->off = stack.off;
    for (size_t i = 0; !stack.off && i < stack.count; i++) {
        const struct yaml_node *limits = yaml_member(stack.layers[i], "budgets");
        const struct yaml_node *passes = yaml_member(stack.layers[i], "passes");
        if ((limits && !limits_apply(limits, profile, resolved, &reading)) ||
            (passes && !pass_limits_apply(passes, profile, resolved, &reading)))
            return false;
    }
    return limits_check_parts(resolved, err);
}

bool budget_scene_is_off(const struct budget *budget, const struct profile *profile,
                         const char *scene)
{
    struct arena scratch = {0};
    struct stack stack = {.arena = &scratch};
    stack_layers(&stack, budget->layers, profile, scene);
    arena_release(&scratch);
    return stack.off;
}

double budget_min_change(const struct budget *budget, const char *metric)
{
    if (!budget)
        return DEFAULT_MIN_CHANGE_PERCENT / 100.0;
    const struct metric_min_change *entry = min_changes_find(&budget->min_changes, metric);
    return (entry ? entry->percent : budget->min_changes.percent) / 100;
}

const struct acceptance *budget_accepts(const struct budget *budget, struct scene_key key,
                                        const char *metric, double baseline, double value,
                                        int64_t date)
{
    for (size_t i = 0; i < budget->acceptance_count; i++) {
        const struct acceptance *entry = &budget->acceptances[i];
        if (exception_holds_on(entry->until, date) && acceptance_names_device(entry, key.device) &&
            acceptance_allows(entry, key, metric, &budget->metrics, baseline, value))
            return entry;
    }
    return NULL;
}

const struct quarantine *budget_quarantines_scene(const struct budget *budget, struct scene_key key,
                                                  int64_t date)
{
    for (size_t i = 0; i < budget->quarantine_count; i++) {
        const struct quarantine *entry = &budget->quarantines[i];
        if (entry->serials.count == 0 && globs_allow(&entry->devices, key.device) &&
            globs_allow(&entry->scenes, key.scene) && exception_holds_on(entry->until, date))
            return entry;
    }
    return NULL;
}

const struct quarantine *budget_quarantines_phone(const struct budget *budget, const char *serial,
                                                  int64_t date)
{
    for (size_t i = 0; i < budget->quarantine_count; i++) {
        const struct quarantine *entry = &budget->quarantines[i];
        if (entry->serials.count > 0 && globs_allow(&entry->serials, serial) &&
            exception_holds_on(entry->until, date))
            return entry;
    }
    return NULL;
}
