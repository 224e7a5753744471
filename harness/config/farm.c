#include "config/farm.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "config/kinds.h"
#include "config/values.h"

#define AT(member) .offset = offsetof(struct farm_config, member)

enum { DAY_S = 24 * 3600 };

static bool finish_wait(const struct yaml_node *node, void *target,
                        const struct key_reading *reading)
{
    (void)node, (void)reading;
    ((struct farm_config *)target)->wait_given = true;
    return true;
}

static bool finish_url(const struct yaml_node *node, void *target,
                       const struct key_reading *reading)
{
    return web_address_read(node, &((struct farm_config *)target)->url, reading);
}

static bool finish_endpoint(const struct yaml_node *node, void *target,
                            const struct key_reading *reading)
{
    return web_address_read(node, &((struct farm_config *)target)->endpoint, reading);
}

static bool finish_token_env(const struct yaml_node *node, void *target,
                             const struct key_reading *reading)
{
    (void)target;
    /* STF's tokens are 64 hexadecimal digits, which could pass for a name. */
    bool is_token = strspn(node->text, "0123456789abcdef") >= 32;
    return (node_is_identifier(node) && !is_token) ||
           node_refuse(node, reading->err,
                       "expected the name of an environment variable, such as STF_TOKEN, and "
                       "never the token itself");
}

static bool finish_arn(const struct yaml_node *node, void *target,
                       const struct key_reading *reading)
{
    (void)target;
    return text_starts_with(node->text, "arn:") ||
           node_refuse(node, reading->err, "expected an ARN, which starts with 'arn:'");
}

static bool finish_region(const struct yaml_node *node, void *target,
                          const struct key_reading *reading)
{
    (void)target;
    return node->text[strspn(node->text, "abcdefghijklmnopqrstuvwxyz0123456789-")] == '\0' ||
           node_refuse(node, reading->err, "expected a region's name, such as us-west-2");
}

const char *const farm_type_names[] = {"adb", "stf", "aws", NULL};

static const struct key common_keys[] = {
    {"type", "the kind of farm: adb, stf or aws", &key_choice, AT(type), .required = true,
     .choices = farm_type_names},
    {"wait", "how long to wait for a free phone", &key_quantity, AT(wait_s), .fallback = "10 min",
     .unit = UNIT_SECONDS, .needs_unit = true, .most = DAY_S, .finish = finish_wait},
    {0},
};

static const struct key adb_keys[] = {
    {.members = common_keys},
    {"max_phones", "the most phones to use at once; 0 is no limit", &key_integer, AT(max_phones),
     .fallback = "0", .most = 1000},
    {"adb_port", "the port of the local adb server", &key_integer, AT(adb_port), .least = 1,
     .most = 65535},
    {0},
};

static const struct key http_keys[] = {
    {"ca_file", "a PEM file with the certificate of a private CA", &key_path, AT(ca_file)},
    {"request_timeout", "how long one request may take", &key_quantity, AT(request_timeout_s),
     .fallback = "30 s", .unit = UNIT_SECONDS, .least = 0.1, .most = 3600},
    {0},
};

static const struct key stf_keys[] = {
    {.members = adb_keys},
    {"url", "the address of the STF server", &key_text, AT(url), .required = true,
     .finish = finish_url},
    {"token_env", "the environment variable that holds the access token", &key_text, AT(token_env),
     .fallback = "STF_TOKEN", .finish = finish_token_env},
    {"adb_key", "the public adb key to register; by default adb's own", &key_path, AT(adb_key)},
    {"idle_timeout", "how long STF keeps a silent lease", &key_quantity, AT(idle_timeout_s),
     .fallback = "5 min", .unit = UNIT_SECONDS, .needs_unit = true, .least = 1, .most = DAY_S},
    {"connect_timeout", "how long a reserved phone may take to answer", &key_quantity,
     AT(connect_timeout_s), .fallback = "30 s", .unit = UNIT_SECONDS, .least = 0.1, .most = 3600},
    {.members = http_keys},
    {0},
};

static const struct key aws_keys[] = {
    {.members = common_keys},
    {"project_arn", "the Device Farm project", &key_text, AT(project_arn), .required = true,
     .finish = finish_arn},
    {"region", "the AWS region", &key_text, AT(region), .fallback = "us-west-2",
     .finish = finish_region},
    {"endpoint", "the service's address, in place of the region's own", &key_text, AT(endpoint),
     .finish = finish_endpoint},
    {"job_timeout", "how long AWS lets one phone's job run", &key_quantity, AT(job_timeout_s),
     .unit = UNIT_SECONDS, .needs_unit = true, .least = 5 * 60, .most = 150 * 60},
    {.members = http_keys},
    {0},
};

static const struct key sections[] = {
    [FARM_ADB] = {.type = &key_section, .members = adb_keys},
    [FARM_STF] = {.type = &key_section, .members = stf_keys},
    [FARM_AWS] = {.type = &key_section, .members = aws_keys},
};

static bool refuse_foreign_keys(const struct key *all, const struct yaml_node *root,
                                enum farm_type type, struct error *err)
{
    for (size_t i = 0; i < root->count; i++) {
        const struct yaml_node *name = root->items[i].key;
        if (keys_find(all, name->text) && !keys_find(sections[type].members, name->text))
            return error_at(err, name->position, "'%s' does not apply to a farm of type %s",
                            name->text, farm_type_names[type]);
    }
    return true;
}

/* The type decides which keys there are. Without one, reading them all finds what is wrong. */
static bool read_farm(const struct key *key, const struct yaml_node *root, void *target,
                      const struct key_reading *reading)
{
    struct farm_config *farm = target;
    const struct yaml_node *type = yaml_member(root, "type");
    if (!type)
        return key_section.read(key, root, farm, reading);
    if (!key_read(keys_find(common_keys, "type"), type, farm, reading))
        return false;
    keys_set_defaults(sections[farm->type].members, farm, reading->arena);
    return refuse_foreign_keys(key->members, root, farm->type, reading->err) &&
           key_read(&sections[farm->type], root, farm, reading);
}

static void describe_farm(const struct key *key, cJSON *schema, cJSON *definitions)
{
    (void)key;
    json_add_text(schema, "type", "object");
    json_add_text(json_add_array(schema, "required"), NULL, "type");
    cJSON_AddItemToObject(json_add_object(schema, "properties"), "type",
                          key_schema(keys_find(common_keys, "type"), definitions));
    cJSON *cases = json_add_array(schema, "allOf");
    for (size_t i = 0; i < ARRAY_LENGTH(sections); i++) {
        cJSON *one = json_add_object(cases, NULL);
        cJSON *properties = json_add_object(json_add_object(one, "if"), "properties");
        json_add_text(json_add_object(properties, "type"), "const", farm_type_names[i]);
        cJSON_AddItemToObject(one, "then", key_schema(&sections[i], definitions));
    }
}

static const struct key_type key_farm = {read_farm, describe_farm};
static const struct key every_key[] = {{.members = stf_keys}, {.members = aws_keys}, {0}};
static const struct key root_key = {
    .help = "gfxbudget farm file", .type = &key_farm, .members = every_key};

const struct file_kind kind_farm = {"farm", "farm file", &root_key};

bool farm_config_load(struct farm_config *farm, const char *path, struct arena *arena,
                      struct error *err)
{
    *farm = (struct farm_config){.path = arena_strdup(arena, path), .type = FARM_ADB};
    if (!path) {
        keys_set_defaults(adb_keys, farm, arena);
        return true;
    }
    struct yaml_tree tree;
    return yaml_tree_load(&tree, path, arena, err) &&
           file_kind_expect(&kind_farm, &tree.root, err) &&
           key_read(&root_key, &tree.root, farm, &(struct key_reading){.arena = arena, .err = err});
}
