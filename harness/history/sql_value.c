#include "history/sql_value.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

void sql_batch_add(struct sql_batch *batch, size_t tag, const struct sql_value *values)
{
    size_t size = batch->width * sizeof *values;
    batch->values = array_grow(batch->values, batch->count, size);
    memcpy(sql_batch_tuple(batch, batch->count), values, size);
    *ARRAY_PUSH(batch->tags, batch->count) = tag;
}

/* A real is hashed and compared by its bits, which `integer` shares. */
static uint64_t hash_of(const struct sql_value *values, size_t count)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++)
        hash = hash * UINT64_C(0x100000001b3) +
               (values[i].type == SQL_TYPE_TEXT ? text_hash(values[i].text, strlen(values[i].text))
                                                : (uint64_t)values[i].integer);
    return hash;
}

static bool are_equal(const struct sql_value *a, const struct sql_value *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (a[i].type == SQL_TYPE_TEXT
                ? strcmp(a[i].text, b[i].text) != 0
                : a[i].is_null != b[i].is_null || a[i].integer != b[i].integer)
            return false;
    return true;
}

size_t sql_batch_add_once(struct sql_batch *batch, size_t tag, const struct sql_value *values,
                          size_t compared)
{
    /* The map holds each tuple's index + 1. Of tuples with one hash, each takes the next free. */
    uint64_t hash = hash_of(values, compared);
    for (uintptr_t found = 0; (found = (uintptr_t)id_map_find(&batch->distinct, hash)); hash++)
        if (are_equal(sql_batch_tuple(batch, found - 1), values, compared))
            return found - 1;
    sql_batch_add(batch, tag, values);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    id_map_put(&batch->distinct, hash, (void *)(uintptr_t)batch->count);
    return batch->count - 1;
}

void sql_batch_release(struct sql_batch *batch)
{
    free(batch->values);
    free(batch->tags);
    id_map_release(&batch->distinct);
    *batch = (struct sql_batch){.width = batch->width};
}
