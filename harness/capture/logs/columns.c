#include "capture/logs/columns.h"

#include <string.h>

#include "base/text.h"
#include "text/decoder.h"

const struct log_meaning *log_meaning_find(const struct log_meaning *table, const char *name)
{
    for (; table->name; table++)
        if (text_spellings_agree(table->name, name))
            return table;
    return NULL;
}

void log_column_connect(struct log_column *column, const struct system_sink *sink)
{
    static const char *const memory_metrics[MEMORY_KIND_COUNT] = {
        [MEMORY_PSS] = "memory_pss", [MEMORY_RSS] = "memory_rss", [MEMORY_GPU] = "gpu_memory"};
    column->counter = column->metric_counter = ENGINE_UNWANTED;
    column->memory_kind = MEMORY_KIND_COUNT;
    column->is_listed = sink->column && *column->name;
    if (!sink->stated)
        column->key.metric = NULL;
    const struct metric *metric = column->key.statistic ? NULL : column->key.metric;
    for (enum memory_kind kind = 0; metric && sink->memory && kind < MEMORY_KIND_COUNT; kind++)
        if (text_equal(metric->name, memory_metrics[kind]))
            column->memory_kind = kind;
    if (!sink->engine_counter)
        return;
    if (metric && metric->counter)
        column->metric_counter = sink->engine_counter(sink->context, metric->counter);
    column->counter = sink->engine_counter(sink->context, column->name);
    if (column->counter == column->metric_counter)
        column->counter = ENGINE_UNWANTED;
}

struct log_column log_column_of(const char *name, const struct log_meaning *table,
                                const struct system_sink *sink)
{
    const struct log_meaning *meaning = log_meaning_find(table, name);
    struct log_column column = {.name = name};
    if (meaning) {
        column.key.metric = metric_find(meaning->metric, NULL);
        column.scale = meaning->scale;
    }
    log_column_connect(&column, sink);
    return column;
}

static void emit_counter(const struct log_column *column, int counter, struct span span,
                         double value, const struct system_sink *sink)
{
    sink->engine_value(sink->context, &(struct engine_value){
                                          .counter = counter,
                                          .time_ns = column->scene ? ENGINE_NO_TIME : span.start_ns,
                                          .value = value,
                                          .scene = column->scene,
                                          .source = SOURCE_GAME_LOG,
                                          .zero_is_off = column->zero_is_off});
}

void log_column_emit(const struct log_column *column, struct span span, double value,
                     const struct system_sink *sink)
{
    if (value == LOG_NO_VALUE)
        return;
    if (column->is_listed)
        sink->column(sink->context, column->name, span, value);
    if (column->counter != ENGINE_UNWANTED)
        emit_counter(column, column->counter, span, value, sink);
    /* No frame takes no time, so a timer that reads 0 is off, and must not lower the mean. */
    if (!column->key.metric || value < 0 ||
        (value == 0 && column->key.metric->unit == UNIT_MILLISECONDS))
        return;
    value *= column->scale;
    if (column->metric_counter != ENGINE_UNWANTED)
        emit_counter(column, column->metric_counter, span, value, sink);
    else if (column->memory_kind != MEMORY_KIND_COUNT)
        sink->memory(sink->context, &(struct memory_reading){column->memory_kind, 0, span, value});
    else
        sink->stated(sink->context,
                     &(struct stated_value){column->key, span, value,
                                            .is_rate_of_frames = column->is_rate_of_frames});
}

void log_column_emit_off(const struct log_column *column, struct span span,
                         const struct system_sink *sink)
{
    if (sink->stated && log_column_is_wanted(column))
        sink->stated(sink->context,
                     &(struct stated_value){column->key, span, .zero_column = column->name});
}

bool log_has_columns(const uint8_t *head, size_t length, const char *const *names, size_t count)
{
    struct stream stream;
    struct csv csv;
    struct error ignored;
    stream_open_memory(&stream, "", head, length);
    /* A header that is found but faulty is the format's to explain. */
    bool found = csv_open(&csv, &stream, names, count, &ignored) || csv.line > 0;
    csv_release(&csv);
    stream_release(&stream);
    return found;
}

const char *log_head_text(const uint8_t *head, size_t length, struct arena *arena)
{
    struct stream bytes;
    struct stream text;
    struct error ignored; /* the head may end inside a character */
    char *decoded = arena_calloc(arena, length + 1, 1);
    stream_open_memory(&bytes, "", head, length);
    text_stream_open(&text, &bytes);
    stream_read(&text, decoded, length, &length, &ignored);
    stream_release(&text);
    stream_release(&bytes);
    return decoded + strspn(decoded, " \t\r\n");
}
