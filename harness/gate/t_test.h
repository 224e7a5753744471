#ifndef GFXBUDGET_GATE_T_TEST_H
#define GFXBUDGET_GATE_T_TEST_H

#include <stddef.h>

/* P(|T| < t) under Student's distribution, for even degrees of freedom. */
double student_coverage(double t, size_t freedom);

/* The reverse. */
double student_quantile(double coverage, size_t freedom);

/* The change of the mean from the baseline's values to the candidate's, with its interval. */
struct difference {
    double baseline;
    double change;
    double error; /* the standard error of the change */
    size_t freedom;
    double margin;     /* the interval is change ± margin */
    double confidence; /* of the interval, as a fraction */
};

/*
 * Student's t-test on `count` values of each build, at least two. The confidence rises with
 * `figures`, the number compared in the whole run, so that noise alone rarely fails a build.
 * `serials` names the phone of each pair, or is NULL: a difference between phones is no noise.
 */
struct difference difference_estimate(const double *candidate, const double *baseline,
                                      const char *const *serials, size_t count, double figures);

#endif
