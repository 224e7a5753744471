#include "support/test.h"

TEST(a_growing_array_keeps_its_items_and_adds_zeroed_ones)
{
    struct arena arena = {0};
    size_t *items = NULL;
    size_t count = 0;
    for (size_t i = 0; i < 100000; i++) {
        size_t *item = ARENA_PUSH(&arena, items, count);
        assert_true(*item == 0 && (uintptr_t)item % sizeof *item == 0);
        *item = i;
        arena_strdup(&arena, "odd");
    }
    for (size_t i = 0; i < count; i++)
        assert_true(items[i] == i);
    arena_release(&arena);
}

TEST(adopted_memory_outlives_its_first_arena)
{
    struct arena owner = {0};
    struct arena other = {0};
    const char *own = arena_printf(&owner, "%d", 1);
    const char *adopted = arena_printf(&other, "%*d", 100000, 2);
    arena_adopt(&owner, &other);
    arena_release(&other);
    assert_string_equal(own, "1");
    assert_string_equal(adopted + 99999, "2");
    arena_release(&owner);
}

TEST(a_list_formats_takes_its_first_items_and_joins_them)
{
    struct arena arena = {0};
    struct text_list list = {0};
    assert_string_equal(text_list_join(list, ", ", &arena), "");
    text_list_addf(&list, &arena, "%d%%", 5);
    text_list_addf(&list, &arena, "%s", "");
    text_list_addf(&list, &arena, "%s", "%s");
    assert_string_equal(text_list_join(list, ", ", &arena), "5%, , %s");
    assert_string_equal(text_list_join(text_list_first(list, 1), ", ", &arena), "5%");
    assert_int_equal(text_list_first(list, 0).count, 0);
    assert_int_equal(text_list_first(list, 3).count, 3);
    assert_int_equal(text_list_first(list, 4).count, 3);
    text_list_addf(&list, &arena, "%1000d", 7);
    assert_string_equal(list.items[3] + 999, "7");
    arena_release(&arena);
}

TEST(a_moving_array_frees_only_what_it_outgrew)
{
    struct arena arena = {0};
    size_t *items = NULL;
    size_t count = 0;
    const char *texts[100];
    for (size_t i = 0; i < 100; i++) {
        *ARENA_PUSH_MOVING(&arena, items, count) += i;
        texts[i] = arena_printf(&arena, "%c", (int)i + 1);
    }
    for (size_t i = 0; i < 100; i++)
        assert_true(items[i] == i && (size_t)texts[i][0] == i + 1);
    arena_release(&arena);
}

RUN_TESTS(CASE(a_moving_array_frees_only_what_it_outgrew),
          CASE(a_growing_array_keeps_its_items_and_adds_zeroed_ones),
          CASE(adopted_memory_outlives_its_first_arena),
          CASE(a_list_formats_takes_its_first_items_and_joins_them))
