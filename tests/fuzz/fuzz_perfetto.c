/* Reads a trace and measures all of it that is not a GPU counter. */

#include "capture/capture.h"
#include "measure/system/system.h"
#include "support/totals.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool ask_for_curves(void *keys, const char *marker, struct scene_needs *needs,
                           struct error *err)
{
    (void)marker, (void)err;
    needs->keys = keys;
    needs->key_count = 4;
    return true;
}

static void check_loss(void *context, struct span span, const char *cause)
{
    (void)context;
    totals_require(span.end_ns > span.start_ns && *cause);
}

static bool measure(struct capture *capture, const char *package, struct arena *arena,
                    struct error *err)
{
    struct metric_key keys[] = {{metric_find("busiest_thread_load", NULL), STATISTIC_OVERALL},
                                {metric_find("cpu_cycles_per_frame", NULL), STATISTIC_OVERALL},
                                {metric_find("gpu_frequency", NULL), STATISTIC_OVERALL},
                                {metric_find("energy_per_frame", NULL), STATISTIC_P95}};
    const struct profile profile = {.battery = {3000, 3.85, .amperes_per_reading = -1e-6}};
    const struct measure_request request = {
        .profile = &profile, .options.package = package, .needs = ask_for_curves, .context = keys};
    struct window_list windows;
    if (!windows_find(&request, &capture->outline, arena, &windows, err))
        return false;
    const struct gpu_formulas *formulas = gpu_formulas_link(gpu_at(0), NULL, arena, err);
    for (size_t i = 0; i < windows.count; i++)
        window_plan_details(&windows.items[i], formulas, arena);

    struct totals totals = {0};
    const struct counter_sink counters = {&totals, totals_declare, totals_sample, check_loss};
    struct system_meter *meter = system_meter_create(&request, &capture->outline, windows);
    struct system_sink system = system_meter_sink(meter);
    bool ok = capture_read(capture, &counters, &system, err);
    for (size_t i = 0; ok && i < windows.count; i++) {
        struct measurement scene = {0};
        ok = system_meter_finish(meter, i, arena, &scene, err);
        for (size_t at = 0; at < scene.figure_count; at++)
            totals_require(scene.figures[at].value.present || scene.figures[at].reason);
    }
    system_meter_destroy(meter);
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct capture capture;
    struct arena arena = {0};
    struct error err = {0};
    bool ok = capture_open_memory(&capture, "trace", data, size, &err) &&
              measure(&capture, size % 2 ? "com.example.skyforge" : NULL, &arena, &err);
    totals_require(ok || err.message[0] != '\0');
    capture_close(&capture);
    arena_release(&arena);
    return 0;
}
