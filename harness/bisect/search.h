#ifndef GFXBUDGET_BISECT_SEARCH_H
#define GFXBUDGET_BISECT_SEARCH_H

#include "bisect/samples.h"
#include "catalog/metric_table.h"

/*
 * Finds the commit at which a noisy figure got worse. It has no input, output or memory: each step
 * is worked out afresh from all samples. So a search can be resumed, and a turn that one unlucky
 * capture decided is taken back when later captures contradict it.
 */

enum { SEARCH_MOST_CAPTURES = 100 };

struct search {
    size_t commit_count; /* in a line from the good end to the bad one, both included */
    enum worse worse;
    double min_change;   /* a fraction: ends that are surely closer than this count as the same */
    bool counts_exactly; /* captures that agree do so by more than a coarse counter */
    struct commit_sample *samples; /* in the order of making */
    size_t sample_count;
};

enum search_state {
    SEARCH_COMPARING_ENDS,
    SEARCH_NARROWING,
    SEARCH_CONFIRMING,
    /* The search is over in each of the rest. */
    SEARCH_FOUND,
    SEARCH_SAME_ENDS,
    SEARCH_BETTER_END, /* the bad end is the better one */
    SEARCH_BROKEN_END,
    SEARCH_BLOCKED, /* the builds around the step cannot be measured */
    SEARCH_SPREAD,  /* it found no commit with a third of the change */
    SEARCH_TOO_NOISY,
    SEARCH_STATE_COUNT,
};

/* The commits after `from`, up to and including `to`. */
struct commit_span {
    size_t from;
    size_t to;
};

struct search_step {
    enum search_state state;
    size_t commit;                 /* the one to capture next, or the broken end */
    struct commit_span bracket;    /* where it is looking */
    struct commit_span candidates; /* the narrowest span that is shown to hold the change */
    struct commit_span others[2];  /* beside a step, where the figure changes too */
    size_t other_count;
    struct range_summary summary;
};

struct search_step search_next(const struct search *search, struct arena *arena);

static inline bool search_is_over(enum search_state state)
{
    return state >= SEARCH_FOUND;
}

#endif
