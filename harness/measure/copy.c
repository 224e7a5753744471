#include "measure/copy.h"

#include "base/memory.h"

#define COPY_ARRAY(arena, items, count)                                                            \
    ((items) = (count) ? arena_copy(arena, items, count, sizeof *(items)) : NULL)

/*
 * A pointer that this file does not know would dangle in the copy, so a struct that grows must stop
 * the build. The sizes are those with 64-bit pointers.
 */
#define COPIED_WHOLE_AT(type, size)                                                                \
    _Static_assert(sizeof(void *) != 8 || sizeof(type) == (size),                                  \
                   #type " has changed: copy what any new member points to, and give its size")
COPIED_WHOLE_AT(struct measurement, 312);
COPIED_WHOLE_AT(struct pass_figures, 376);
COPIED_WHOLE_AT(struct attachment, 52);
COPIED_WHOLE_AT(struct figure, 64);
COPIED_WHOLE_AT(struct timeline, 64);
COPIED_WHOLE_AT(struct counter_total, 16);
COPIED_WHOLE_AT(struct hot_function, 32);

static struct text_list copy_texts(struct text_list texts, struct text_pool *pool,
                                   struct arena *arena)
{
    struct text_list copy = {0};
    for (size_t i = 0; i < texts.count; i++)
        *ARENA_PUSH(arena, copy.items, copy.count) = text_pool_copy(pool, texts.items[i]);
    return copy;
}

static void copy_function_names(struct hot_function *functions, size_t count,
                                struct text_pool *pool)
{
    for (size_t i = 0; i < count; i++) {
        functions[i].name = text_pool_copy(pool, functions[i].name);
        functions[i].library = text_pool_copy(pool, functions[i].library);
    }
}

static void copy_figures(struct measurement *copy, struct text_pool *pool, struct arena *arena)
{
    COPY_ARRAY(arena, copy->figures, copy->figure_count);
    for (size_t i = 0; i < copy->figure_count; i++) {
        struct figure *figure = &copy->figures[i];
        figure->reason = text_pool_copy(pool, figure->reason);
        if (figure->timeline) {
            figure->timeline = arena_copy(arena, figure->timeline, 1, sizeof *figure->timeline);
            COPY_ARRAY(arena, figure->timeline->points, figure->timeline->count);
        }
    }
}

static void copy_passes(struct measurement *copy, struct text_pool *pool, struct arena *arena)
{
    COPY_ARRAY(arena, copy->passes, copy->pass_count);
    for (size_t i = 0; i < copy->pass_count; i++) {
        struct pass_figures *pass = &copy->passes[i];
        pass->name = text_pool_copy(pool, pass->name);
        COPY_ARRAY(arena, pass->attachments, pass->attachment_count);
        pass->measurement = measurement_copy(&pass->measurement, pool, arena);
    }
}

struct measurement measurement_copy(const struct measurement *measurement, struct text_pool *pool,
                                    struct arena *arena)
{
    struct measurement copy = *measurement;
    const char **texts[] = {&copy.scene,          &copy.error,          &copy.gatord_warning,
                            &copy.frame_source,   &copy.busiest_thread, &copy.counted_by,
                            &copy.flat_screenshot};
    for (size_t i = 0; i < ARRAY_LENGTH(texts); i++)
        *texts[i] = text_pool_copy(pool, *texts[i]);
    copy.frame_layers = copy_texts(copy.frame_layers, pool, arena);
    copy.notes = copy_texts(copy.notes, pool, arena);
    COPY_ARRAY(arena, copy.counters, copy.counter_count);
    for (size_t i = 0; i < copy.counter_count; i++)
        copy.counters[i].name = text_pool_copy(pool, copy.counters[i].name);
    COPY_ARRAY(arena, copy.functions, copy.function_count);
    copy_function_names(copy.functions, copy.function_count, pool);
    copy_function_names(copy.busiest_functions.items, copy.busiest_functions.count, pool);
    copy_figures(&copy, pool, arena);
    copy_passes(&copy, pool, arena);
    return copy;
}
