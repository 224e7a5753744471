#include "base/memory.h"
#include "support/test.h"
#include "text/yaml_edit.h"

static void assert_applied(const struct yaml_edit *edit, const char *before, const char *after)
{
    struct arena arena = {0};
    struct yaml_tree tree;
    struct error err;
    struct buffer text = {0};
    assert_succeeds(yaml_tree_parse(&tree, "f", before, strlen(before), &arena, &err), err);
    yaml_edit_apply(edit, &tree, &text);
    assert_string_equal(buffer_text(&text), after);
    assert_succeeds(yaml_tree_parse(&tree, "f", text.data, text.length, &arena, &err), err);
    buffer_release(&text);
    arena_release(&arena);
}

/* `settings` holds "a/b/c" and a value in turn, and ends with NULL. */
static void assert_edited(const char *before, const char *const *settings, const char *after)
{
    struct arena arena = {0};
    struct yaml_edit edit = {0};
    for (; *settings; settings += 2) {
        struct text_list keys = {0};
        for (char *rest = arena_strdup(&arena, settings[0]); rest;)
            text_list_add(&keys, &arena, strsep(&rest, "/"));
        yaml_edit_set(&edit, &keys, settings[1], &arena);
    }
    assert_applied(&edit, before, after);
    arena_release(&arena);
}

#define SET(...) ((const char *const[]){__VA_ARGS__, NULL})

TEST(replaces_only_the_text_of_a_scalar)
{
    assert_edited("森: 1   # 1\nb: {c: '2', d: \"3\"}\n", SET("b/d", "6", "森", "4", "b/c", "5"),
                  "森: 4   # 1\nb: {c: '5', d: \"6\"}\n");
    assert_edited("a: !!str 1\nb: >\n  2 W\n\nc: 3\n", SET("a", "4", "b", "5 W"),
                  "a: !!str 4\nb: >\n  5 W\n\nc: 3\n");
    assert_edited("a: &x1 1\nb: >2-\n  2\n", SET("a", "4", "b", "5"), "a: &x1 4\nb: >2-\n  5\n");
    assert_edited("a: \"\\x31\"\nb: 5\n  W\n", SET("a", "2", "b", "3 W"), "a: 2\nb: 3 W\n");
}

TEST(adds_lines_in_the_style_of_the_file)
{
    assert_edited("a:\r\n    b: 1 # one\r\n\r\n# next\r\nc: 2", SET("a/d/e", "3", "f", "4"),
                  "a:\r\n    b: 1 # one\r\n    d:\r\n        e: 3\r\n\r\n# next\r\nc: 2\r\nf: 4");
    assert_edited("a:\n  b:\n    c: 1\n", SET("f", "4", "a/e", "3", "a/b/d", "2"),
                  "a:\n  b:\n    c: 1\n    d: 2\n  e: 3\nf: 4\n");
    assert_edited("a:\n- x\n- y: 1\n...\n", SET("b: c", "2"),
                  "a:\n- x\n- y: 1\n\"b: c\": 2\n...\n");
}

TEST(leaves_the_line_ends_of_a_literal_scalar_to_it)
{
    assert_edited("a: |\n  x\nb: 1\n", SET("c", "2"), "a: |\n  x\nb: 1\nc: 2\n");
    assert_edited("a:\n  b: |+\n    x\n\nc: 1\n", SET("a/d", "2"),
                  "a:\n  b: |+\n    x\n\n  d: 2\nc: 1\n");
}

TEST(adds_within_brackets)
{
    assert_edited("a: {b: 1, } # c\nd: {}\n", SET("a/e/f", "2", "d/g", "3", "d/h", "4"),
                  "a: {b: 1, e: {f: 2}, } # c\nd: {g: 3, h: 4}\n");
    assert_edited("{a: , b}", SET("a/c", "1", "b/d", "2", "e", "3"),
                  "{a: {c: 1}, b: {d: 2}, e: 3}");
    assert_edited("{a, b: }", SET("c", "1"), "{a, b: , c: 1}");
}

TEST(fills_a_key_without_a_value)
{
    assert_edited("a:  # none\nb: ~ # none\nc:", SET("a/x", "1", "b/y", "2", "c/z", "3", "d", "4"),
                  "a:  # none\n  x: 1\nb: {y: 2} # none\nc:\n  z: 3\nd: 4");
    assert_edited("a: on # c\n", SET("a/x", "1"), "a: {x: 1} # c\n");
}

TEST(appends_to_a_list_in_any_form)
{
    static const char *const cases[][2] = {
        {"b: 1 # c\r\n# end\r\n", "b: 1 # c\r\na:\r\n  - {x: 1}\r\n  - y\r\n# end\r\n"},
        {"a: # none\nb: 1", "a: # none\n  - {x: 1}\n  - y\nb: 1"},
        {"a: ~\n", "a: [{x: 1}, y]\n"},
        {"{b: 1}", "{b: 1, a: [{x: 1}, y]}"},
        {"a: []\n", "a: [{x: 1}, y]\n"},
        {"a: [z, ] # c\n", "a: [z, {x: 1}, y, ] # c\n"},
        {"a: [\n   z\n]\n", "a: [\n   z,\n   {x: 1},\n   y\n]\n"},
        {"a: [\n  z, # of z\n]\n", "a: [\n  z, # of z\n  {x: 1},\n  y,\n]\n"},
        {"a: [\n  z # of z\n]\n", "a: [\n  z, # of z\n  {x: 1},\n  y\n]\n"},
        {"a: {z: 1} # c\n", "a: [{z: 1}, {x: 1}, y] # c\n"},
        {"a:\n- z: 1\n  w: 2 # c\n\nb: 1\n", "a:\n- z: 1\n  w: 2 # c\n- {x: 1}\n- y\n\nb: 1\n"},
        {"a:\n    -\n      z: |\n        t\n",
         "a:\n    -\n      z: |\n        t\n    - {x: 1}\n    - y\n"},
        {"a:\r\n  z: 1\r\n\r\n  w: 2\r\nb: 1",
         "a:\r\n  - z: 1\r\n\r\n    w: 2\r\n  - {x: 1}\r\n  - y\r\nb: 1"},
    };
    const char *items[] = {"{x: 1}", "y"};
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        struct arena arena = {0};
        struct yaml_edit edit = {0};
        yaml_edit_append(&edit, "a", (struct text_list){items, ARRAY_LENGTH(items)}, &arena);
        assert_applied(&edit, cases[i][0], cases[i][1]);
        arena_release(&arena);
    }
}

RUN_TESTS(CASE(appends_to_a_list_in_any_form), CASE(replaces_only_the_text_of_a_scalar),
          CASE(adds_lines_in_the_style_of_the_file),
          CASE(leaves_the_line_ends_of_a_literal_scalar_to_it), CASE(adds_within_brackets),
          CASE(fills_a_key_without_a_value))
