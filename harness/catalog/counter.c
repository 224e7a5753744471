#include "catalog/counter.h"

#include <string.h>
#include <strings.h>

#include "base/text.h"

static const char gator_prefix[] = "ARM_Mali-";
static const char column_prefix[] = "Mali";

const struct counter *counter_named(const char *name, unsigned sets)
{
    for (size_t i = 0; i < counter_count(); i++) {
        if (counter_at(i)->sets & sets && strcmp(counter_at(i)->name, name) == 0)
            return counter_at(i);
    }
    return NULL;
}

static bool is_spelled(const struct counter *counter, const char *spelling)
{
    for (size_t i = 0; i < SPELLING_LIMIT && counter->spellings[i]; i++) {
        if (text_spellings_agree(counter->spellings[i], spelling))
            return true;
    }
    return false;
}

/* For a counter that the GPU lacks. One whose counters are not all known may use a plain name. */
static bool is_foreign(const struct counter *counter, const struct gpu *gpu)
{
    bool is_mali = counter->sets & SETS_MALI;
    bool is_unique = counter->traits & TRAIT_UNIQUE;
    if (gpu->set & SETS_RAW)
        return is_unique && !(is_mali && gpu->vendor == VENDOR_ARM);
    return is_unique || (gpu->vendor == VENDOR_ARM ? counter->sets & SET_ADRENO : is_mali);
}

struct counter_match counter_match(const struct gpu *gpu, const char *spelling)
{
    if (strchr(spelling, ':')) {
        if (strncasecmp(spelling, column_prefix, strlen(column_prefix)) != 0)
            return (struct counter_match){0};
        spelling += strlen(column_prefix);
    }
    /* Most of the table is other GPUs', and comparing spellings is slow. */
    for (size_t i = 0; i < counter_count(); i++)
        if (counter_at(i)->sets & gpu->set && is_spelled(counter_at(i), spelling))
            return (struct counter_match){.counter = counter_at(i)};
    unsigned foreign_sets = 0;
    for (size_t i = 0; i < counter_count(); i++) {
        const struct counter *counter = counter_at(i);
        if (!(counter->sets & gpu->set) && is_foreign(counter, gpu) &&
            is_spelled(counter, spelling))
            foreign_sets |= counter->sets;
    }
    return (struct counter_match){.foreign_sets = foreign_sets};
}

const struct gpu *counter_gator_owner(const char *name)
{
    if (!text_starts_with(name, gator_prefix))
        return NULL;
    name += strlen(gator_prefix);
    size_t length = strcspn(name, "_");
    for (size_t i = 0; i < gpu_count(); i++) {
        const char *const *names = gpu_at(i)->gator_names;
        for (size_t j = 0; j < GATOR_NAME_LIMIT && names[j]; j++) {
            if (strlen(names[j]) == length && strncmp(names[j], name, length) == 0 && name[length])
                return gpu_at(i);
        }
    }
    return NULL;
}

struct counter_match counter_match_gator(const struct gpu *gpu, const char *name)
{
    const struct gpu *owner = counter_gator_owner(name);
    if (!owner)
        return (struct counter_match){0};
    if (owner->set != gpu->set)
        return (struct counter_match){.foreign_sets = owner->set};

    name = strchr(name + strlen(gator_prefix), '_') + 1;
    const struct counter *counter = counter_named(name, gpu->set);
    if (!counter)
        counter = counter_match(gpu, name).counter;
    return (struct counter_match){.counter = counter};
}

const char *counter_spelling(const struct counter *counter, bool streamline, struct arena *arena)
{
    const char *chosen = counter->spellings[0];
    for (size_t i = SPELLING_LIMIT; i-- > 0;) {
        const char *spelling = counter->spellings[i];
        if (spelling && !strchr(spelling, '_') && (strchr(spelling, ':') != NULL) == streamline)
            chosen = spelling;
    }
    return strchr(chosen, ':') ? arena_printf(arena, "%s %s", column_prefix, chosen) : chosen;
}

bool counter_is_used(const struct gpu *gpu, const char *name)
{
    return counter_match_gator(gpu, name).counter || counter_match(gpu, name).counter;
}

bool counter_is_gator_hardware(const char *name)
{
    return text_starts_with(name, gator_prefix) && strchr(name + strlen(gator_prefix), '_') &&
           !text_starts_with(name + strlen(gator_prefix), "CONST_");
}

bool counter_is_gator_clock(const char *name)
{
    /* Before 8.1, gatord gave it no number. */
    return text_equal(name, "ARM_Mali-clock-0") || text_equal(name, "ARM_Mali-clock");
}

static bool is_in_gatord(const struct counter *counter, const struct gpu *gpu)
{
    return counter->sets & gpu->set && !(counter->traits & TRAIT_DERIVED);
}

static void add_gator_names(struct text_list *names, const char *product,
                            const struct counter *counter, struct arena *arena)
{
    text_list_add_once(names, arena,
                       arena_printf(arena, "%s%s_%s", gator_prefix, product, counter->name));
    for (size_t i = 0; i < SPELLING_LIMIT && counter->spellings[i]; i++) {
        const char *older = counter->spellings[i];
        if (strchr(older, '_'))
            text_list_addf(names, arena, "%s%s_%s", gator_prefix, product, older);
    }
}

struct text_list counter_gator_names(const struct gpu *gpu, struct arena *arena)
{
    struct text_list names = {0};
    for (size_t i = 0; i < GATOR_NAME_LIMIT && gpu->gator_names[i]; i++) {
        for (size_t j = 0; j < counter_count(); j++) {
            const struct counter *counter = counter_at(j);
            if (is_in_gatord(counter, gpu))
                add_gator_names(&names, gpu->gator_names[i], counter, arena);
        }
    }
    return names;
}

struct text_list counter_gator_lacking(const struct gpu *gpu, const struct text_list *offered,
                                       struct arena *arena)
{
    struct text_list present = {0};
    for (size_t i = 0; i < offered->count; i++) {
        const struct counter *counter = counter_match_gator(gpu, offered->items[i]).counter;
        if (counter)
            text_list_add(&present, arena, counter->name);
    }
    struct text_list lacking = {0};
    for (size_t i = 0; i < counter_count(); i++) {
        const struct counter *counter = counter_at(i);
        if (is_in_gatord(counter, gpu) && !text_list_contains(&present, counter->name))
            text_list_add_once(&lacking, arena, counter->name);
    }
    return lacking;
}
