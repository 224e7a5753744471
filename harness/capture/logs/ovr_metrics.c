/* Meta's OVR Metrics Tool: a row of whole numbers about each second, with units in the names. */

#include <math.h>

#include "base/memory.h"
#include "base/text.h"
#include "capture/logs/columns.h"
#include "capture/logs/logs.h"

enum {
    USUAL_STEP_MS = 1000,
    LONGEST_STEP_MS = 5000, /* after a longer one, the headset slept or the tool stalled */
    NO_CURRENT = 9999,
    SATURATED_MICROSECONDS = 65535,
};

static const double latest_ms = 9e12;
static const char *const required[] = {"Time Stamp", "average_frame_rate"};
static const char gpu_time_name[] = "app_gpu_time_microseconds";

/* cpu_utilization_percentage is not the mean of the cores, so it is no cpu_load. */
static const struct log_meaning meanings[] = {
    {"average_frame_rate", "fps", 1},
    {gpu_time_name, "gpu_time", 1e-3},
    {"gpu_utilization_percentage", "gpu_load", 1},
    {"gpu_frequency_MHz", "gpu_frequency", 1e6},
    {"power_wattage", "power", 1e-3},
    {"app_pss_MB", "memory_pss", MEBIBYTE},
    {"app_rss_MB", "memory_rss", MEBIBYTE},
    {"app_gpu_physical_MB", "gpu_memory", MEBIBYTE},
    {0},
};

struct ovr_metrics {
    struct csv csv;
    size_t stamp;
    size_t frame_rate;
    size_t current;
    bool *is_on; /* for each column: whether it is ever anything but zero */
    int64_t last_ns;
    bool has_row;
};

static bool recognizes(const uint8_t *head, size_t length)
{
    return log_has_columns(head, length, required, ARRAY_LENGTH(required));
}

/* The game's debug strings add rows without figures, which this passes over. */
static bool next_sample(struct ovr_metrics *log, bool *found, struct span *span, struct error *err)
{
    struct csv *csv = &log->csv;
    do {
        if (!csv_next(csv, found, err))
            return false;
    } while (*found && csv_is_blank(csv, log->frame_rate));
    double stamp_ms = 0;
    if (!*found)
        return true;
    if (!csv->line_ended && csv_is_blank(csv, csv->column_count - 1))
        return error_set(err, "line %zu: the last cell is missing; the file is cut off", csv->line);
    if (!csv_number(csv, log->stamp, &stamp_ms, err))
        return false;
    int64_t time_ns = stamp_ms >= 0 && stamp_ms < latest_ms ? llround(stamp_ms * 1e6) : -1;
    if (time_ns < 0 || (log->has_row && time_ns <= log->last_ns))
        return error_set(err,
                         "line %zu: the time stamp %g does not follow the row before; rows must "
                         "be in order, each once",
                         csv->line, stamp_ms);
    bool follows = log->has_row && time_ns - log->last_ns <= LONGEST_STEP_MS * INT64_C(1000000);
    *span =
        (struct span){follows ? log->last_ns : time_ns - USUAL_STEP_MS * INT64_C(1000000), time_ns};
    log->last_ns = time_ns;
    log->has_row = true;
    return true;
}

static bool is_no_value(const struct ovr_metrics *log, size_t column, double value)
{
    return value == LOG_NO_VALUE || (column == log->current && value == NO_CURRENT);
}

/* A cell that is no number matters only if its column is asked for. */
static void survey_row(struct capture *capture, size_t gpu_time)
{
    struct ovr_metrics *log = capture->reader;
    struct csv *csv = &log->csv;
    struct error ignored;
    for (size_t i = 0; i < csv->column_count; i++) {
        double value = 0;
        if (csv_is_blank(csv, i) || (log->is_on[i] && i != gpu_time))
            continue;
        csv_learn_mark(csv, i);
        log->is_on[i] |=
            !csv_number(csv, i, &value, &ignored) || (value != 0 && !is_no_value(log, i, value));
        if (i == gpu_time && value == SATURATED_MICROSECONDS)
            text_list_add_once(&capture->outline.notes, &capture->arena,
                               "the GPU time reaches 65.535 ms, the most that OVR Metrics can "
                               "show, so gpu_time is too low");
    }
}

static bool survey(struct capture *capture, struct error *err)
{
    struct ovr_metrics *log = capture->reader;
    struct csv *csv = &log->csv;
    if (!csv_open(csv, &capture->stream, required, ARRAY_LENGTH(required), err))
        return false;
    log->stamp = csv_column(csv, required[0]);
    log->frame_rate = csv_column(csv, required[1]);
    log->current = csv_column(csv, "battery_current_now_milliamps");
    log->is_on = arena_calloc(&capture->arena, csv->column_count, sizeof *log->is_on);
    size_t gpu_time = csv_column(csv, gpu_time_name);
    capture->outline.is_log = true;
    for (bool found = true; found;) {
        bool is_first = !log->has_row;
        struct span span = {0};
        if (!next_sample(log, &found, &span, err))
            return false;
        if (is_first)
            capture->outline.first_ns = span.start_ns;
        if (found)
            survey_row(capture, gpu_time);
    }
    return log->has_row || error_set(err, "the log has a header, but no row of figures");
}

static bool emit_row(struct ovr_metrics *log, const struct log_column *columns, struct span span,
                     const struct system_sink *sink, struct error *err)
{
    struct csv *csv = &log->csv;
    /* Without its line break, the last cell may have lost digits. */
    for (size_t i = 0; i < csv->column_count - !csv->line_ended; i++) {
        double value = 0;
        if (!log_column_is_wanted(&columns[i]) || csv_is_blank(csv, i))
            continue;
        if (!csv_number(csv, i, &value, err))
            return false;
        if (!log->is_on[i])
            log_column_emit_off(&columns[i], span, sink);
        else if (!is_no_value(log, i, value))
            log_column_emit(&columns[i], span, value, sink);
    }
    if (sink->recorded)
        sink->recorded(sink->context, span);
    return true;
}

static bool read_rows(struct capture *capture, const struct counter_sink *counters,
                      const struct system_sink *system, struct error *err)
{
    (void)counters;
    struct ovr_metrics *log = capture->reader;
    struct csv *csv = &log->csv;
    struct log_column *columns = arena_calloc(&capture->arena, csv->column_count, sizeof *columns);
    for (size_t i = 0; i < csv->column_count; i++) {
        columns[i] = log_column_of(csv->names[i], meanings, system);
    }
    log->has_row = false;
    bool ok = csv_rewind(csv, err);
    for (bool found = true; ok && found;) {
        struct span span = {0};
        ok = next_sample(log, &found, &span, err) &&
             (!found || emit_row(log, columns, span, system, err));
    }
    return ok;
}

static void release(void *reader)
{
    csv_release(&((struct ovr_metrics *)reader)->csv);
}

const struct capture_format format_ovr_metrics = {
    "OVR Metrics CSV", sizeof(struct ovr_metrics), recognizes, survey, read_rows, release};
