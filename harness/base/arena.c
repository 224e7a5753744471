#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* One block per allocation, so that AddressSanitizer still sees every overrun. */
struct arena_block {
    struct arena_block *next;
    max_align_t bytes[];
};

void *arena_calloc(struct arena *arena, size_t count, size_t size)
{
    size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total) ||
        __builtin_add_overflow(total, sizeof(struct arena_block), &total))
        total = PTRDIFF_MAX; /* no allocator can give this */
    struct arena_block *block = xcalloc(1, total);
    block->next = arena->blocks;
    arena->blocks = block;
    return block->bytes;
}

void *arena_copy(struct arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = arena_calloc(arena, count, size);
    if (count > 0)
        memcpy(copy, items, count * size);
    return copy;
}

char *arena_strdup(struct arena *arena, const char *text)
{
    return text ? arena_copy(arena, text, strlen(text) + 1, 1) : NULL;
}

char *arena_strndup(struct arena *arena, const char *text, size_t length)
{
    char *copy = arena_calloc(arena, length + 1, 1);
    if (length > 0)
        memcpy(copy, text, length);
    return copy;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    BUFFER_FROM_ARGUMENTS(text, format);
    return arena_take_text(arena, &text);
}

char *arena_take_text(struct arena *arena, struct buffer *text)
{
    char *copy = arena_strndup(arena, text->data, text->length);
    buffer_release(text);
    return copy;
}

void arena_adopt(struct arena *arena, struct arena *other)
{
    struct arena_block **last = &other->blocks;
    while (*last)
        last = &(*last)->next;
    *last = arena->blocks;
    arena->blocks = other->blocks;
    other->blocks = NULL;
}

void arena_release(struct arena *arena)
{
    while (arena->blocks) {
        struct arena_block *next = arena->blocks->next;
        free(arena->blocks);
        arena->blocks = next;
    }
}

void *arena_grow(struct arena *arena, void *items, size_t count, size_t size)
{
    if ((count & (count - 1)) != 0) {
        memset((char *)items + count * size, 0, size);
        return items;
    }
    void *larger = arena_calloc(arena, count ? 2 * count : 1, size);
    if (count > 0)
        memcpy(larger, items, count * size);
    return larger;
}

void *arena_grow_moving(struct arena *arena, void *items, size_t count, size_t size)
{
    void *grown = arena_grow(arena, items, count, size);
    if (grown == items || count == 0)
        return grown;
    /* The newest come first, so this passes only what was allocated since the array last grew. */
    struct arena_block **link = &arena->blocks->next;
    while (*link && (void *)(*link)->bytes != items)
        link = &(*link)->next;
    struct arena_block *outgrown = *link;
    if (outgrown)
        *link = outgrown->next;
    free(outgrown);
    return grown;
}

void text_list_add(struct text_list *list, struct arena *arena, const char *text)
{
    *ARENA_PUSH(arena, list->items, list->count) = arena_strdup(arena, text);
}

void text_list_addf(struct text_list *list, struct arena *arena, const char *format, ...)
{
    BUFFER_FROM_ARGUMENTS(text, format);
    *ARENA_PUSH(arena, list->items, list->count) = arena_take_text(arena, &text);
}

void text_list_add_once(struct text_list *list, struct arena *arena, const char *text)
{
    if (!text_list_contains(list, text))
        text_list_add(list, arena, text);
}

bool text_list_contains(const struct text_list *list, const char *text)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], text) == 0)
            return true;
    return false;
}

struct text_list text_list_first(struct text_list list, size_t most)
{
    return (struct text_list){list.items, list.count < most ? list.count : most};
}

const char *text_list_join(struct text_list list, const char *separator, struct arena *arena)
{
    struct buffer text = {0};
    for (size_t i = 0; i < list.count; i++)
        buffer_printf(&text, "%s%s", i ? separator : "", list.items[i]);
    return arena_take_text(arena, &text);
}
