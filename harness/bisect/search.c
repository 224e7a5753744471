#include "bisect/search.h"

#include <math.h>

#include "gate/gate.h"

/* Captures of one commit. */
struct capture_counts {
    size_t exact;  /* the least, where the counts are exact and all captures agree */
    size_t noisy;  /* the least, where they differ */
    size_t coarse; /* the least, where they agree but may do so by a coarse counter */
    size_t most;
};

static const struct capture_counts at_end = {2, 3, 4, 12};
static const struct capture_counts at_pivot = {1, 2, 2, 6}; /* the least is for a third level */
static const struct capture_counts to_confirm = {1, 3, 3, 10};

enum { OUTAGE_STREAK = 8 };

/* How much likelier one side must be than the other, before a commit is put on it. */
static const double decisive_odds = 100;
/* Shares of the change between the ends. */
static const double least_step_share = 1.0 / 3;
static const double least_sure_share = 0.2; /* what a step must exceed beyond doubt */
static const double least_candidates_share = 0.75;
static const double least_other_share = 0.1;

/* One end of the bracket, with the captures of all commits that were found to be at its level. */
struct side {
    size_t commit;
    struct running_mean level;
};

struct walk {
    const struct search *search;
    struct search_step step;
    struct side good;
    struct side bad;
    double whole; /* how much worse the bad end is */
};

static const struct commit_summary *commit_at(const struct walk *walk, size_t commit)
{
    return &walk->step.summary.commits[commit];
}

static struct running_mean mean_at(const struct walk *walk, size_t commit)
{
    return commit_at(walk, commit)->mean;
}

static double worsening(const struct walk *walk, struct running_mean from, struct running_mean to)
{
    return worse_sign(walk->search->worse) * (running_mean_value(to) - running_mean_value(from));
}

static bool is_surely_worse(const struct walk *walk, struct running_mean from,
                            struct running_mean to)
{
    return exceeds_noise(&walk->step.summary, worsening(walk, from, to), from, to);
}

static bool surely_differ(const struct walk *walk, struct running_mean a, struct running_mean b)
{
    return is_surely_worse(walk, a, b) || is_surely_worse(walk, b, a);
}

static bool surely_worsens_less(const struct walk *walk, struct running_mean from,
                                struct running_mean to, double bound)
{
    return exceeds_noise(&walk->step.summary, bound - worsening(walk, from, to), from, to);
}

static size_t least_captures(const struct walk *walk, struct capture_counts counts)
{
    if (walk->step.summary.noise > 0)
        return counts.noisy;
    return walk->search->counts_exactly ? counts.exact : counts.coarse;
}

/* A download or a launch may fail once by chance, and a build that has worked gets more tries. */
static bool is_broken(const struct commit_summary *commit)
{
    return commit->failures > commit->captures + 1;
}

/* Both give false, for a caller whose part of the walk ends there. */
static bool finish(struct walk *walk, enum search_state state)
{
    walk->step.state = state;
    return false;
}

static bool capture(struct walk *walk, enum search_state state, size_t commit)
{
    walk->step.commit = commit;
    bool is_spent = walk->step.summary.captures >= SEARCH_MOST_CAPTURES;
    return finish(walk, is_spent ? SEARCH_TOO_NOISY : state);
}

/* In the order A B B A, so that a steady drift falls on both alike. */
static size_t in_turn(struct commit_span pair, size_t from_count, size_t to_count)
{
    if (from_count == to_count)
        return from_count % 2 ? pair.to : pair.from;
    return from_count < to_count ? pair.from : pair.to;
}

/* The ends */

/*
 * When everything has begun to fail, the fault may be the recorder's or the build server's, and
 * the good end tells. Asking for ever longer streaks keeps that rare where few commits have builds.
 */
static bool suspects_outage(const struct search *search)
{
    size_t streak = 0;
    size_t failures = 0;
    for (size_t i = 0; i < search->sample_count; i++) {
        streak = search->samples[i].value.present ? 0 : streak + 1;
        failures += streak > 0;
    }
    return streak >= OUTAGE_STREAK && 2 * streak >= failures;
}

static bool ends_differ(struct walk *walk)
{
    struct commit_span ends = walk->step.bracket;
    const struct commit_summary *good = commit_at(walk, ends.from);
    const struct commit_summary *bad = commit_at(walk, ends.to);
    if (is_broken(good) || is_broken(bad)) {
        walk->step.commit = is_broken(good) ? ends.from : ends.to;
        return finish(walk, SEARCH_BROKEN_END);
    }
    if (suspects_outage(walk->search))
        return capture(walk, SEARCH_COMPARING_ENDS, ends.from);
    size_t next = in_turn(ends, good->captures, bad->captures);
    size_t fewer = commit_at(walk, next)->captures;
    if (fewer < least_captures(walk, at_end))
        return capture(walk, SEARCH_COMPARING_ENDS, next);
    if (is_surely_worse(walk, good->mean, bad->mean))
        return true;
    if (is_surely_worse(walk, bad->mean, good->mean))
        return finish(walk, SEARCH_BETTER_END);
    double tolerated = walk->search->min_change * fabs(running_mean_value(good->mean));
    if (walk->step.summary.noise == 0 || fewer >= at_end.most ||
        surely_worsens_less(walk, good->mean, bad->mean, tolerated))
        return finish(walk, SEARCH_SAME_ENDS);
    return capture(walk, SEARCH_COMPARING_ENDS, next);
}

/* Narrowing */

/*
 * A build far better than the good end, or far worse than the bad one, holds a change that was
 * taken back, such as a broken effect. That may hide which side of the lasting change it is on.
 */
static bool is_beyond_ends(const struct walk *walk, size_t commit)
{
    struct running_mean mean = mean_at(walk, commit);
    struct running_mean good = mean_at(walk, 0);
    struct running_mean bad = mean_at(walk, walk->search->commit_count - 1);
    double far = least_step_share * walk->whole;
    return mean.count > 0 &&
           ((worsening(walk, mean, good) >= far && is_surely_worse(walk, mean, good)) ||
            (worsening(walk, bad, mean) >= far && is_surely_worse(walk, bad, mean)));
}

/* From the first such build in the bracket to the last. Empty once one of them bounds it. */
static struct commit_span span_beyond_ends(const struct walk *walk)
{
    struct commit_span span = {0};
    if (is_beyond_ends(walk, walk->good.commit) || is_beyond_ends(walk, walk->bad.commit))
        return span;
    for (size_t i = walk->good.commit + 1; i < walk->bad.commit; i++)
        if (is_beyond_ends(walk, i))
            span = (struct commit_span){span.to ? span.from : i - 1, i};
    return span;
}

static bool span_holds(struct commit_span span, size_t commit)
{
    return commit > span.from && commit <= span.to;
}

/* The first that was captured, so that each walk retraces the one before. 0 if there is none. */
static size_t captured_pivot(const struct walk *walk, struct commit_span avoided)
{
    const struct search *search = walk->search;
    for (size_t i = 0; i < search->sample_count; i++) {
        size_t commit = search->samples[i].commit;
        if (search->samples[i].value.present && commit > walk->good.commit &&
            commit < walk->bad.commit && !is_broken(commit_at(walk, commit)) &&
            !span_holds(avoided, commit))
            return commit;
    }
    return 0;
}

/*
 * The middle of the longest run of commits that have failed at most so often, or 0. Builds break
 * in runs, so the neighbour of a broken one is a poor choice.
 */
static size_t new_pivot(const struct walk *walk, struct commit_span avoided, size_t most_failures)
{
    size_t pivot = 0;
    size_t longest = 0;
    size_t length = 0;
    for (size_t i = walk->good.commit + 1; i < walk->bad.commit; i++) {
        bool is_free = commit_at(walk, i)->failures <= most_failures && !span_holds(avoided, i);
        length = is_free ? length + 1 : 0;
        if (length > longest) {
            longest = length;
            pivot = i - length / 2;
        }
    }
    return pivot;
}

/* A commit that has failed is tried again only when no other is left. */
static size_t choose_pivot(const struct walk *walk, struct commit_span avoided)
{
    size_t pivot = captured_pivot(walk, avoided);
    for (size_t failures = 0; !pivot && failures <= 1; failures++)
        pivot = new_pivot(walk, avoided, failures);
    return pivot;
}

/* Builds beyond the ends decide only when the step is found on neither side of them. */
static size_t next_pivot(const struct walk *walk)
{
    size_t pivot = choose_pivot(walk, span_beyond_ends(walk));
    return pivot ? pivot : choose_pivot(walk, (struct commit_span){0});
}

/*
 * Wald's sequential test between the two levels. A commit at a third level goes to the nearer one
 * and replaces it, so the bracket keeps the larger part of the change. One beyond the ends replaces
 * no level, or the way back from it would pass for the step.
 */
static bool place_pivot(struct walk *walk, size_t pivot)
{
    const struct commit_summary *commit = commit_at(walk, pivot);
    if (commit->captures == 0)
        return capture(walk, SEARCH_NARROWING, pivot);
    double gap = worsening(walk, walk->good.level, walk->bad.level);
    double past_middle = worsening(walk, walk->good.level, commit->mean) - gap / 2;
    double noise = walk->step.summary.noise;
    struct side *side = past_middle >= 0 ? &walk->bad : &walk->good;
    bool is_new_level = surely_differ(walk, side->level, commit->mean);
    bool is_clear = (double)commit->mean.count * gap * fabs(past_middle) >=
                        log(decisive_odds) * noise * noise &&
                    !commit->needs_tiebreak &&
                    (!is_new_level || commit->captures >= least_captures(walk, at_pivot));
    if (!is_clear && commit->captures < at_pivot.most)
        return capture(walk, SEARCH_NARROWING, pivot);
    side->commit = pivot;
    if (!is_beyond_ends(walk, pivot))
        side->level = is_new_level ? commit->mean : running_mean_join(side->level, commit->mean);
    return true;
}

static bool narrow(struct walk *walk)
{
    for (size_t pivot = 0; (pivot = next_pivot(walk));) {
        if (!place_pivot(walk, pivot))
            return false;
        walk->step.bracket = (struct commit_span){walk->good.commit, walk->bad.commit};
        struct running_mean before = mean_at(walk, walk->good.commit);
        struct running_mean after = mean_at(walk, walk->bad.commit);
        if (worsening(walk, before, after) >= least_candidates_share * walk->whole &&
            is_surely_worse(walk, before, after))
            walk->step.candidates = walk->step.bracket;
        if (surely_worsens_less(walk, walk->good.level, walk->bad.level,
                                least_step_share * walk->whole))
            return finish(walk, SEARCH_SPREAD);
    }
    return true;
}

/* Confirming */

struct recent {
    struct running_mean mean;
    size_t captures;
};

static struct recent captures_after(const struct walk *walk, size_t commit, size_t last_ignored)
{
    struct recent recent = {0};
    for (size_t i = last_ignored + 1; i < walk->search->sample_count; i++) {
        const struct commit_sample *sample = &walk->search->samples[i];
        if (sample->commit != commit || !sample->value.present)
            continue;
        recent.captures++;
        if (!walk->step.summary.is_outlier[i])
            recent.mean =
                running_mean_join(recent.mean, (struct running_mean){sample->value.value, 1});
    }
    return recent;
}

/*
 * The captures that chose the two may be lucky ones, and far apart in time. Only later ones count,
 * so that neither luck nor a phone that has changed in between can pass for a step.
 */
static bool confirm(struct walk *walk)
{
    struct commit_span pair = walk->step.bracket;
    size_t chosen_at = 0;
    for (size_t i = 0; i < walk->search->sample_count; i++) {
        const struct commit_sample *sample = &walk->search->samples[i];
        if (!sample->confirms && (sample->commit == pair.from || sample->commit == pair.to))
            chosen_at = i;
    }
    struct recent before = captures_after(walk, pair.from, chosen_at);
    struct recent after = captures_after(walk, pair.to, chosen_at);
    size_t least = least_captures(walk, to_confirm);
    double least_step = least_step_share * walk->whole;
    if (before.mean.count >= least && after.mean.count >= least) {
        if (surely_worsens_less(walk, before.mean, after.mean, least_step))
            return finish(walk, SEARCH_SPREAD);
        double step = worsening(walk, before.mean, after.mean);
        /* In a gradual rise many pairs get here, and one would beat a test against zero. */
        if (step >= least_step &&
            exceeds_noise(&walk->step.summary, step - least_sure_share * walk->whole, before.mean,
                          after.mean))
            return true;
    }
    if (before.captures >= to_confirm.most && after.captures >= to_confirm.most)
        return finish(walk, SEARCH_TOO_NOISY);
    return capture(walk, SEARCH_CONFIRMING, in_turn(pair, before.captures, after.captures));
}

static void add_other_change(struct walk *walk, struct commit_span span)
{
    struct running_mean before = mean_at(walk, span.from);
    struct running_mean after = mean_at(walk, span.to);
    if (fabs(worsening(walk, before, after)) >= least_other_share * walk->whole &&
        surely_differ(walk, before, after))
        walk->step.others[walk->step.other_count++] = span;
}

struct search_step search_next(const struct search *search, struct arena *arena)
{
    struct commit_span ends = {0, search->commit_count - 1};
    struct walk walk = {.search = search, .step = {.bracket = ends, .candidates = ends}};
    struct search_step *step = &walk.step;
    step->summary =
        samples_summarize(search->samples, search->sample_count, search->commit_count, arena);
    if (!ends_differ(&walk))
        return *step;
    walk.good = (struct side){ends.from, mean_at(&walk, ends.from)};
    walk.bad = (struct side){ends.to, mean_at(&walk, ends.to)};
    walk.whole = worsening(&walk, walk.good.level, walk.bad.level);
    if (!narrow(&walk) || !confirm(&walk))
        return *step;
    step->candidates = step->bracket;
    step->state = step->bracket.to - step->bracket.from == 1 ? SEARCH_FOUND : SEARCH_BLOCKED;
    add_other_change(&walk, (struct commit_span){ends.from, step->bracket.from});
    add_other_change(&walk, (struct commit_span){step->bracket.to, ends.to});
    return *step;
}
