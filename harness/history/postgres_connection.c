#include "history/postgres_connection.h"

#include <endian.h>
#include <libpq-fe.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "history/postgres_statement.h"

struct postgres_store {
    PGconn *connection;
    PGresult *row;   /* rows arrive one by one, so that a long query needs no memory */
    size_t element;  /* of that row's arrays */
    size_t elements; /* 0 for a row without arrays */
    bool is_querying;
    bool is_committing;
    size_t inserted_rows;
};

static struct postgres_store *store_of(const struct database *db)
{
    return db->store;
}

/* Failures */

/* libpq's further lines hold guesses, such as "Is the server running on that host?" */
static const char *first_line(struct database *db, const char *message)
{
    return arena_strndup(&db->arena, message, strcspn(message, "\n"));
}

static bool fail_as_lost(struct database *db, const char *message)
{
    return error_set(&db->failure, "lost the connection to the history '%s' (%s); %s", db->name,
                     first_line(db, message),
                     store_of(db)->is_committing
                         ? "the change was stored whole or not at all, so run the command again"
                         : "nothing was changed");
}

static bool check_connection(struct database *db, bool ok)
{
    return ok || fail_as_lost(db, PQerrorMessage(store_of(db)->connection));
}

/* By SQLSTATE. */
static const struct {
    const char *state;
    const char *advice;
} advice_for_states[] = {
    {"42501", "the role needs SELECT on the history's tables, and more to change them"},
    {"25006", "this server or role may only read"},
    {"3F000", "create the schema that search_path names"},
    {"22021", "PostgreSQL takes only names that are valid UTF-8"},
    {"54000", "a name may be too long for PostgreSQL's index"},
};

static void fail_with_result(struct database *db, const PGresult *result)
{
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    if (!state || text_equal(PQresultErrorField(result, PG_DIAG_SEVERITY_NONLOCALIZED), "FATAL")) {
        fail_as_lost(db, message ? message : PQresultErrorMessage(result));
        return;
    }
    const char *advice = NULL;
    for (size_t i = 0; i < ARRAY_LENGTH(advice_for_states); i++)
        if (text_equal(state, advice_for_states[i].state))
            advice = advice_for_states[i].advice;
    /* Class 42 is SQL that does not fit the tables, and XX is data that is corrupt. */
    if (!advice && (text_starts_with(state, "42") || text_starts_with(state, "XX")))
        database_mark_damaged(db, message);
    else
        error_set(&db->failure, "cannot use the history '%s': %s; nothing was changed%s%s",
                  db->name, message, advice ? "; " : "", advice ? advice : "");
}

/* Waiting */

/* Sends what is unsent, and reads until a result is whole. */
static bool await_result(struct database *db)
{
    PGconn *connection = store_of(db)->connection;
    double silent_since = 0;
    while (PQisBusy(connection)) {
        int unsent = PQflush(connection);
        if (!check_connection(db, unsent >= 0))
            return false;
        if (!PQisBusy(connection)) /* flushing reads too */
            break;
        struct pollfd socket = {.fd = PQsocket(connection),
                                .events = unsent ? POLLIN | POLLOUT : POLLIN};
        if (poll(&socket, 1, CANCEL_POLL_MS) > 0)
            silent_since = 0;
        if (!store_may_wait(db, &silent_since) || !check_connection(db, PQconsumeInput(connection)))
            return false;
    }
    return true;
}

/* A binary array without NULL has a header of five words, and then each element after its length.
 */
enum { WORD = sizeof(uint32_t), ARRAY_COUNT_AT = 3 * WORD, ARRAY_HEADER = 5 * WORD };

static size_t word_at(const char *bytes)
{
    uint32_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return be32toh(word);
}

static size_t count_elements(const PGresult *row)
{
    return PQftype(row, 0) == OID_FLOAT8_ARRAY && PQgetlength(row, 0, 0) >= ARRAY_HEADER
               ? word_at(PQgetvalue(row, 0, 0) + ARRAY_COUNT_AT)
               : 0;
}

static bool step(struct database *db)
{
    struct postgres_store *store = store_of(db);
    if (++store->element < store->elements)
        return true;
    store->element = store->elements = 0;
    while (store->is_querying && !database_failed(db) && await_result(db)) {
        PQclear(store->row);
        store->row = PQgetResult(store->connection);
        ExecStatusType status = PQresultStatus(store->row);
        if (status == PGRES_SINGLE_TUPLE) {
            store->elements = count_elements(store->row);
            return true;
        }
        if (!store->row)
            store->is_querying = false;
        else if (status != PGRES_TUPLES_OK && status != PGRES_COMMAND_OK)
            fail_with_result(db, store->row);
    }
    return false;
}

static void end_query(struct database *db)
{
    while (step(db))
        continue;
}

/* Sending */

static void begin_query(struct database *db, bool sent)
{
    struct postgres_store *store = store_of(db);
    store->is_querying = check_connection(db, sent && PQsetSingleRowMode(store->connection));
}

bool postgres_execute(struct database *db, const char *script)
{
    end_query(db);
    if (!database_failed(db))
        begin_query(db, PQsendQuery(store_of(db)->connection, script));
    end_query(db);
    return !database_failed(db);
}

static void send_statement(struct database *db, struct postgres_statement statement)
{
    enum { BINARY = 1 };
    struct arena arena = {0};
    Oid *types = arena_calloc(&arena, statement.count, sizeof *types);
    const char **values = arena_calloc(&arena, statement.count, sizeof *values);
    int *lengths = arena_calloc(&arena, statement.count, sizeof *lengths);
    int *formats = arena_calloc(&arena, statement.count, sizeof *formats);
    for (size_t i = 0; i < statement.count; i++) {
        const struct postgres_parameter *parameter = &statement.parameters[i];
        types[i] = parameter->type;
        values[i] = parameter->is_null ? NULL : buffer_text(&parameter->bytes);
        lengths[i] = (int)parameter->bytes.length;
        formats[i] = BINARY;
    }
    begin_query(db,
                PQsendQueryParams(store_of(db)->connection, statement.sql.data,
                                  (int)statement.count, types, values, lengths, formats, BINARY));
    arena_release(&arena);
    postgres_statement_release(&statement);
}

static void query(struct database *db, const char *sql, const struct sql_value *values)
{
    send_statement(db, postgres_statement_of(sql, values));
}

static void query_each(struct database *db, const char *sql, const struct sql_batch *batch)
{
    send_statement(db, postgres_statement_for_each(sql, batch));
}

static void insert(struct database *db, const char *into, const struct sql_batch *batch)
{
    store_of(db)->inserted_rows += batch->count;
    send_statement(db, postgres_statement_inserting(into, batch));
}

/*
 * Until the server has vacuumed new rows, it cannot read them from the index alone, and a gate
 * takes twice as long. That matters only after a large import or merge. Its change is stored by
 * then, so a failure here is none of the command's.
 */
static void vacuum_after_large_change(struct database *db)
{
    enum { LARGE_CHANGE_ROWS = 1 << 16 };
    if (store_of(db)->inserted_rows < LARGE_CHANGE_ROWS)
        return;
    postgres_execute(db, "VACUUM (SKIP_LOCKED) points");
    db->failure = (struct error){0};
}

static void commit(struct database *db)
{
    store_of(db)->is_committing = true;
    if (postgres_execute(db, "COMMIT"))
        vacuum_after_large_change(db);
}

/* Reading */

static const char *read_text(struct database *db, int column)
{
    return PQgetvalue(store_of(db)->row, 0, column);
}

/* An integer of any width, or a truth value, or the bits of a real. NULL has no bytes. */
static int64_t integer_from(const char *bytes, size_t length)
{
    if (length == 0 || length > sizeof(uint64_t))
        return 0;
    uint64_t bits = *bytes & 0x80 ? UINT64_MAX : 0;
    for (size_t i = 0; i < length; i++)
        bits = bits << 8 | (unsigned char)bytes[i];
    return (int64_t)bits;
}

static int64_t read_whole_column(const PGresult *row, int column)
{
    return integer_from(PQgetvalue(row, 0, column), (size_t)PQgetlength(row, 0, column));
}

static int64_t read_integer(struct database *db, int column)
{
    const struct postgres_store *store = store_of(db);
    if (!store->elements)
        return read_whole_column(store->row, column);
    const char *array = PQgetvalue(store->row, 0, column);
    size_t size = (size_t)PQgetlength(store->row, 0, column);
    size_t width = size >= ARRAY_HEADER + WORD ? word_at(array + ARRAY_HEADER) : 0;
    if (size == ARRAY_HEADER + store->elements * (WORD + width))
        return integer_from(array + ARRAY_HEADER + store->element * (WORD + width) + WORD, width);
    database_mark_damaged(db, "a column of numbers holds something else");
    return 0;
}

static struct optional read_real(struct database *db, int column)
{
    const struct postgres_store *store = store_of(db);
    if (PQftype(store->row, column) != (store->elements ? OID_FLOAT8_ARRAY : OID_FLOAT8))
        database_mark_damaged(db, "a column of reals has another type");
    struct sql_value bits = SQL_INTEGER(read_integer(db, column));
    return (struct optional){!PQgetisnull(store->row, 0, column), bits.real};
}

static size_t read_tag(struct database *db)
{
    const PGresult *row = store_of(db)->row;
    return (size_t)read_whole_column(row, PQnfields(row) - 1);
}

/* Connecting */

/* The server takes back a transaction whose connection ends. */
static void release(struct database *db)
{
    PQclear(store_of(db)->row);
    PQfinish(store_of(db)->connection);
    free(db->store);
}

static const struct store_ops postgres_ops = {
    .is_postgres = true,
    .query = query,
    .query_each = query_each,
    .insert = insert,
    .step = step,
    .end_query = end_query,
    .tag = read_tag,
    .text = read_text,
    .integer = read_integer,
    .real = read_real,
    .commit = commit,
    .release = release,
};

static void ignore_notice(void *context, const char *message)
{
    (void)context;
    (void)message;
}

static bool fail_to_connect(struct database *db)
{
    PGconn *connection = store_of(db)->connection;
    return error_set(&db->failure, "cannot connect to the history '%s': %s%s", db->name,
                     first_line(db, PQerrorMessage(connection)),
                     PQconnectionNeedsPassword(connection)
                         ? "; give the password in PGPASSWORD or ~/.pgpass"
                         : "");
}

/* Only libpq's blocking call goes on to a URL's next host when one does not answer. */
bool postgres_connect(struct database *db)
{
    /* The URL overrules what stands before it, and a keyword would overrule its variable. */
    const char *const keywords[] = {"connect_timeout", "fallback_application_name", "dbname",
                                    "client_encoding", NULL};
    const char *const values[] = {getenv("PGCONNECT_TIMEOUT") ? NULL : "10", "gfxbudget", db->name,
                                  "UTF8", NULL};
    struct postgres_store *store = xcalloc(1, sizeof *store);
    store->connection = require_memory(PQconnectdbParams(keywords, values, true));
    db->store = store;
    db->ops = &postgres_ops;
    if (PQstatus(store->connection) != CONNECTION_OK)
        return fail_to_connect(db);
    PQsetNoticeProcessor(store->connection, ignore_notice, NULL);
    /* In another encoding, names would sort differently, and some could not be stored. */
    const char *encoding = PQparameterStatus(store->connection, "server_encoding");
    if (encoding && !text_equal(encoding, "UTF8") && !text_equal(encoding, "SQL_ASCII"))
        return error_set(&db->failure,
                         "the database of the history '%s' has the encoding %s; create one with "
                         "the encoding UTF8",
                         db->name, encoding);
    return check_connection(db, PQsetnonblocking(store->connection, true) == 0);
}
