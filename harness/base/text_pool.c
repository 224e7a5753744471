#include "base/text_pool.h"

#include <string.h>

#include "base/text.h"

void text_pool_init(struct text_pool *pool, struct arena *arena)
{
    *pool = (struct text_pool){.arena = arena, .lock = PTHREAD_MUTEX_INITIALIZER};
}

const char *text_pool_copy(struct text_pool *pool, const char *text)
{
    if (!text)
        return NULL;
    uint64_t hash = text_hash(text, strlen(text));
    pthread_mutex_lock(&pool->lock);
    char *copy = id_map_find(&pool->by_hash, hash);
    if (!text_equal(copy, text)) {
        copy = arena_strdup(pool->arena, text);
        id_map_put(&pool->by_hash, hash, copy);
    }
    pthread_mutex_unlock(&pool->lock);
    return copy;
}

void text_pool_release(struct text_pool *pool)
{
    id_map_release(&pool->by_hash);
    pthread_mutex_destroy(&pool->lock);
}
