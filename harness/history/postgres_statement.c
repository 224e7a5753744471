#include "history/postgres_statement.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static const struct {
    unsigned single;
    unsigned array;
} type_numbers[] = {
    [SQL_TYPE_TEXT] = {OID_TEXT, OID_TEXT_ARRAY},
    [SQL_TYPE_INTEGER] = {OID_INT8, OID_INT8_ARRAY},
    [SQL_TYPE_REAL] = {OID_FLOAT8, OID_FLOAT8_ARRAY},
};

static void add_word(struct buffer *bytes, size_t word)
{
    buffer_add(bytes, &(uint32_t){htobe32((uint32_t)word)}, sizeof(uint32_t));
}

static size_t length_of(const struct sql_value *value)
{
    return value->type == SQL_TYPE_TEXT ? strlen(value->text) : sizeof value->integer;
}

/* A real is sent as its bits, which `integer` shares. */
static void add_value(struct buffer *bytes, const struct sql_value *value)
{
    uint64_t number = htobe64((uint64_t)value->integer);
    buffer_add(bytes, value->type == SQL_TYPE_TEXT ? (const void *)value->text : &number,
               length_of(value));
}

static void add_element(struct buffer *array, const struct sql_value *value)
{
    add_word(array, value->is_null ? UINT32_MAX : length_of(value));
    if (!value->is_null)
        add_value(array, value);
}

static struct buffer *begin_array(struct postgres_statement *statement, enum sql_type type,
                                  size_t length)
{
    enum { DIMENSIONS = 1, MAY_HOLD_NULL = 1, FIRST_INDEX = 1 };
    struct postgres_parameter *array = ARRAY_PUSH(statement->parameters, statement->count);
    array->type = type_numbers[type].array;
    size_t header[] = {DIMENSIONS, MAY_HOLD_NULL, type_numbers[type].single, length, FIRST_INDEX};
    for (size_t i = 0; i < ARRAY_LENGTH(header); i++)
        add_word(&array->bytes, header[i]);
    return &array->bytes;
}

/* Adds a SELECT that gives the batch's tuples as rows, with the columns p1, p2 and so on. */
static void select_tuples(struct postgres_statement *statement, const struct sql_batch *batch)
{
    for (size_t column = 0; column < batch->width; column++) {
        struct buffer *array = begin_array(statement, batch->values[column].type, batch->count);
        for (size_t i = 0; i < batch->count; i++)
            add_element(array, &sql_batch_tuple(batch, i)[column]);
        buffer_printf(&statement->sql, "%s unnest($%zu) AS p%zu", column ? "," : "SELECT",
                      column + 1, column + 1);
    }
}

/* Adds the SQL with the prefix in place of each parameter's '?', and gives the highest number. */
static size_t add_sql(struct buffer *out, const char *sql, const char *prefix)
{
    size_t highest = 0;
    for (const char *mark = NULL; (mark = strchr(sql, '?')); sql = mark + 1) {
        buffer_printf(out, "%.*s%s", (int)(mark - sql), sql, prefix);
        size_t number = strtoul(mark + 1, NULL, 10);
        highest = number > highest ? number : highest;
    }
    buffer_add_text(out, sql);
    return highest;
}

struct postgres_statement postgres_statement_of(const char *sql, const struct sql_value *values)
{
    struct postgres_statement statement = {0};
    size_t count = add_sql(&statement.sql, sql, "$");
    for (size_t i = 0; i < count; i++) {
        struct postgres_parameter *parameter = ARRAY_PUSH(statement.parameters, statement.count);
        parameter->type = type_numbers[values[i].type].single;
        parameter->is_null = values[i].is_null;
        add_value(&parameter->bytes, &values[i]);
    }
    return statement;
}

/* OFFSET keeps the planner from merging the two queries, so it runs one for each tuple, in order.
 */
struct postgres_statement postgres_statement_for_each(const char *sql,
                                                      const struct sql_batch *batch)
{
    struct postgres_statement statement = {0};
    buffer_add_text(&statement.sql, "SELECT found.*, tag FROM (");
    select_tuples(&statement, batch);
    struct buffer *tags = begin_array(&statement, SQL_TYPE_INTEGER, batch->count);
    for (size_t i = 0; i < batch->count; i++)
        add_element(tags, &SQL_INTEGER((int64_t)batch->tags[i]));
    buffer_printf(&statement.sql, ", unnest($%zu) AS tag) AS tuple, LATERAL (", statement.count);
    add_sql(&statement.sql, sql, "tuple.p");
    buffer_add_text(&statement.sql, " OFFSET 0) AS found");
    return statement;
}

struct postgres_statement postgres_statement_inserting(const char *into,
                                                       const struct sql_batch *batch)
{
    struct postgres_statement statement = {0};
    buffer_printf(&statement.sql, "INSERT INTO %s ", into);
    select_tuples(&statement, batch);
    return statement;
}

void postgres_statement_release(struct postgres_statement *statement)
{
    for (size_t i = 0; i < statement->count; i++)
        buffer_release(&statement->parameters[i].bytes);
    free(statement->parameters);
    buffer_release(&statement->sql);
}
