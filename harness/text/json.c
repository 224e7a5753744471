#include "text/json.h"

#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "base/file.h"
#include "base/text.h"

enum { LARGEST_JSON_FILE = 256 << 20 };

cJSON *json_parse(const char *text, size_t length, const char *name, struct error *err)
{
    const char *end = text;
    cJSON *json = length ? cJSON_ParseWithLengthOpts(text, length, &end, false) : NULL;
    while (json && end < text + length && *end && strchr(" \t\r\n", *end))
        end++;
    if (json && end == text + length)
        return json;

    cJSON_Delete(json);
    size_t line = 1;
    for (const char *at = text; at < end; at++)
        line += *at == '\n';
    error_set(err, "%s:%zu: malformed or cut-off JSON", name, line);
    return NULL;
}

cJSON *json_load(const char *path, struct error *err)
{
    struct buffer text = {0};
    cJSON *json = NULL;
    if (file_read(path, LARGEST_JSON_FILE, &text, err))
        json = json_parse(text.data, text.length, path, err);
    buffer_release(&text);
    return json;
}

/* Appends the value, with `indent` after each line break. */
static bool add_printed(struct buffer *text, const cJSON *json, const char *indent)
{
    char *printed = cJSON_Print(json);
    /* cJSON passes bad UTF-8 through, and strict readers refuse the whole file for it. */
    for (const char *at = printed; at && *at;) {
        size_t plain = 0;
        while ((unsigned char)at[plain] < 0x80 && at[plain] != '\n' && at[plain])
            plain++;
        buffer_add(text, at, plain);
        at += plain;
        if (!*at)
            break;
        bool ends_line = *at == '\n';
        text_add_code_point(text, text_next_code_point(&at));
        if (ends_line)
            buffer_add_text(text, indent);
    }
    cJSON_free(printed);
    return printed != NULL;
}

bool json_save(const cJSON *json, const char *path, struct error *err)
{
    struct buffer text = {0};
    if (!add_printed(&text, json, ""))
        return error_set(err, "cannot write '%s': out of memory", path);
    buffer_add_char(&text, '\n');
    return file_write_and_release(&text, path, err);
}

static bool write_long(FILE *file, const void *context)
{
    static const char ending[] = "]\n}";
    const struct long_json *json = context;
    struct buffer text = {0};
    bool ok = add_printed(&text, json->head, "");
    assert(!ok || text_ends_with(text.data, ending));
    ok = ok && fwrite(text.data, text.length - strlen(ending), 1, file) == 1;
    buffer_release(&text);
    for (size_t i = 0; ok && i < json->count; i++) {
        cJSON *item = json->make_item(json->context, i);
        ok =
            add_printed(&text, item, "\t\t") && fprintf(file, "%s%s", i ? ", " : "", text.data) > 0;
        buffer_release(&text);
        cJSON_Delete(item);
    }
    return ok && fprintf(file, "%s\n", ending) > 0;
}

bool json_save_long(const struct long_json *json, const char *path, struct error *err)
{
    return file_write_by(path, (struct file_writer){write_long, json}, err);
}

const cJSON *json_member(const cJSON *object, const char *key)
{
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

const char *json_text(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(json_member(object, key));
}

struct optional json_number(const cJSON *object, const char *key)
{
    const cJSON *member = json_member(object, key);
    if (member && cJSON_IsRaw(member)) /* from json_add_number */
        return optional_of(strtod(member->valuestring, NULL));
    if (member && cJSON_IsNumber(member) && isfinite(member->valuedouble))
        return optional_of(member->valuedouble);
    return (struct optional){0};
}

int json_int(const cJSON *object, const char *key, int fallback)
{
    struct optional number = json_number(object, key);
    return number.present && fabs(number.value) <= INT_MAX ? (int)number.value : fallback;
}

bool json_flag(const cJSON *object, const char *key)
{
    return cJSON_IsTrue(json_member(object, key));
}

static cJSON *attach(cJSON *parent, const char *key, cJSON *item)
{
    if (key)
        cJSON_AddItemToObject(parent, key, item);
    else
        cJSON_AddItemToArray(parent, item);
    return item;
}

void json_add_text(cJSON *parent, const char *key, const char *text)
{
    if (text)
        attach(parent, key, cJSON_CreateString(text));
}

/* cJSON's own printing drops digits that a double holds. */
void json_add_number(cJSON *parent, const char *key, double value)
{
    if (!isfinite(value))
        return;
    char text[32];
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value)
            break;
    }
    attach(parent, key, cJSON_CreateRaw(text));
}

void json_add_optional(cJSON *parent, const char *key, struct optional number)
{
    if (number.present)
        json_add_number(parent, key, number.value);
}

void json_add_flag(cJSON *parent, const char *key, bool flag)
{
    attach(parent, key, cJSON_CreateBool(flag));
}

cJSON *json_add_object(cJSON *parent, const char *key)
{
    return attach(parent, key, cJSON_CreateObject());
}

cJSON *json_add_array(cJSON *parent, const char *key)
{
    return attach(parent, key, cJSON_CreateArray());
}

void json_add_texts(cJSON *parent, const char *key, const struct text_list *texts)
{
    cJSON *array = json_add_array(parent, key);
    for (size_t i = 0; i < texts->count; i++)
        json_add_text(array, NULL, texts->items[i]);
}
