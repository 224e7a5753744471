#include "config/values.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/text.h"
#include "text/date.h"

enum { MOST_PIXELS_ACROSS = 16384 };

/* Text */

static bool expect_text(const struct yaml_node *node, struct error *err)
{
    return node_expect_scalar(node, err) &&
           (!node->cut_by_hash ||
            node_refuse(node, err,
                        "' #' starts a comment, which cuts this text short: put the text in "
                        "quotes, or a space after the #"));
}

static bool read_text(const struct key *key, const struct yaml_node *node, void *target,
                      const struct key_reading *reading)
{
    *(const char **)key_field(key, target) = node->text;
    return expect_text(node, reading->err);
}

/* A serial or a title may be all digits. */
static void describe_text(const struct key *key, cJSON *schema, cJSON *definitions)
{
    (void)key, (void)definitions;
    schema_add_types(schema, CHOICES("string", "number"));
    json_add_number(schema, "minLength", 1);
}

const struct key_type key_text = {read_text, describe_text};

static bool read_texts(const struct key *key, const struct yaml_node *node, void *target,
                       const struct key_reading *reading)
{
    bool is_list = node->kind == NODE_LIST;
    if (is_list && node->count == 0)
        return node_refuse(node, reading->err, "the list is empty");
    for (size_t i = 0; i < (is_list ? node->count : 1); i++) {
        const struct yaml_node *item = is_list ? &node->items[i] : node;
        if (!expect_text(item, reading->err))
            return false;
        text_list_add(key_field(key, target), reading->arena, item->text);
    }
    return true;
}

static void describe_texts(const struct key *key, cJSON *schema, cJSON *definitions)
{
    schema_add_types(schema, CHOICES("string", "number", "array"));
    json_add_number(schema, "minItems", 1);
    describe_text(key, json_add_object(schema, "items"), definitions);
}

const struct key_type key_texts = {read_texts, describe_texts};

bool globs_allow(const struct text_list *globs, const char *text)
{
    for (size_t i = 0; text && i < globs->count; i++)
        if (text_matches_glob(text, globs->items[i]))
            return true;
    return globs->count == 0;
}

static bool read_path(const struct key *key, const struct yaml_node *node, void *target,
                      const struct key_reading *reading)
{
    if (!expect_text(node, reading->err))
        return false;
    const char *home = text_starts_with(node->text, "~/") ? getenv("HOME") : NULL;
    const char *folder = home ? home : path_folder(reading->arena, node->position.file);
    *(const char **)key_field(key, target) =
        path_join(reading->arena, folder, node->text + (home ? 2 : 0));
    return true;
}

const struct key_type key_path = {read_path, describe_text};

/* These messages never repeat the value, in case it is a secret in the wrong place. */
bool web_address_read(const struct yaml_node *node, const char **url,
                      const struct key_reading *reading)
{
    const char *text = node->text;
    if (strncasecmp(text, "http://", 7) != 0 && strncasecmp(text, "https://", 8) != 0)
        return node_refuse(node, reading->err, "expected an address that starts with https://");
    const char *host = strchr(text, '/') + 2;
    size_t host_length = strcspn(host, "/");
    if (memchr(host, '@', host_length))
        return node_refuse(node, reading->err,
                           "the address holds a user or password, but secrets come from the "
                           "environment");
    bool plain = host_length > 0 && *host != ':';
    for (const char *at = host; *at; at++)
        plain = plain && (unsigned char)*at > ' ' && !strchr("?#\\\x7F", *at);
    size_t length = strlen(text);
    while (text[length - 1] == '/')
        length--;
    *url = arena_strndup(reading->arena, text, length);
    return plain ||
           node_refuse(node, reading->err, "the address needs a host, and no space, ? or #");
}

static bool read_web_address(const struct key *key, const struct yaml_node *node, void *target,
                             const struct key_reading *reading)
{
    return expect_text(node, reading->err) &&
           web_address_read(node, key_field(key, target), reading);
}

static void describe_web_address(const struct key *key, cJSON *schema, cJSON *definitions)
{
    (void)key, (void)definitions;
    json_add_text(schema, "type", "string");
    json_add_text(schema, "pattern", "^https?://[^/@?#\\s]+(/[^?#\\s]*)?$");
}

const struct key_type key_web_address = {read_web_address, describe_web_address};

/* Numbers */

/* A bare `mhz: 850` gains its key's symbol, and "3450 mAh", of no unit known here, loses it. */
static const char *spelled_out(const struct key *key, const char *text, struct arena *arena)
{
    size_t length = strlen(text);
    if (!key->symbol)
        return text;
    if (key->unit != UNIT_NUMBER)
        return isdigit((unsigned char)text[length - 1])
                   ? arena_printf(arena, "%s %s", text, key->symbol)
                   : text;
    size_t symbol = strlen(key->symbol);
    bool has_symbol = length > symbol && strcasecmp(text + length - symbol, key->symbol) == 0;
    return has_symbol ? arena_strndup(arena, text, length - symbol) : text;
}

static bool read_number(const struct key *key, const struct yaml_node *node, double *value,
                        const struct key_reading *reading)
{
    struct error *err = reading->err;
    if (!node_expect_scalar(node, err))
        return false;
    const char *text = spelled_out(key, node->text, reading->arena);
    if (!quantity_parse(text, key->unit, value, err))
        return node_refuse(node, err, "%s", err->message);
    if (key->needs_unit && *value != 0 && isdigit((unsigned char)text[strlen(text) - 1]))
        return node_refuse(node, err, "the unit of '%s' is in doubt: write %s s or %s min", text,
                           text, text);
    if (*value < key->least || *value > key->most)
        return node_refuse(node, err, "'%s' is not between %s and %s", text,
                           quantity_format_digits(key->least, key->unit, 6).text,
                           quantity_format_digits(key->most, key->unit, 6).text);
    return true;
}

static bool read_quantity(const struct key *key, const struct yaml_node *node, void *target,
                          const struct key_reading *reading)
{
    return read_number(key, node, key_field(key, target), reading);
}

static void describe_quantity(const struct key *key, cJSON *schema, cJSON *definitions)
{
    (void)definitions;
    double scale = 1;
    enum unit unit = key->unit;
    if (key->symbol && unit != UNIT_NUMBER)
        unit_find(key->symbol, &unit, &scale);
    schema_add_types(schema, CHOICES(key->type == &key_integer ? "integer" : "number", "string"));
    json_add_text(schema, "pattern", "^\\s*\\+?[0-9.]");
    json_add_number(schema, "minimum", key->least / scale);
    json_add_number(schema, "maximum", key->needs_unit ? 0 : key->most / scale);
}

const struct key_type key_quantity = {read_quantity, describe_quantity};

static bool read_integer(const struct key *key, const struct yaml_node *node, void *target,
                         const struct key_reading *reading)
{
    double value = 0;
    if (!read_number(key, node, &value, reading))
        return false;
    *(int *)key_field(key, target) = (int)value;
    return value == floor(value) ||
           node_refuse(node, reading->err, "'%s' is not a whole number", node->text);
}

const struct key_type key_integer = {read_integer, describe_quantity};

static bool take_pixels(const char **text, int *pixels)
{
    char *end = NULL;
    long value = strtol(*text, &end, 10);
    *text = end + strspn(end, " ");
    *pixels = value >= 1 && value <= MOST_PIXELS_ACROSS ? (int)value : 0;
    return *pixels > 0;
}

static bool take_times_sign(const char **text)
{
    uint32_t sign = **text ? text_next_code_point(text) : 0;
    return sign == 'x' || sign == 'X' || sign == '*' || sign == 0xD7;
}

static bool read_size_text(const struct key *key, const struct yaml_node *node, void *target,
                           const struct key_reading *reading)
{
    int size[2] = {0};
    const char *text = node->text;
    if (!take_pixels(&text, &size[0]) || !take_times_sign(&text) || !take_pixels(&text, &size[1]) ||
        *text)
        return node_refuse(node, reading->err, "expected a size in pixels, such as 1600x720");
    memcpy(key_field(key, target), size, sizeof size);
    return true;
}

static void describe_size_text(const struct key *key, cJSON *schema, cJSON *definitions)
{
    (void)key, (void)definitions;
    json_add_text(schema, "type", "string");
    json_add_text(schema, "pattern", "^[0-9]+ *[xX×*] *[0-9]+$");
}

static const struct key_type key_size_text = {read_size_text, describe_size_text};

const struct key size_text_key = {.type = &key_size_text};
const struct key size_keys[] = {
    {"width", "pixels across", &key_integer, 0, .required = true, .least = 1,
     .most = MOST_PIXELS_ACROSS},
    {"height", "pixels down", &key_integer, sizeof(int), .required = true, .least = 1,
     .most = MOST_PIXELS_ACROSS},
    {0},
};

/* Words */

static bool read_flag(const struct key *key, const struct yaml_node *node, void *target,
                      const struct key_reading *reading)
{
    bool on = node_is_word(node, "true") || node_is_word(node, "yes") || node_is_word(node, "on");
    *(bool *)key_field(key, target) = on;
    return on || node_is_off(node) || node_is_word(node, "no") ||
           node_refuse(node, reading->err, "expected true or false");
}

static void describe_flag(const struct key *key, cJSON *schema, cJSON *definitions)
{
    (void)key, (void)definitions;
    cJSON *words = json_add_array(schema, "enum");
    json_add_flag(words, NULL, true);
    json_add_flag(words, NULL, false);
    for (const char *const *word = CHOICES("yes", "no", "on", "off"); *word; word++)
        json_add_text(words, NULL, *word);
}

const struct key_type key_flag = {read_flag, describe_flag};

static bool read_choice(const struct key *key, const struct yaml_node *node, void *target,
                        const struct key_reading *reading)
{
    struct text_list choices = {0};
    for (int i = 0; key->choices[i]; i++) {
        if (node_is_word(node, key->choices[i])) {
            memcpy(key_field(key, target), &i, sizeof i);
            return true;
        }
        text_list_add(&choices, reading->arena, key->choices[i]);
    }
    const char *others =
        text_list_join(text_list_first(choices, choices.count - 1), ", ", reading->arena);
    return node_expect_scalar(node, reading->err) &&
           node_refuse(node, reading->err, "expected %s%s%s, not '%s'", others,
                       *others ? " or " : "", key->choices[choices.count - 1], node->text);
}

static void describe_choice(const struct key *key, cJSON *schema, cJSON *definitions)
{
    (void)definitions;
    cJSON *words = json_add_array(schema, "enum");
    for (const char *const *choice = key->choices; *choice; choice++) {
        char *end = NULL;
        double number = strtod(*choice, &end);
        if (*end)
            json_add_text(words, NULL, *choice);
        else
            json_add_number(words, NULL, number);
    }
}

const struct key_type key_choice = {read_choice, describe_choice};

static bool read_date(const struct key *key, const struct yaml_node *node, void *target,
                      const struct key_reading *reading)
{
    int64_t date = 0;
    if (!node_expect_scalar(node, reading->err))
        return false;
    if (!date_parse(node->text, &date, reading->err))
        return node_refuse(node, reading->err, "%s", reading->err->message);
    *(struct optional *)key_field(key, target) = optional_of((double)date);
    return true;
}

const struct key_type key_date = {read_date, describe_text};
