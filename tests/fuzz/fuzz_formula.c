/* Up to four lines are the formulas of the metrics a to d. After a '#', one is a GPU's name. */

#include <stdlib.h>
#include <string.h>

#include "catalog/link.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Whatever the check lets through must link and run on any GPU. */
static void run_on(const struct gpu *gpu, const struct own_metrics *own, struct arena *arena)
{
    struct program program = {.gpu = gpu, .own = own, .arena = arena};
    struct error err;
    size_t root = NO_STEP;
    for (size_t i = 0; i < own->count; i++) {
        if (!program_link(&program, &own->items[i], &root, &err))
            abort();
    }
    struct value *values = arena_calloc(arena, program.step_count, sizeof *values);
    program_run(&program, NULL, SCOPE_WINDOW, values);
    struct step_list used = program_select(&program, &root, 1, values, arena);
    program_run(&program, &used, SCOPE_SAMPLE, values);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    struct metric metrics[] = {{.name = "a"}, {.name = "b"}, {.name = "c"}, {.name = "d"}};
    struct own_metrics own = {metrics, 0};
    char *rest = arena_strndup(&arena, (const char *)data, size);
    while (rest && own.count < 4)
        metrics[own.count++].formula = strsep(&rest, "\n");

    struct error err;
    struct gpu gpu;
    size_t faulty = 0;
    if (own_metrics_check(&own, &faulty, &err))
        run_on(gpu_at(size % gpu_count()), &own, &arena);
    else if (faulty >= own.count || err.kind != ERROR_USAGE)
        abort();
    /* Compiling its patterns is slow under the sanitizers, so most inputs are spared it. */
    if (*metrics[0].formula == '#')
        gpu_find(metrics[0].formula + 1, &gpu, &err);
    arena_release(&arena);
    return 0;
}
