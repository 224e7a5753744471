#include "bisect/samples.h"

#include <math.h>

#include "gate/t_test.h"

/* At most one capture in so many is taken for an outlier. */
enum { CAPTURES_PER_OUTLIER = 5 };

static const double significance = 0.005;
static const double false_outlier_rate = 0.02;
/* Means of equal values can differ in their last bits. */
static const double rounding = 1e-9;

double running_mean_value(struct running_mean mean)
{
    return mean.sum / (double)mean.count;
}

struct running_mean running_mean_join(struct running_mean a, struct running_mean b)
{
    return (struct running_mean){a.sum + b.sum, a.count + b.count};
}

/* P(T > t). Rounding the freedom down errs on the side of doubt. */
static double upper_tail(double t, size_t freedom)
{
    return freedom < 2 ? 1 : (1 - student_coverage(t, freedom - freedom % 2)) / 2;
}

bool exceeds_noise(const struct range_summary *summary, double excess, struct running_mean a,
                   struct running_mean b)
{
    if (excess <= rounding * fmax(fabs(running_mean_value(a)), fabs(running_mean_value(b))))
        return false;
    double error = summary->noise * sqrt(1 / (double)a.count + 1 / (double)b.count);
    return upper_tail(error > 0 ? excess / error : INFINITY, summary->freedom) < significance;
}

struct summing {
    const struct commit_sample *samples;
    size_t count;
    struct range_summary summary;
    size_t farthest;        /* the sample whose removal would take most from the squares */
    double farthest_square; /* how much */
};

static bool is_kept(const struct summing *summing, size_t index)
{
    return summing->samples[index].value.present && !summing->summary.is_outlier[index];
}

/* Works out the means and the noise of the samples that are not marked as outliers. */
static void fit(struct summing *summing)
{
    struct range_summary *summary = &summing->summary;
    const struct commit_sample *samples = summing->samples;
    for (size_t i = 0; i < summing->count; i++)
        summary->commits[samples[i].commit].mean = (struct running_mean){0};
    summary->freedom = 0;
    for (size_t i = 0; i < summing->count; i++) {
        struct running_mean *mean = &summary->commits[samples[i].commit].mean;
        if (!is_kept(summing, i))
            continue;
        summary->freedom += mean->count > 0;
        *mean = running_mean_join(*mean, (struct running_mean){samples[i].value.value, 1});
    }
    double squares = 0;
    summing->farthest_square = 0;
    for (size_t i = 0; i < summing->count; i++) {
        struct running_mean mean = summary->commits[samples[i].commit].mean;
        double distance =
            is_kept(summing, i) ? samples[i].value.value - running_mean_value(mean) : 0;
        if (fabs(distance) <= rounding * fabs(samples[i].value.value))
            continue;
        squares += distance * distance;
        double square = distance * distance * (double)mean.count / (double)(mean.count - 1);
        if (square > summing->farthest_square) {
            summing->farthest_square = square;
            summing->farthest = i;
        }
    }
    summary->noise = summary->freedom ? sqrt(squares / (double)summary->freedom) : 0;
}

/* A spike never comes twice at the same height, but a coarse counter's next value does. */
static bool is_unique(const struct summing *summing, size_t index)
{
    for (size_t i = 0; i < summing->count; i++)
        if (i != index && summing->samples[i].value.present &&
            summing->samples[i].value.value == summing->samples[index].value.value)
            return false;
    return true;
}

/*
 * Rosner's method: take out the farthest values one by one, and count as outliers all up to the
 * last that stood out from the rest. So two spikes cannot hide each other. Where the rest agree
 * exactly, the counter may just be coarse, and nothing stands out.
 */
static void leave_out_outliers(struct summing *summing, struct arena *arena)
{
    struct range_summary *summary = &summing->summary;
    size_t most = summary->captures / CAPTURES_PER_OUTLIER;
    size_t *removed = arena_calloc(arena, most, sizeof *removed);
    size_t removed_count = 0;
    size_t outliers = 0;
    fit(summing);
    while (removed_count < most && summing->farthest_square > 0 &&
           is_unique(summing, summing->farthest)) {
        double distance = sqrt(summing->farthest_square);
        removed[removed_count++] = summing->farthest;
        summary->is_outlier[summing->farthest] = true;
        fit(summing);
        if (summary->noise > 0 && 2 * upper_tail(distance / summary->noise, summary->freedom) <
                                      false_outlier_rate / (double)summary->captures)
            outliers = removed_count;
    }
    for (size_t i = 0; i < removed_count; i++)
        summary->is_outlier[removed[i]] = i < outliers;
    fit(summing);
    for (size_t i = 0; i < outliers; i++) {
        struct commit_summary *commit = &summary->commits[summing->samples[removed[i]].commit];
        commit->needs_tiebreak = commit->mean.count == 1;
    }
}

struct range_summary samples_summarize(const struct commit_sample *samples, size_t count,
                                       size_t commit_count, struct arena *arena)
{
    struct summing summing = {.samples = samples, .count = count};
    struct range_summary *summary = &summing.summary;
    summary->commits = arena_calloc(arena, commit_count, sizeof *summary->commits);
    summary->is_outlier = arena_calloc(arena, count, sizeof *summary->is_outlier);
    for (size_t i = 0; i < count; i++) {
        struct commit_summary *commit = &summary->commits[samples[i].commit];
        if (!samples[i].value.present) {
            commit->failures++;
            continue;
        }
        summary->captures++;
        commit->captures++;
    }
    leave_out_outliers(&summing, arena);
    return *summary;
}
