#ifndef GFXBUDGET_GATE_SEQUENTIAL_H
#define GFXBUDGET_GATE_SEQUENTIAL_H

#include <stdbool.h>

#include "gate/t_test.h"

/*
 * A sequential test of one figure in two builds. It may be asked after each pair, and answers early
 * where the pairs still to come are unlikely to change the answer (stochastic curtailment).
 */
struct sequential_test {
    const double *candidate;
    const double *baseline;
    const char *const *serials; /* the phone of each pair, or NULL */
    size_t pairs;               /* so far; at least two */
    size_t most_pairs;          /* 0 where their number was fixed beforehand */
    size_t figures;             /* those compared in the whole run */
    double min_change;          /* as a fraction of the baseline */
    bool lower_is_worse;
    bool is_exact; /* the values are counts without noise, and each build's agree */
};

enum answer {
    ANSWER_OPEN,      /* only before the last pair */
    ANSWER_TOLERATED, /* no worse than min_change allows */
    ANSWER_NOISY,     /* worse than that, but within the noise; only after the last pair */
    ANSWER_WORSE,
};

struct sequential_result {
    enum answer answer;
    bool wants_pair; /* it is open, or worse by so little that another pair is worth its cost */
    bool is_early;   /* more pairs were allowed */
    struct difference difference;
    double harm;       /* the change, positive for the worse */
    double tolerated;  /* min_change, in the figure's unit */
    double most_shift; /* how far the remaining pairs are likely to move the change */
};

struct sequential_result sequential_test_run(const struct sequential_test *test);

#endif
