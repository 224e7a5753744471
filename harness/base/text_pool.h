#ifndef GFXBUDGET_BASE_TEXT_POOL_H
#define GFXBUDGET_BASE_TEXT_POOL_H

#include <pthread.h>

#include "base/arena.h"
#include "base/id_map.h"

/* Keeps one copy of each text, however often and from whichever thread it is given. */
struct text_pool {
    struct arena *arena; /* takes the copies, which outlive the pool */
    struct id_map by_hash;
    pthread_mutex_t lock;
};

/* Nothing else may use the arena while other threads use the pool. */
void text_pool_init(struct text_pool *pool, struct arena *arena);
/* NULL stays NULL. */
const char *text_pool_copy(struct text_pool *pool, const char *text);
void text_pool_release(struct text_pool *pool);

#endif
