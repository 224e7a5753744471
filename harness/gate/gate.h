#ifndef GFXBUDGET_GATE_GATE_H
#define GFXBUDGET_GATE_GATE_H

#include "gate/acceptance.h"
#include "gate/spikes.h"
#include "gate/step.h"
#include "history/types.h"

/* The gate of one series, fed a value at a time. docs/regression-gate.md gives the method. */

enum {
    /* A week of better nights is the new normal, and losing it is a regression. */
    GATE_LASTING_RUNS = 7,
    /* A sudden gain of a third is more often a scene that failed to draw than an optimisation. */
    GATE_IMPLAUSIBLE_PERCENT = 30,
};

enum gate_status {
    GATE_LEARNING, /* too little history */
    GATE_STEADY,
    GATE_SPIKY, /* outside the band, as this series often is */
    GATE_IMPROVED,
    GATE_ACCEPTED,
    GATE_IMPLAUSIBLE,
    GATE_DRIFTING,
    GATE_SUSPECT,
    GATE_REGRESSED,
};

static inline bool gate_status_is_rise(enum gate_status status)
{
    return status == GATE_SPIKY || status == GATE_SUSPECT || status == GATE_REGRESSED;
}

struct gate_verdict {
    enum gate_status status;
    double level;  /* the baseline that the value was compared with */
    double margin; /* the band is level ± margin; exact only for a value outside `min_change` */
    size_t runs;   /* in the baseline */
    size_t streak; /* how many values ago the rise began, this one included */
    bool far_out;  /* further above the band than a poor estimate of it explains */
    bool exact;    /* the series repeats its values, so a rise needs no second look */
    bool unlike_own_spikes; /* a young rise on a phone, in a series with no similar spike */
    double drifted_from;
    const struct acceptance *acceptance; /* without which the value would not pass */
    double accepted_from;
};

/* Within a gate, values are negated where lower is worse, so that higher always is. */
struct gate_baseline {
    struct window runs;
    double inherited_noise; /* serves until a restarted baseline has enough values */
    bool inherited_exact;   /* likewise */
    struct optional best;   /* the lowest level since the restart */
    const struct acceptance *accepted_by;
    double accepted_from;
    struct accepted_steps steps; /* that led to this level; these values are not negated */
    size_t recorded_passes;      /* since the restart; a whole baseline of them needs no entry */
};

/* Set the first group of members and zero the rest. */
struct gate {
    const struct series_name *name;
    const struct budget *budget; /* NULL: the default `min_change`, and nothing accepted */
    struct spikes *spikes;
    bool on_host;                  /* its values are counts, which can be the same in every run */
    const struct lapses *lapses;   /* may be NULL */
    const struct history_run *run; /* of the next value; may be NULL */

    struct optional min_change; /* the budget's, once it was looked up */
    struct gate_baseline baseline;
    struct gate_baseline former;  /* comes back if a restart turns out to have been a spike */
    struct optional former_limit; /* the top of its band, while it can come back */
    struct window recent;         /* every value, but for those of a regression that was fixed */
    struct window rise;           /* the values in a row above the band */
    size_t streak;
    size_t fall;      /* the values in a row below the band */
    bool failing;     /* a confirmed regression has not ended */
    bool was_in_band; /* but the last value was within the band */
};

/* `regressed_from` is the baseline against which the gate failed this value when it was new. */
struct gate_verdict gate_feed(struct gate *gate, double value, struct optional regressed_from);
struct acceptance_scope gate_scope(const struct gate *gate);
/* Whether the baseline is worse than it was before an entry with `until` accepted a step. */
bool gate_stands_on_temporary_step(struct gate *gate);
/* Takes the values above the band as the new baseline. */
void gate_accept(struct gate *gate);
/* The half-width of the band that the next value will be compared with. */
double gate_margin(struct gate *gate);
/* 1 where higher is worse, and -1 where lower is. */
double worse_sign(enum worse worse);

#endif
