#ifndef GFXBUDGET_CATALOG_PROGRAM_H
#define GFXBUDGET_CATALOG_PROGRAM_H

#include <stdint.h>

#include "catalog/counter.h"
#include "catalog/formula.h"
#include "catalog/metric_table.h"

/* What formulas know of the window, the phone and the scene. */
enum constant {
    CONSTANT_SECONDS,
    CONSTANT_GPU_HZ,
    CONSTANT_CORES,
    CONSTANT_BUS_BYTES,
    CONSTANT_L2_SLICES,
    CONSTANT_PIXELS_PER_TASK,
    CONSTANT_SCREEN_PIXELS,
    CONSTANT_PEAK_BANDWIDTH,
    CONSTANT_TARGET_FPS,
    CONSTANT_COUNT,
};

struct constant_row {
    const char *name;
    const char *meaning;
    const char *setting; /* where a user gives it */
};

extern const struct constant_row constants[CONSTANT_COUNT];

enum step_kind {
    /* The caller gives the values of these. */
    STEP_CONSTANT,
    STEP_COUNTER,
    STEP_COLUMN,   /* a counter under the capture's own name */
    STEP_OBSERVED, /* a metric without a formula */
    STEP_SUM,      /* of `left` over the samples */

    STEP_NUMBER,
    STEP_OPERATION,
    STEP_EITHER, /* `left`, or `right` where something that `left` needs is missing */
    STEP_METRIC, /* `left`, clamped */
};

#define NO_STEP SIZE_MAX

struct step {
    enum step_kind kind;
    enum operation operation;
    enum constant constant;
    size_t left; /* an earlier step, or NO_STEP */
    size_t right;
    double number;
    const char *name;
    const struct counter *counter;
    const struct metric *metric;
    bool uses_observed; /* so it has no value for a single sample */
};

static inline bool step_is_given(const struct step *step)
{
    return step->kind <= STEP_SUM;
}

/*
 * Formulas with their names resolved for one GPU, as one list of steps in which each name is worked
 * out once. Set the first three members, leave the rest zero, and add formulas through link.h.
 */
struct program {
    const struct gpu *gpu; /* NULL only checks the names and leaves what varies by GPU unresolved */
    const struct own_metrics *own;
    struct arena *arena;
    struct step *steps;
    size_t step_count;
    struct binding *bindings;
    size_t binding_count;
};

enum standing { STANDING_KNOWN, STANDING_MISSING, STANDING_FAULTY };

struct value {
    double number; /* NaN or infinite after a division by zero */
    enum standing standing;
    bool is_stated; /* a metric whose value the caller gives after all, as a log has it */
    size_t culprit; /* the given step that is missing or faulty */
};

/* Over one sample, a sum is just its argument, and zero times a missing value is zero. */
enum scope { SCOPE_SAMPLE, SCOPE_WINDOW };

/* Steps in an order in which they can be run. */
struct step_list {
    size_t *items;
    size_t count;
};

/* Works out the listed steps, or with NULL all of them, from the values of the given ones. */
void program_run(const struct program *program, const struct step_list *list, enum scope scope,
                 struct value *values);

/* The step whose number `step` passes on, in a sample with the standings of `values`. */
size_t program_source(const struct program *program, size_t step, const struct value *values);

/*
 * The steps that `roots` need, themselves included. With the values of a run, that leaves out the
 * alternatives which it did not take.
 */
struct step_list program_select(const struct program *program, const size_t *roots, size_t count,
                                const struct value *values, struct arena *arena);

#endif
