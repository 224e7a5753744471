#include "base/file.h"
#include "support/fixture.h"
#include "text/json.h"

FIXTURE_TEST(refuses_trailing_and_cut_off_text_with_its_line)
{
    static const char *const texts[] = {"{}\n{}", "{\n\"a\": [1,", "{}\nx"};
    for (size_t i = 0; i < ARRAY_LENGTH(texts); i++) {
        assert_null(json_parse(texts[i], strlen(texts[i]), "reply", &fixture->err));
        assert_contains(fixture->err.message, "reply:2: ");
    }
    assert_null(json_parse("", 0, "reply", &fixture->err));
}

FIXTURE_TEST(saves_exact_numbers_and_valid_text_and_never_null)
{
    cJSON *json = cJSON_CreateObject();
    json_add_number(json, "sum", 0.1 + 0.2);
    json_add_number(json, "nan", NAN);
    json_add_optional(json, "absent", (struct optional){0});
    json_add_text(json, "none", NULL);
    json_add_text(json, "name", "caf\xe9");
    const char *path = fixture_file(fixture, "a.json", "");
    assert_succeeds(json_save(json, path, &fixture->err), fixture->err);
    cJSON_Delete(json);

    json = json_load(path, &fixture->err);
    assert_int_equal(cJSON_GetArraySize(json), 2);
    assert_true(json_number(json, "sum").value == 0.1 + 0.2);
    assert_string_equal(json_text(json, "name"), "caf�");
    cJSON_Delete(json);
}

FIXTURE_TEST(a_member_of_another_type_or_case_is_absent)
{
    static const char text[] = "{\"Key\": 1, \"text\": \"1\", \"huge\": 1e30}";
    cJSON *json = json_parse(text, strlen(text), "text", &fixture->err);
    assert_false(json_number(json, "key").present);
    assert_false(json_number(json, "text").present);
    assert_null(json_text(json, "Key"));
    assert_null(json_text(NULL, "Key"));
    assert_int_equal(json_int(json, "huge", -1), -1);
    cJSON_Delete(json);
}

static cJSON *numbered(const void *name, size_t index)
{
    cJSON *item = cJSON_CreateObject();
    json_add_text(item, "name", name);
    json_add_number(json_add_object(item, "inner"), "index", (double)index);
    return item;
}

FIXTURE_TEST(a_long_array_is_written_as_the_whole_would_be)
{
    const char *name = "caf\xe9\n]";
    const char *path = fixture_file(fixture, "a.json", "");
    for (size_t count = 0; count < 4; count++) {
        cJSON *json = cJSON_CreateObject();
        json_add_array(json, "first");
        cJSON *items = json_add_array(json, "items");
        struct buffer in_turn = {0};
        struct buffer whole = {0};
        struct error *err = &fixture->err;
        assert_true(json_save_long(&(struct long_json){json, count, numbered, name}, path, err));
        assert_true(file_read(path, 1000, &in_turn, err));
        for (size_t i = 0; i < count; i++)
            cJSON_AddItemToArray(items, numbered(name, i));
        assert_true(json_save(json, path, err) && file_read(path, 1000, &whole, err));
        assert_string_equal(in_turn.data, whole.data);
        buffer_release(&in_turn);
        buffer_release(&whole);
        cJSON_Delete(json);
    }
}

RUN_TESTS(FIXTURE_CASE(a_long_array_is_written_as_the_whole_would_be),
          FIXTURE_CASE(refuses_trailing_and_cut_off_text_with_its_line),
          FIXTURE_CASE(saves_exact_numbers_and_valid_text_and_never_null),
          FIXTURE_CASE(a_member_of_another_type_or_case_is_absent))
