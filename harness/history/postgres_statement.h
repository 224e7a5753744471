#ifndef GFXBUDGET_HISTORY_POSTGRES_STATEMENT_H
#define GFXBUDGET_HISTORY_POSTGRES_STATEMENT_H

#include "base/buffer.h"
#include "history/sql_value.h"

/* The numbers of PostgreSQL's built-in types, which never change. */
enum {
    OID_INT8 = 20,
    OID_TEXT = 25,
    OID_FLOAT8 = 701,
    OID_TEXT_ARRAY = 1009,
    OID_INT8_ARRAY = 1016,
    OID_FLOAT8_ARRAY = 1022,
};

struct postgres_parameter {
    unsigned type;
    bool is_null;
    struct buffer bytes;
};

/* A statement of database.h as PostgreSQL takes it. Parameters are binary, so reals keep each bit.
 */
struct postgres_statement {
    struct buffer sql;
    struct postgres_parameter *parameters;
    size_t count;
};

struct postgres_statement postgres_statement_of(const char *sql, const struct sql_value *values);
/* A batch travels as an array for each parameter. The query gains the tag as its last column. */
struct postgres_statement postgres_statement_for_each(const char *sql,
                                                      const struct sql_batch *batch);
struct postgres_statement postgres_statement_inserting(const char *into,
                                                       const struct sql_batch *batch);
void postgres_statement_release(struct postgres_statement *statement);

#endif
