#include "config/profile.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "config/kinds.h"
#include "config/names.h"
#include "config/values.h"

/* A profile, with the values of the file that only serve to work out its fields. */
struct draft {
    struct profile profile;
    const char *gpu_name;
    const char *memory_type;
    int memory_bits;
    int memory_channels;
    double memory_hertz;
    double memory_mts;
    int current_unit;
    int current_sign;
};

#define AT(member) .offset = offsetof(struct draft, profile.member)
#define AT_DRAFT(member) .offset = offsetof(struct draft, member)

const char *const recorder_names[] = {"auto", "perfetto", "gatord", NULL};
static const char *const current_unit_names[] = {"uA", "µA", "mA", "A", NULL};
static const double current_unit_amperes[] = {1e-6, 1e-6, 1e-3, 1};
static const char *const current_sign_names[] = {"negative", "positive", "-1", "1", "+1", NULL};
static const double current_signs[] = {-1, 1, -1, 1, 1};

static bool finish_gpu_name(const struct yaml_node *node, void *target,
                            const struct key_reading *reading)
{
    struct draft *draft = target;
    return gpu_find(draft->gpu_name, &draft->profile.gpu, reading->err) ||
           error_locate(reading->err, node->position);
}

enum target_kind target_of_gpu(const struct gpu *gpu)
{
    return gpu->vendor == VENDOR_HOST ? TARGET_HOST : TARGET_ANDROID;
}

static bool refuse_phone_keys(const struct yaml_node *map, const char *const *host_keys,
                              struct error *err)
{
    for (size_t i = 0; i < map->count; i++) {
        const char *const *key = host_keys;
        while (*key && !text_equal(*key, map->items[i].key->text))
            key++;
        if (!*key)
            return node_refuse(&map->items[i], err,
                               "this describes a phone, and means nothing on the host");
    }
    return true;
}

static bool finish_gpu(const struct yaml_node *node, void *target,
                       const struct key_reading *reading)
{
    struct profile *profile = &((struct draft *)target)->profile;
    profile->target = target_of_gpu(&profile->gpu);
    if (profile->target == TARGET_HOST)
        return refuse_phone_keys(node, CHOICES("name"), reading->err);
    bool is_raw = profile->gpu.set & SETS_RAW;
    if (!is_raw && !yaml_member(node, "mhz"))
        return node_refuse(node, reading->err, "'mhz' is missing (the GPU's top clock)");
    int named = profile->gpu.named_cores;
    if (named && profile->gpu_cores && named != profile->gpu_cores)
        return node_refuse(yaml_member(node, "cores"), reading->err,
                           "%d does not agree with the %d cores in the GPU's name",
                           profile->gpu_cores, named);
    /* Qualcomm publishes no core counts, and its counters cover the whole GPU. */
    if (!profile->gpu_cores)
        profile->gpu_cores = profile->gpu.vendor == VENDOR_QUALCOMM ? 1 : named;
    profile->bus_bits_assumed = !yaml_member(node, "bus_bits");
    if (profile->bus_bits % 8 != 0)
        return node_refuse(yaml_member(node, "bus_bits"), reading->err,
                           "expected a whole number of bytes, such as 128 or 256 bits");
    return is_raw || profile->gpu_cores > 0 ||
           node_refuse(node, reading->err, "'cores' is missing (3 for a Mali-G72 MP3)");
}

static bool read_gpu(const struct key *key, const struct yaml_node *node, void *target,
                     const struct key_reading *reading)
{
    return key_section.read(key, node, target, reading);
}

/* The Adrenos and the listed Malis need a clock. */
static void describe_gpu(const struct key *key, cJSON *schema, cJSON *definitions)
{
    key_section.describe(key, schema, definitions);
    struct arena arena = {0};
    struct text_list models = {0};
    for (size_t i = 0; gpu_at(i)->set & SETS_MALI; i++) {
        const char *digits = strpbrk(gpu_at(i)->name, "123456789");
        text_list_add_once(&models, &arena,
                           arena_strndup(&arena, digits, strspn(digits, "0123456789")));
    }
    cJSON *members = json_add_object(json_add_object(schema, "if"), "properties");
    json_add_text(json_add_object(members, "name"), "pattern",
                  arena_printf(&arena, "[Aa]dreno|(ali|alis)[- ][GTgt](%s)($| |-I|-P|-U)",
                               text_list_join(models, "|", &arena)));
    json_add_text(json_add_array(json_add_object(schema, "then"), "required"), NULL, "mhz");
    arena_release(&arena);
}

static const struct key_type key_gpu = {read_gpu, describe_gpu};

static bool finish_memory(const struct yaml_node *node, void *target,
                          const struct key_reading *reading)
{
    struct draft *draft = target;
    if (draft->memory_hertz > 0 && draft->memory_mts > 0)
        return node_refuse(node, reading->err, "give 'mhz' or 'mts', not both");
    /* LPDDR moves data on both edges of its clock. */
    double transfers = 2 * draft->memory_hertz + 1e6 * draft->memory_mts;
    if ((transfers > 0) != (draft->memory_bits > 0))
        return node_refuse(node, reading->err,
                           "the peak bandwidth needs both 'width_bits' and one of 'mhz' and 'mts'");
    draft->profile.peak_bandwidth = transfers * draft->memory_bits * draft->memory_channels / 8;
    return true;
}

static bool finish_battery(const struct yaml_node *node, void *target,
                           const struct key_reading *reading)
{
    const struct battery *battery = &((struct draft *)target)->profile.battery;
    return !battery->suspend_charging == !battery->resume_charging ||
           node_refuse(node, reading->err, "'suspend_charging' and 'resume_charging' go together");
}

static const struct key match_keys[] = {
    {"model", "the phone's ro.product.model; lists and globs are allowed", &key_texts,
     AT(match_models)},
    {"serial", "the phone's serial; lists and globs are allowed", &key_texts, AT(match_serials)},
    {0},
};

static const struct key gpu_keys[] = {
    {"name",
     "any GPU, such as Mali-G72 or Xclipse 530, or host for this machine's software renderer",
     &key_text, AT_DRAFT(gpu_name), .required = true, .finish = finish_gpu_name},
    {"cores", "shader cores; a Mali needs this, unless its name ends in MP3 or the like",
     &key_integer, AT(gpu_cores), .least = 1, .most = 64},
    {"mhz", "the GPU's top clock, which a Mali or an Adreno needs", &key_quantity, AT(gpu_hertz),
     .unit = UNIT_HERTZ, .symbol = "MHz", .least = 50e6, .most = 10e9},
    {"bus_bits", "the width of the GPU's own bus, not the LPDDR's", &key_integer, AT(bus_bits),
     .fallback = "128", .least = 32, .most = 2048},
    {"l2_slices", "L2 cache slices, which the stall rates need", &key_integer, AT(l2_slices),
     .least = 1, .most = 16},
    {"pixels_per_task", "256 or 1024, which a Midgard's per-pixel metrics need", &key_integer,
     AT(pixels_per_task), .least = 16, .most = 4096},
    {0},
};

static const struct key memory_keys[] = {
    {"type", "a label, such as LPDDR4X", &key_text, AT_DRAFT(memory_type)},
    {"width_bits", "the width of one channel", &key_integer, AT_DRAFT(memory_bits), .least = 8,
     .most = 1024},
    {"channels", "the number of channels", &key_integer, AT_DRAFT(memory_channels), .fallback = "1",
     .least = 1, .most = 32},
    {"mhz", "the memory's clock, which is half its transfer rate", &key_quantity,
     AT_DRAFT(memory_hertz), .unit = UNIT_HERTZ, .symbol = "MHz", .least = 50e6, .most = 20e9},
    {"mts", "megatransfers a second, in place of mhz", &key_quantity, AT_DRAFT(memory_mts),
     .symbol = "MT/s", .least = 100, .most = 40000},
    {0},
};

static const struct key cluster_keys[] = {
    {"name", "a label, such as Cortex-A53", &key_text,
     .offset = offsetof(struct cpu_cluster, name)},
    {"cores", "the cluster's CPUs", &key_integer, offsetof(struct cpu_cluster, cores),
     .required = true, .least = 1, .most = 64},
    {"mhz", "the cluster's top clock", &key_quantity, offsetof(struct cpu_cluster, hertz),
     .required = true, .unit = UNIT_HERTZ, .symbol = "MHz", .least = 50e6, .most = 10e9},
    {0},
};

static const struct key battery_keys[] = {
    {"mah", "the capacity, for battery_hours", &key_quantity, AT(battery.mah), .symbol = "mAh",
     .least = 100, .most = 50000},
    {"volts", "the nominal voltage", &key_quantity, AT(battery.volts), .symbol = "V", .least = 2,
     .most = 20},
    {"current_unit", "the unit in which the phone reports its current", &key_choice,
     AT_DRAFT(current_unit), .fallback = "uA", .choices = current_unit_names},
    {"current_sign", "the sign of the current while the battery drains", &key_choice,
     AT_DRAFT(current_sign), .fallback = "negative", .choices = current_sign_names},
    {"min_charge", "the least charge to capture at", &key_quantity, AT(battery_percent),
     .fallback = "20%", .unit = UNIT_PERCENT, .most = 100},
    {"suspend_charging", "a command for the phone's shell that stops charging", &key_text,
     AT(battery.suspend_charging)},
    {"resume_charging", "the command that starts it again", &key_text, AT(battery.resume_charging)},
    {0},
};

static const struct key cool_down_keys[] = {
    {"below", "a scene waits until the phone is cooler than this", &key_quantity, AT(cool_celsius),
     .fallback = "40 °C", .unit = UNIT_CELSIUS, .least = 10, .most = 120},
    {"wait", "the longest that a scene waits", &key_quantity, AT(cool_wait_s), .fallback = "5 min",
     .unit = UNIT_SECONDS, .needs_unit = true, .most = 2 * 3600},
    {0},
};

static const struct key cluster = {
    .type = &key_section, .members = cluster_keys, .definition = "cluster"};

static const struct key profile_keys[] = {
    {"model", "the phone's name, for people", &key_text, AT(model)},
    {"tier", "a class of phones that budgets can address, such as low", &key_text, AT(tier)},
    {"source", "where the figures come from", &key_texts, AT(sources)},
    {"match", "which phones this is; by default those whose ro.product.model is the model",
     &key_section, .members = match_keys, .shorthand = &match_keys[0]},
    {"farm", "the farm file for this phone, so that one run can span several farms", &key_path,
     AT(farm_path)},
    {"gpu", "the GPU's name, cores and clock", &key_gpu, .required = true, .members = gpu_keys,
     .finish = finish_gpu},
    {"display", "the screen's width and height", &key_section, AT(width), .required = true,
     .members = size_keys, .shorthand = &size_text_key},
    {"memory", "the LPDDR, for bandwidth_share", &key_section, .members = memory_keys,
     .finish = finish_memory},
    {"cpu", "the clusters, in CPU-number order", &key_list, AT(clusters), .item = &cluster,
     .size = sizeof(struct cpu_cluster), .most = 16,
     .count_offset = offsetof(struct draft, profile.cluster_count)},
    {"battery", "the battery, and how the phone reports its current", &key_section,
     .members = battery_keys, .finish = finish_battery},
    {"recorder", "what records the GPU's counters", &key_choice, AT(recorder), .fallback = "auto",
     .choices = recorder_names},
    {"fixed_performance", "hold the clocks steady, below their peak, while capturing", &key_flag,
     AT(fixed_performance), .fallback = "false"},
    {"brightness", "the screen's brightness while capturing", &key_integer, AT(brightness),
     .fallback = "128", .least = 1, .most = 255},
    {"cool_down", "the wait for a cool phone before each scene", &key_section,
     .members = cool_down_keys},
    {0},
};

static bool finish_profile(const struct yaml_node *node, void *target,
                           const struct key_reading *reading)
{
    return ((struct draft *)target)->profile.target != TARGET_HOST ||
           refuse_phone_keys(node, CHOICES("model", "tier", "source", "gpu", "display"),
                             reading->err);
}

static const struct key root_key = {.help = "gfxbudget device profile",
                                    .type = &key_section,
                                    .members = profile_keys,
                                    .finish = finish_profile};

const struct file_kind kind_profile = {"profile", "device profile", &root_key};

static struct profile profile_of(const struct draft *draft)
{
    struct profile profile = draft->profile;
    profile.battery.amperes_per_reading =
        current_unit_amperes[draft->current_unit] * current_signs[draft->current_sign];
    return profile;
}

struct profile profile_defaults(struct arena *arena)
{
    struct draft draft = {.profile = {.name = "default", .bus_bits_assumed = true}};
    keys_set_defaults(profile_keys, &draft, arena);
    return profile_of(&draft);
}

bool profile_read(struct profile *profile, const struct yaml_node *root, struct arena *arena,
                  struct error *err)
{
    struct draft draft = {.profile.name = path_stem(arena, root->position.file)};
    keys_set_defaults(profile_keys, &draft, arena);
    if (!file_kind_expect(&kind_profile, root, err) ||
        !key_read(&root_key, root, &draft, &(struct key_reading){.arena = arena, .err = err}))
        return false;
    *profile = profile_of(&draft);
    if (profile->target == TARGET_ANDROID && profile->model &&
        profile->match_models.count + profile->match_serials.count == 0)
        text_list_add(&profile->match_models, arena, profile->model);
    return true;
}

bool profile_matches(const struct profile *profile, const char *model, const char *serial)
{
    return globs_allow(&profile->match_models, model) &&
           globs_allow(&profile->match_serials, serial);
}

/* Finding profiles: in a file, in a folder, or among those compiled in */

static int by_text(const void *a, const void *b)
{
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

struct text_list profile_builtin_names(struct arena *arena)
{
    struct text_list names = {0};
    for (const struct embedded_file *file = embedded_files; file->path; file++)
        if (text_starts_with(file->path, "devices/"))
            text_list_add(&names, arena, path_stem(arena, file->path));
    if (names.count > 0)
        qsort(names.items, names.count, sizeof *names.items, by_text);
    return names;
}

const struct embedded_file *profile_builtin_file(const char *name, struct arena *arena,
                                                 struct error *err)
{
    char *plain = arena_strdup(arena, name);
    for (char *at = plain; *at; at++)
        *at = (char)(*at == ' ' || *at == '_' ? '-' : tolower((unsigned char)*at));
    const struct embedded_file *file = embedded_find(arena_printf(arena, "devices/%s.yaml", plain));
    if (file)
        return file;

    struct nearest nearest = {.typed = path_stem(arena, plain)};
    struct text_list names = profile_builtin_names(arena);
    for (size_t i = 0; i < names.count; i++)
        nearest_offer(&nearest, names.items[i]);
    error_usage(err, "no built-in profile is named '%s'%s", name,
                nearest_hint(&nearest, " ('gfxbudget devices' lists them)"));
    return NULL;
}

bool profile_load_builtin(struct profile *profile, const char *name, struct arena *arena,
                          struct error *err)
{
    const struct embedded_file *file = profile_builtin_file(name, arena, err);
    struct yaml_tree tree;
    return file && yaml_tree_parse(&tree, file->path, file->text, file->length, arena, err) &&
           profile_read(profile, &tree.root, arena, err);
}

bool profile_load(struct profile *profile, const char *source, struct arena *arena,
                  struct error *err)
{
    struct yaml_tree tree;
    if (file_exists(source))
        return yaml_tree_load(&tree, source, arena, err) &&
               profile_read(profile, &tree.root, arena, err);
    if (profile_load_builtin(profile, source, arena, err))
        return true;
    if (folder_exists(source))
        return error_usage(err, "'%s' is a folder, where one device profile is needed", source);
    return error_usage(err, "there is no file '%s', and %s", source, err->message);
}

static bool add_profile(struct profile **profiles, size_t *count, const struct profile *profile,
                        const char *source, struct arena *arena, struct error *err)
{
    for (size_t i = 0; i < *count; i++)
        if (strcmp((*profiles)[i].name, profile->name) == 0)
            return error_usage(err,
                               "%s: a second device named '%s': a profile's file name is its "
                               "device's name",
                               source, profile->name);
    *ARENA_PUSH(arena, *profiles, *count) = *profile;
    return true;
}

static bool load_folder(struct profile **profiles, size_t *count, const char *folder,
                        struct arena *arena, struct error *err)
{
    size_t before = *count;
    struct text_list paths = {0};
    if (!yaml_files_in(folder, arena, &paths, err))
        return false;
    for (size_t i = 0; i < paths.count; i++) {
        struct yaml_tree tree;
        struct profile profile;
        if (!yaml_tree_load(&tree, paths.items[i], arena, err))
            return false;
        /* The farm files that profiles name usually lie beside them. */
        const struct file_kind *kind = file_kind_of(&tree.root);
        if (kind && kind != &kind_profile && !yaml_member(&tree.root, "gpu"))
            continue;
        if (!profile_read(&profile, &tree.root, arena, err) ||
            !add_profile(profiles, count, &profile, paths.items[i], arena, err))
            return false;
    }
    return *count > before || error_usage(err, "the folder '%s' holds no device profile", folder);
}

bool device_names_suit_history(const struct text_list *names, struct error *err)
{
    for (size_t i = 0; i < names->count; i++)
        for (size_t j = 0; j < i; j++)
            if (names_match(names->items[j], names->items[i]))
                return error_usage(err,
                                   "the devices '%s' and '%s' would be one in a history, which "
                                   "ignores case, spaces, - and _; rename one profile's file",
                                   names->items[j], names->items[i]);
    return true;
}

bool profiles_load(struct profile **profiles, size_t *count, const char *source,
                   struct arena *arena, struct error *err)
{
    if (folder_exists(source))
        return load_folder(profiles, count, source, arena, err);
    struct profile profile = {.name = ""};
    return profile_load(&profile, source, arena, err) &&
           add_profile(profiles, count, &profile, source, arena, err);
}

bool profiles_suit_history(const struct text_list *sources, struct arena *arena, struct error *err)
{
    struct profile *profiles = NULL;
    size_t count = 0;
    for (size_t i = 0; i < sources->count; i++)
        if (!profiles_load(&profiles, &count, sources->items[i], arena, err))
            return false;
    struct text_list names = {0};
    for (size_t i = 0; i < count; i++)
        text_list_add(&names, arena, profiles[i].name);
    return device_names_suit_history(&names, err);
}
