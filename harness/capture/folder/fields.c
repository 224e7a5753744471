#include "capture/folder/fields.h"

#include "base/text.h"

void files_to_json(cJSON *object, const char *name, const struct file_list *files,
                   enum file_role role)
{
    struct arena scratch = {0};
    struct text_list paths = file_list_paths(files, role, &scratch);
    if (file_roles[role].in_build || paths.count > 1)
        json_add_texts(object, name, &paths);
    else
        json_add_text(object, name, file_list_find(files, role));
    arena_release(&scratch);
}

static void add_field(cJSON *json, const struct field *field, const void *value)
{
    switch (field->type) {
    case FIELD_TEXT:
        json_add_text(json, field->name, *(const char *const *)value);
        break;
    case FIELD_TEXTS:
        json_add_texts(json, field->name, value);
        break;
    case FIELD_NUMBER:
        json_add_number(json, field->name, *(const double *)value);
        break;
    case FIELD_AMOUNT:
        if (*(const double *)value > 0)
            json_add_number(json, field->name, *(const double *)value);
        break;
    case FIELD_COUNT:
        json_add_number(json, field->name, *(const int *)value);
        break;
    case FIELD_FLAG:
        json_add_flag(json, field->name, *(const bool *)value);
        break;
    case FIELD_CHOICE:
        json_add_text(json, field->name, field->choices[*(const int *)value]);
        break;
    case FIELD_OBJECT:
        cJSON_AddItemToObject(json, field->name, fields_to_json(field->members, value));
        break;
    case FIELD_FILES:
        json = json_add_object(json, field->name);
        for (enum file_role role = 0; role < ROLE_COUNT; role++)
            if (!file_roles[role].in_build)
                files_to_json(json, file_roles[role].name, value, role);
        break;
    }
}

cJSON *fields_to_json(const struct field *table, const void *source)
{
    cJSON *json = cJSON_CreateObject();
    for (const struct field *field = table; field->name; field++)
        add_field(json, field, (const char *)source + field->offset);
    return json;
}

static bool read_texts(const cJSON *array, struct text_list *texts, struct arena *arena)
{
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, array) {
        if (!cJSON_IsString(item))
            return false;
        text_list_add(texts, arena, item->valuestring);
    }
    return cJSON_IsArray(array);
}

static bool read_choice(const char *name, const char *const *choices, int *choice)
{
    for (*choice = 0; choices[*choice]; ++*choice)
        if (text_equal(choices[*choice], name))
            return true;
    return false;
}

bool files_from_json(const cJSON *paths, struct file_list *files, enum file_role role,
                     struct arena *arena)
{
    if (cJSON_IsString(paths))
        file_list_add(files, arena, role, paths->valuestring);
    const cJSON *path = NULL;
    cJSON_ArrayForEach(path, paths) {
        if (!cJSON_IsString(path))
            return false;
        file_list_add(files, arena, role, path->valuestring);
    }
    return true;
}

static bool read_field(const cJSON *json, const struct field *field, void *value,
                       struct arena *arena)
{
    const char *text = json_text(json, field->name);
    struct optional number = json_number(json, field->name);
    switch (field->type) {
    case FIELD_TEXT:
        *(const char **)value = arena_strdup(arena, text);
        return text != NULL;
    case FIELD_TEXTS:
        return read_texts(json_member(json, field->name), value, arena);
    case FIELD_NUMBER:
        *(double *)value = number.value;
        return number.present && (number.value > 0 || !field->required);
    case FIELD_AMOUNT:
        *(double *)value = number.value;
        return number.present && number.value > 0;
    case FIELD_COUNT:
        *(int *)value = json_int(json, field->name, -1);
        return *(int *)value >= (field->required ? 1 : 0);
    case FIELD_FLAG:
        *(bool *)value = json_flag(json, field->name);
        return cJSON_IsBool(json_member(json, field->name));
    case FIELD_CHOICE:
        return read_choice(text, field->choices, value);
    case FIELD_OBJECT:
        return fields_from_json(field->members, json_member(json, field->name), value, arena,
                                &(struct error){0});
    case FIELD_FILES:
        json = json_member(json, field->name);
        for (enum file_role role = 0; role < ROLE_COUNT; role++)
            if (!files_from_json(json_member(json, file_roles[role].name), value, role, arena))
                return false;
        return cJSON_IsObject(json);
    }
    return false;
}

bool fields_from_json(const struct field *table, const cJSON *json, void *target,
                      struct arena *arena, struct error *err)
{
    for (const struct field *field = table; field->name; field++) {
        const cJSON *member = json_member(json, field->name);
        bool wanted = field->required || (member && !cJSON_IsNull(member));
        if (wanted && !read_field(json, field, (char *)target + field->offset, arena))
            return error_set(err, "'%s' is missing or damaged", field->name);
    }
    return true;
}
