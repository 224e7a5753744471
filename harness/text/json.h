#ifndef GFXBUDGET_TEXT_JSON_H
#define GFXBUDGET_TEXT_JSON_H

#include <cjson/cJSON.h>

#include "base/arena.h"
#include "base/error.h"
#include "base/optional.h"

/* cJSON without its traps: strict parsing, exact numbers, valid UTF-8, case-sensitive keys. */

/* Refuses trailing text. `name` stands for the text in the error. */
cJSON *json_parse(const char *text, size_t length, const char *name, struct error *err);
cJSON *json_load(const char *path, struct error *err);
/* Atomic, indented, with a final newline. "-" is standard output. */
bool json_save(const cJSON *json, const char *path, struct error *err);

/* An object that ends in an array too long to hold. Each item is made, written and deleted in turn.
 */
struct long_json {
    const cJSON *head; /* its last member is that array, left empty */
    size_t count;
    cJSON *(*make_item)(const void *context, size_t index);
    const void *context;
};

/* Writes what json_save() would for the whole. */
bool json_save_long(const struct long_json *json, const char *path, struct error *err);

/* Each accepts a NULL object, and answers "absent" for a member of another type. */
const cJSON *json_member(const cJSON *object, const char *key);
const char *json_text(const cJSON *object, const char *key);
struct optional json_number(const cJSON *object, const char *key);
int json_int(const cJSON *object, const char *key, int fallback);
bool json_flag(const cJSON *object, const char *key);

/*
 * With a NULL key these append to an array. NULL text and absent or non-finite numbers add
 * nothing, so that what is unknown is never null or zero.
 */
void json_add_text(cJSON *parent, const char *key, const char *text);
void json_add_number(cJSON *parent, const char *key, double value);
void json_add_optional(cJSON *parent, const char *key, struct optional number);
void json_add_flag(cJSON *parent, const char *key, bool flag);
cJSON *json_add_object(cJSON *parent, const char *key);
cJSON *json_add_array(cJSON *parent, const char *key);
void json_add_texts(cJSON *parent, const char *key, const struct text_list *texts);

#endif
