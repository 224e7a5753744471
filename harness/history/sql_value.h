#ifndef GFXBUDGET_HISTORY_SQL_VALUE_H
#define GFXBUDGET_HISTORY_SQL_VALUE_H

#include "base/id_map.h"
#include "base/optional.h"

enum sql_type { SQL_TYPE_TEXT, SQL_TYPE_INTEGER, SQL_TYPE_REAL };

/* A statement's parameter. */
struct sql_value {
    enum sql_type type;
    bool is_null;
    union {
        const char *text;
        int64_t integer;
        double real;
    };
};

/* NULL text is bound as "". */
static inline struct sql_value sql_text(const char *text)
{
    return (struct sql_value){.type = SQL_TYPE_TEXT, .text = text ? text : ""};
}

/* Adding 0 turns -0 into 0, as SQLite does when it stores one. */
static inline struct sql_value sql_real(struct optional real)
{
    return (struct sql_value){.type = SQL_TYPE_REAL,
                              .is_null = !real.present,
                              .real = real.present ? real.value + 0.0 : 0};
}

#define SQL_TEXT(value) sql_text(value)
#define SQL_INTEGER(value) ((struct sql_value){.type = SQL_TYPE_INTEGER, .integer = (value)})
#define SQL_REAL(value) sql_real(value)
#define SQL_VALUES(...) ((const struct sql_value[]){__VA_ARGS__})

/*
 * Many tuples of parameters for one statement, each with a tag of the caller's. All have the same
 * types. Text is not copied. A batch that is zeroed but for its width is empty.
 */
struct sql_batch {
    size_t width;
    size_t count;
    struct sql_value *values;
    size_t *tags;
    struct id_map distinct;
};

static inline struct sql_value *sql_batch_tuple(const struct sql_batch *batch, size_t index)
{
    return &batch->values[index * batch->width];
}

void sql_batch_add(struct sql_batch *batch, size_t tag, const struct sql_value *values);
/* Adds the tuple unless this function added one with the same first values. Gives its index. */
size_t sql_batch_add_once(struct sql_batch *batch, size_t tag, const struct sql_value *values,
                          size_t compared);
/* Leaves it empty, with its width. */
void sql_batch_release(struct sql_batch *batch);

#endif
