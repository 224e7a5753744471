#ifndef GFXBUDGET_BASE_ARENA_H
#define GFXBUDGET_BASE_ARENA_H

#include "base/buffer.h"

/*
 * Owns data that lives and dies together, such as a budget or a result, so that those types need
 * no release function. A zeroed arena is empty. One arena serves one thread at a time.
 */
struct arena {
    struct arena_block *blocks;
};

void *arena_calloc(struct arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
void *arena_copy(struct arena *arena, const void *items, size_t count, size_t size)
    __attribute__((returns_nonnull));
/* NULL stays NULL. */
char *arena_strdup(struct arena *arena, const char *text);
char *arena_strndup(struct arena *arena, const char *text, size_t length);
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2);
/* Copies the text and releases the buffer. */
char *arena_take_text(struct arena *arena, struct buffer *text);
/* Takes over everything in `other`, which is left empty. Addresses stay valid. */
void arena_adopt(struct arena *arena, struct arena *other);
void arena_release(struct arena *arena);

/* ARRAY_PUSH for an array in an arena; it too must have been built by this macro alone. */
#define ARENA_PUSH(arena, items, count)                                                            \
    ((items) = arena_grow((arena), (items), (count), sizeof *(items)), &(items)[(count)++])
void *arena_grow(struct arena *arena, void *items, size_t count, size_t size)
    __attribute__((returns_nonnull));
/* The same, but it frees the array that was outgrown, so nothing else may point into that. */
#define ARENA_PUSH_MOVING(arena, items, count)                                                     \
    ((items) = arena_grow_moving((arena), (items), (count), sizeof *(items)), &(items)[(count)++])
void *arena_grow_moving(struct arena *arena, void *items, size_t count, size_t size)
    __attribute__((returns_nonnull));

struct text_list {
    const char **items;
    size_t count;
};

void text_list_add(struct text_list *list, struct arena *arena, const char *text);
void text_list_addf(struct text_list *list, struct arena *arena, const char *format, ...)
    PRINTF_LIKE(3);
/* Copies the text unless the list holds it already. */
void text_list_add_once(struct text_list *list, struct arena *arena, const char *text);
bool text_list_contains(const struct text_list *list, const char *text);
/* At most so many items, from the first. */
struct text_list text_list_first(struct text_list list, size_t most);
const char *text_list_join(struct text_list list, const char *separator, struct arena *arena);

#endif
