#ifndef GFXBUDGET_CAPTURE_POLLS_H
#define GFXBUDGET_CAPTURE_POLLS_H

#include <stdint.h>

#include "base/buffer.h"
#include "capture/capture.h"
#include "capture/counter_line.h"

/*
 * What `run` asked the phone during a recording: presented frames, heat, the battery and memory.
 * docs/run-folder.md describes the file.
 */

enum { POLLS_FORMAT = 1 };

/* A zeroed struct is empty, and buffer_release frees it. */
struct polls {
    struct buffer lines;
};

/* Names the layer of the frames that follow. */
void polls_add_layer(struct polls *polls, const char *layer);
/* `presented_ns` is on the phone's CLOCK_MONOTONIC. */
void polls_add_frame(struct polls *polls, int64_t presented_ns);
/* The layer was still there when the recording ended, however long ago its last frame was. */
void polls_add_stay(struct polls *polls, int64_t last_frame_ns);
/* Frames may have been presented unseen between the last one and the next. */
void polls_add_gap(struct polls *polls);
/* The reading's time counts from the start of the recording. */
void polls_add_reading(struct polls *polls, const struct reading *reading);
/* So does the span. 0 bytes are no reading. */
void polls_add_memory(struct polls *polls, enum memory_kind kind, struct span span, double bytes);
/* So do the times of the counters in the game's log, and of a stretch in which it lost lines. */
void polls_add_counter(struct polls *polls, int64_t time_ns, const struct counter_line *counter);
void polls_add_counter_loss(struct polls *polls, struct span span);
bool polls_save(const struct polls *polls, const char *path, struct error *err);

/* Emits frames (FRAMES_LATENCY), readings and counters, on the outline's clock. */
bool polls_read(const char *path, const struct capture_outline *outline,
                const struct system_sink *sink, struct error *err);
/* The same for a file's text, which it cuts up in place. */
bool polls_parse(char *text, const struct capture_outline *outline, const struct system_sink *sink,
                 struct error *err);

#endif
