#include "gate/t_test.h"

#include <math.h>

#include "base/statistics.h"
#include "base/text.h"

/* The chance that noise makes any figure of a run look significantly worse. */
static const double run_false_alarm_rate = 0.05;

/* Abramowitz and Stegun, 26.7.4. */
double student_coverage(double t, size_t freedom)
{
    double angle = atan(t / sqrt((double)freedom));
    double term = 1;
    double sum = 1;
    for (size_t k = 2; k < freedom; k += 2) {
        term *= cos(angle) * cos(angle) * (double)(k - 1) / (double)k;
        sum += term;
    }
    return sin(angle) * sum;
}

double student_quantile(double coverage, size_t freedom)
{
    double low = 0;
    double high = 1e4;
    for (int step = 0; step < 50; step++) {
        double middle = (low + high) / 2;
        *(student_coverage(middle, freedom) < coverage ? &low : &high) = middle;
    }
    return high;
}

static bool same_phone(const char *const *serials, size_t a, size_t b)
{
    return !serials || text_equal(serials[a], serials[b]);
}

static size_t count_phones(const char *const *serials, size_t count)
{
    size_t phones = 0;
    for (size_t i = 0; i < count; i++) {
        size_t first = 0;
        while (!same_phone(serials, first, i))
            first++;
        phones += first == i;
    }
    return phones;
}

/* Of each value's distance from the mean of its own phone. */
static double sum_of_squares(const double *values, const char *const *serials, size_t count)
{
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        double distances = 0;
        double members = 0;
        for (size_t k = 0; k < count; k++) {
            if (same_phone(serials, i, k)) {
                distances += values[i] - values[k];
                members++;
            }
        }
        squares += pow(distances / members, 2);
    }
    return squares;
}

struct difference difference_estimate(const double *candidate, const double *baseline,
                                      const char *const *serials, size_t count, double figures)
{
    struct difference difference = {.baseline = statistics_mean(baseline, count)};
    difference.change = statistics_mean(candidate, count) - difference.baseline;
    /* Bonferroni's correction. Only one side of the interval can fail a build. */
    difference.confidence = fmax(0.95, 1 - 2 * run_false_alarm_rate / figures);
    /* With one pair to a phone, nothing tells the phones' differences from noise. */
    if (count_phones(serials, count) == count)
        serials = NULL;
    difference.freedom = 2 * (count - count_phones(serials, count));
    double squares =
        sum_of_squares(candidate, serials, count) + sum_of_squares(baseline, serials, count);
    difference.error = sqrt(squares / (double)difference.freedom * 2 / (double)count);
    difference.margin =
        student_quantile(difference.confidence, difference.freedom) * difference.error;
    return difference;
}
