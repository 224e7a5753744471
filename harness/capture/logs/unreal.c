/*
 * Unreal's CSV profiler: a header that starts with EVENTS, a row for each frame, and a trailer of
 * the header again and a row of metadata. Rows grow as stats appear, so only the last header names
 * every column. The metadata has a login id and local paths, and is never parsed.
 */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "capture/logs/columns.h"
#include "capture/logs/logs.h"
#include "text/decoder.h"

enum { LONGEST_TRAILER = 1 << 20, ROWS_FOR_MARK = 100, LONGEST_FRAME_MS = 3600 * 1000 };

static const char *const events_name[] = {"EVENTS"};
static const char padding[] = ",;|\t \"\r\n";

static const struct log_meaning meanings[] = {
    {"GPUTime", "gpu_time", 1},
    {"RHI/DrawCalls", "draw_calls", 1},
    {"RHI/PrimitivesDrawn", "primitives_per_frame", 1},
    {0},
};

struct unreal {
    struct csv csv;      /* with the names of the last header */
    size_t first_width;  /* of the first header */
    uint64_t frames_end; /* the offset in the text at which the trailer starts */
    bool has_last_header;
    size_t frame_time;
};

/* The columns of one name. */
struct stat_columns {
    struct log_column column;
    size_t *places;
    size_t place_count;
    bool awaits_start; /* a GPU timer or a count reads zero until it works, if it ever does */
};

static bool recognizes(const uint8_t *head, size_t length)
{
    return log_has_columns(head, length, events_name, 1);
}

/* The trailer */

/* Gives at least the last LONGEST_TRAILER bytes of the text, and the offset of the first. */
static bool read_tail(struct stream *source, struct buffer *tail, uint64_t *offset,
                      struct error *err)
{
    struct stream text;
    char *chunks = xreallocarray(NULL, 2, LONGEST_TRAILER);
    size_t count = 0;
    size_t length = LONGEST_TRAILER;
    bool ok = true;
    text_stream_open(&text, source);
    for (; ok && length == LONGEST_TRAILER; count++)
        ok =
            stream_read(&text, chunks + count % 2 * LONGEST_TRAILER, LONGEST_TRAILER, &length, err);
    if (ok && count > 1)
        buffer_add(tail, chunks + count % 2 * LONGEST_TRAILER, LONGEST_TRAILER);
    if (ok)
        buffer_add(tail, chunks + (count - 1) % 2 * LONGEST_TRAILER, length);
    *offset = text.offset - tail->length;
    stream_release(&text);
    free(chunks);
    return ok;
}

struct tail_line {
    size_t start;
    const char *cell; /* the first that holds something */
    bool ended;
};

/* The last line before `end` that holds something. */
static struct tail_line line_before(const struct buffer *tail, size_t end)
{
    const char *text = buffer_text(tail);
    bool ended = false;
    for (; end > 0 && text[end - 1] && strchr(padding, text[end - 1]); end--)
        ended |= text[end - 1] == '\r' || text[end - 1] == '\n';
    while (end > 0 && text[end - 1] != '\r' && text[end - 1] != '\n')
        end--;
    return (struct tail_line){end, text + end + strspn(text + end, padding), ended};
}

/* "[HasHeaderRowAtEnd],1,[platform],Android". A frame's event may start with a bracket too. */
static bool is_metadata(const char *cell)
{
    const char *end = cell + strcspn(cell, "]\r\n");
    if (*cell != '[' || *end != ']' || !strchr(",;|\t\"", end[1]))
        return false;
    const char *next = end + 1 + strcspn(end + 1, "[\r\n");
    return text_starts_with(cell, "[HasHeaderRowAtEnd]") || *next == '[';
}

static bool adopt_last_header(struct csv *csv, const char *line, size_t length, struct error *err)
{
    struct stream stream;
    struct csv last;
    stream_open_memory(&stream, "", line, length);
    bool ok = csv_open(&last, &stream, events_name, 1, err) ||
              error_set(err, "the header at the end of the log is damaged");
    for (size_t i = 0; ok && i < csv->column_count; i++)
        if (i >= last.column_count || !text_equal(csv->names[i], last.names[i]))
            ok = error_set(err,
                           "the header at the end lacks column %zu of the first; the log is cut "
                           "off, or several were joined",
                           i + 1);
    if (ok) {
        csv->column_count = last.column_count;
        csv->names = arena_calloc(&csv->arena, last.column_count, sizeof *csv->names);
        for (size_t i = 0; i < last.column_count; i++)
            csv->names[i] = arena_strdup(&csv->arena, last.names[i]);
    }
    csv_release(&last);
    stream_release(&stream);
    return ok;
}

static bool read_trailer(struct capture *capture, const struct buffer *tail, uint64_t offset,
                         struct error *err)
{
    struct unreal *log = capture->reader;
    size_t end = tail->length;
    struct tail_line line = line_before(tail, end);
    bool has_metadata = is_metadata(line.cell);
    if (has_metadata) {
        end = line.start;
        line = line_before(tail, end);
    }
    if (!line.ended)
        return error_set(err, "the log is cut off inside its last row; stop the profiler before "
                              "the game ends, or delete that row");
    log->has_last_header =
        offset + line.start > log->csv.header_offset &&
        log_has_columns((const uint8_t *)tail->data + line.start, end - line.start, events_name, 1);
    log->frames_end = offset + (log->has_last_header ? line.start : end);
    if (!log->has_last_header && !has_metadata)
        text_list_add(&capture->outline.notes, &capture->arena,
                      "the log has no trailer, so the game was stopped while it wrote; its last "
                      "frames, and stats that appeared late, are missing");
    return !log->has_last_header ||
           adopt_last_header(&log->csv, tail->data + line.start, end - line.start, err);
}

/* The frames */

static bool next_frame(struct unreal *log, bool *found, struct error *err)
{
    struct csv *csv = &log->csv;
    *found = csv_offset(csv) < log->frames_end;
    if (*found && !csv_next(csv, found, err))
        return false;
    *found = *found && csv_offset(csv) <= log->frames_end;
    if (!*found)
        return true;
    if (csv->width < log->first_width)
        return error_set(err, "line %zu: the row has %zu cells where the first header has %zu",
                         csv->line, csv->width, log->first_width);
    for (size_t i = csv->column_count; log->has_last_header && i < csv->width; i++)
        if (!csv_is_blank(csv, i))
            return error_set(err, "line %zu: the row has more cells than the last header's %zu",
                             csv->line, csv->column_count);
    return true;
}

static bool find_decimal_mark(struct unreal *log, struct error *err)
{
    struct csv *csv = &log->csv;
    size_t events = csv_column(csv, events_name[0]);
    bool found = true;
    for (int row = 0; found && row < ROWS_FOR_MARK && csv->mark == DECIMAL_UNKNOWN; row++) {
        if (!next_frame(log, &found, err))
            return false;
        for (size_t i = events + 1; found && i < csv->width; i++)
            csv_learn_mark(csv, i);
    }
    return true;
}

static bool survey(struct capture *capture, struct error *err)
{
    struct unreal *log = capture->reader;
    struct buffer tail = {0};
    uint64_t offset = 0;
    bool ok = read_tail(&capture->stream, &tail, &offset, err) &&
              stream_rewind(&capture->stream, err) &&
              csv_open(&log->csv, &capture->stream, events_name, 1, err);
    log->first_width = log->csv.column_count;
    log->csv.is_ragged = true;
    ok = ok && read_trailer(capture, &tail, offset, err);
    buffer_release(&tail);
    capture->outline.is_log = true;
    log->frame_time = csv_column(&log->csv, "FrameTime");
    if (ok && log->frame_time == CSV_NO_COLUMN)
        return error_set(err, "the table has Unreal's 'EVENTS' column, but no 'FrameTime'");
    return ok && find_decimal_mark(log, err);
}

struct frame_pass {
    struct unreal *log;
    const struct system_sink *sink;
    struct stat_columns *stats;
    size_t stat_count;
    int64_t time_ns;
    struct arena arena;
};

static void choose_columns(struct frame_pass *pass)
{
    const struct csv *csv = &pass->log->csv;
    for (size_t place = csv_column(csv, events_name[0]) + 1; place < csv->column_count; place++) {
        struct log_column column = log_column_of(csv->names[place], meanings, pass->sink);
        if (!log_column_is_wanted(&column))
            continue;
        column.zero_is_off = true;
        size_t i = 0;
        while (i < pass->stat_count && !text_equal(pass->stats[i].column.name, column.name))
            i++;
        if (i == pass->stat_count)
            *ARENA_PUSH(&pass->arena, pass->stats, pass->stat_count) =
                (struct stat_columns){.column = column, .awaits_start = column.key.metric != NULL};
        *ARENA_PUSH(&pass->arena, pass->stats[i].places, pass->stats[i].place_count) = place;
    }
}

/* A stat that several threads count has a column for each, and they add up. */
static bool emit_stat(struct frame_pass *pass, struct stat_columns *stat, struct span span,
                      struct error *err)
{
    struct csv *csv = &pass->log->csv;
    double sum = 0;
    bool present = false;
    for (const size_t *place = stat->places; place < stat->places + stat->place_count; place++) {
        double value = 0;
        if (*place >= csv->width || csv_is_blank(csv, *place))
            continue;
        if (!csv_number(csv, *place, &value, err))
            return false;
        if (value == LOG_NO_VALUE)
            continue;
        sum += value;
        present = true;
    }
    stat->awaits_start &= sum == 0;
    if (present && !stat->awaits_start)
        log_column_emit(&stat->column, span, sum, pass->sink);
    return true;
}

static void emit_presentation(const struct frame_pass *pass)
{
    pass->sink->frame(pass->sink->context,
                      &(struct frame_event){FRAMES_LOG, .presented_ns = pass->time_ns});
}

static bool emit_frame(struct frame_pass *pass, struct error *err)
{
    struct csv *csv = &pass->log->csv;
    double milliseconds = 0;
    if (pass->log->frame_time < csv->width &&
        !csv_number(csv, pass->log->frame_time, &milliseconds, err))
        return false;
    struct span span = {pass->time_ns, 0};
    if (!(milliseconds >= 1e-6 && milliseconds <= LONGEST_FRAME_MS) ||
        __builtin_add_overflow(span.start_ns, llround(milliseconds * 1e6), &span.end_ns))
        return error_set(err, "line %zu: a FrameTime of %g ms is not between 0 and an hour",
                         csv->line, milliseconds);
    if (pass->time_ns == 0)
        emit_presentation(pass);
    pass->time_ns = span.end_ns;
    emit_presentation(pass);
    for (size_t i = 0; i < pass->stat_count; i++)
        if (!emit_stat(pass, &pass->stats[i], span, err))
            return false;
    return true;
}

/* Replaces an error that would quote a cell of a trailer, such as a login id. */
static void blame_early_trailer(struct csv *csv, struct error *err)
{
    const char *first = text_trim(csv_text(csv, 0));
    if (text_equal(first, events_name[0]) || text_equal(first, "[HasHeaderRowAtEnd]"))
        error_set(err,
                  "line %zu: the log goes on after its trailer; give each log a file of its own, "
                  "and keep its metadata on one line",
                  csv->line);
}

static bool read_frames(struct capture *capture, const struct counter_sink *counters,
                        const struct system_sink *system, struct error *err)
{
    (void)counters;
    struct frame_pass pass = {capture->reader, .sink = system};
    bool found = false;
    choose_columns(&pass);
    /* The profiler starts in the middle of the first frame. */
    bool ok = csv_rewind(&pass.log->csv, err) && next_frame(pass.log, &found, err);
    while (ok && found) {
        ok = next_frame(pass.log, &found, err);
        if (ok && found && !emit_frame(&pass, err)) {
            blame_early_trailer(&pass.log->csv, err);
            ok = false;
        }
    }
    for (size_t i = 0; ok && i < pass.stat_count; i++)
        if (pass.stats[i].awaits_start)
            log_column_emit_off(&pass.stats[i].column, (struct span){0, pass.time_ns}, system);
    arena_release(&pass.arena);
    return ok && (pass.time_ns > 0 || error_set(err, "the log holds no whole frame"));
}

static void release(void *reader)
{
    csv_release(&((struct unreal *)reader)->csv);
}

const struct capture_format format_unreal = {
    "Unreal CSV profile", sizeof(struct unreal), recognizes, survey, read_frames, release};
