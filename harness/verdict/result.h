#ifndef GFXBUDGET_VERDICT_RESULT_H
#define GFXBUDGET_VERDICT_RESULT_H

#include <stdint.h>

#include "base/arena.h"
#include "capture/folder/manifest.h"
#include "config/budget.h"
#include "verdict/moved.h"
#include "verdict/repeats.h"

/* From best to worst. A failure outranks an error, as exit 1 wins over exit 3. */
enum verdict { VERDICT_SKIPPED, VERDICT_PASS, VERDICT_WARN, VERDICT_ERROR, VERDICT_FAIL };

enum check_kind {
    CHECK_BUDGET,     /* against a limit */
    CHECK_REGRESSION, /* against the history */
    CHECK_COMPARISON, /* against --baseline-apk or --baseline-build */
    CHECK_CAPTURE,    /* carries a scene's error that no other check does, or its warning */
};

/* What a regression or comparison check compared its value with. */
struct baseline {
    bool present;
    double level;
    double low; /* the noise band, or the confidence interval of the new level */
    double high;
    size_t runs;
};

/* One render pass in two builds. One of the sides is NULL where that build lacks the pass. */
struct pass_pair {
    const struct pass_figures *before;
    const struct pass_figures *after;
};

/* The passes of two builds, in the order of a frame. */
struct aligned_passes {
    struct pass_pair *items;
    size_t count;
    const char *before_name; /* "the baseline build"; NULL where there is only the side `after` */
};

/* PASS_UNCOMPARED: there is no other build, so the share is of the figure itself. */
enum pass_change { PASS_UNCOMPARED, PASS_GREW, PASS_SHRANK, PASS_APPEARED, PASS_VANISHED };

/* One pass's part in a figure, or in its change. */
struct pass_share {
    const char *pass;
    size_t pass_count; /* over 1 where small passes are told as one; `pass` is then the first */
    enum pass_change change;
    double share;     /* percent; negative for a pass that moved the other way */
    const char *text; /* "a new 1024x1024 depth pass adds 100 draws and 28,800 primitives" */
};

/* The largest share first. */
struct blame {
    struct pass_share *items;
    size_t count;
};

/* In the order of their urgency. What is not shown to be inherited is new. */
enum origin { ORIGIN_NONE, ORIGIN_FIXED, ORIGIN_INHERITED, ORIGIN_NEW };

/* Whether the baseline build or the branch has a check's problem too. */
struct check_origin {
    enum origin kind;
    bool is_found;
    bool worsened;    /* they have it, and this build adds to it, which is new */
    bool is_in_doubt; /* further captures could show that it adds to it, or that it does not */
    bool is_excused;  /* a failure that `fail_on: new` made a warning */
    const char *text; /* "already failing on main since ...": the message's end, or NULL */
    const char *since_commit; /* the branch's first with the problem, or NULL */
};

/* Where a rise began. What is unknown is NULL or 0. */
struct commit_range {
    const char *last_good;
    int64_t last_good_date;
    const char *first_bad;
    const char *bisect_command;
};

struct check {
    enum check_kind kind;
    const char *name;          /* "bandwidth.p95" */
    const char *pass;          /* the name of the render pass, for a check of one; else NULL */
    const struct limit *limit; /* NULL for CHECK_CAPTURE */
    enum verdict verdict;
    enum cause cause; /* of an error */
    struct optional value;
    struct optional used;   /* 1 is exactly at the limit, 1.2 is 20% past it */
    struct optional spread; /* between repeats: (highest - lowest) / median */
    struct baseline baseline;
    bool suspect;        /* capturing again could confirm or clear it */
    const char *message; /* one full line: the value, the limit, by how much, and where */
    const char *detail;  /* of a regression: the message without the metric, scene and device */
    const char *accept_entry; /* to paste under `accept:` */
    bool needs_since; /* an earlier regression was fixed, so an entry without `since` lapses */
    const struct acceptance *acceptance; /* the entry by which it passes */
    struct blame blame;                  /* of a problem; `message` does not repeat it */
    const char *substitute;              /* the nearest metric that this GPU can count */
    struct check_origin origin;
    struct commit_range range; /* of a regression, a suspect or a drift */
};

enum bound {
    BOUND_UNKNOWN,
    BOUND_NONE,
    BOUND_FRAGMENT,
    BOUND_VERTEX,
    BOUND_BANDWIDTH,
    BOUND_CPU,
    BOUND_THERMAL,
};

extern const struct bound_words {
    const char *name; /* in JSON */
    const char *label;
    const char *label_with_compute; /* for the bounds that can have COMPUTE_SOME */
} bound_words[];

/* How much of the work that limits a scene is compute, which has no bound of its own. */
enum compute_part { COMPUTE_NOT_SEEN, COMPUTE_SOME, COMPUTE_MOST };

struct evidence {
    const struct metric *metric;
    double value;
};

struct fix {
    const char *title;  /* "Cut overdraw" */
    const char *why;    /* the figure and the threshold that it passed */
    const char *advice; /* what to change */
};

enum { DIAGNOSIS_MAX_EVIDENCE = 6, DIAGNOSIS_MAX_FIXES = 3 };

struct diagnosis {
    enum bound bound;
    enum compute_part compute;
    const char *summary; /* one sentence */
    struct evidence evidence[DIAGNOSIS_MAX_EVIDENCE];
    size_t evidence_count;
    struct fix fixes[DIAGNOSIS_MAX_FIXES];
    size_t fix_count;
};

/* What the game logged in one attempt. */
struct game_log {
    const char *path;       /* that this process can open, or NULL */
    struct text_list lines; /* where the game is at fault: its crash, or else the log's end */
    bool is_crash;
    enum build build;
};

/* The other half of a comparison. */
struct baseline_build {
    bool is_planned;
    struct repeats repeats;
    const struct measurement *measurement; /* the median of its repeats; NULL after an error */
    const char *error;
    bool throttled;
    const char *screenshot;
};

struct scene_result {
    struct scene_key key;
    const struct profile *profile;
    struct scene_budget budget;
    enum verdict verdict;
    const char *error; /* why the scene could not be measured */
    enum cause error_cause;
    struct game_log log; /* of the attempt that the error is about, or else of the first */
    const struct quarantine *quarantine;

    struct measurement measurement; /* the median of the repeats, figure by figure */
    size_t repeat_count;
    /* Further captures, made to confirm a suspected regression. */
    struct measurement *confirmations;
    size_t confirmation_count;

    const char *source;             /* the capture file or run folder */
    const char *screenshot;         /* a path that this process can open */
    const char *screenshot_warning; /* some capture's is one flat colour */
    struct phone_identity phone;
    bool throttled;
    bool fixed_performance;

    struct check *checks; /* grown with ARENA_PUSH */
    size_t check_count;
    struct aligned_passes passes; /* against the baseline build, or else the history */
    struct baseline_build baseline;
    struct moved_figures moved; /* for a failure, likewise */
    bool shows_origins;         /* there is a baseline build or an earlier run to tell them by */
    struct diagnosis diagnosis;
};

/* Which build was judged. What is unknown is NULL. */
struct build_identity {
    const char *commit;
    const char *branch;
    const char *target_branch; /* set for a pull request */
    const char *url;           /* of the CI job */
    const char *repo_url;      /* the budget file's, or else the CI system's */
    struct optional date;      /* --date */
};

/* What every report is made from. It lives in the arena that it was judged into. */
struct result {
    const char *title;    /* NULL from `measure`, which has no budget and no checks */
    enum verdict verdict; /* the worst scene outside quarantine, and `errors` */
    int64_t date;
    bool dated_by_capture; /* by a phone's clock or a file's time, which may be wrong */
    int64_t today;         /* what ends a quarantine: --date, or else this machine's clock */
    struct build_identity identity;
    struct scene_result *scenes; /* in the order of the plan or the inputs */
    size_t scene_count;
    struct text_list errors; /* of the run as a whole, such as a missing shard */
    struct text_list notes;
    struct text_list caveats;   /* for the headline: how a pass may mean less than it seems to */
    const char *accept_command; /* writes the checks' accept entries; NULL without a saved result */
    bool against_history;       /* one was asked for */
    bool history_refused;       /* it could not be read, so it must not be written either */
};

/* The scene's key, with the check's pass. */
struct scene_key check_key(const struct scene_result *scene, const struct check *check);
const char *pass_change_name(enum pass_change change);
const char *verdict_name(enum verdict verdict);
const char *check_kind_name(enum check_kind kind);
/* "new", "inherited" or "fixed"; NULL for ORIGIN_NONE. */
const char *origin_name(enum origin origin);
/* Whether it fails, or would but for `fail_on: new`. */
bool check_is_failing(const struct check *check);
/* The scene's check of that kind for the same limit and pass as `like`, or NULL. */
struct check *scene_find_check(const struct scene_result *scene, enum check_kind kind,
                               const struct check *like);
/* A figure of one confirming capture. `pass` is NULL for the whole scene. */
struct optional scene_confirming_value(const struct scene_result *scene, size_t index,
                                       const char *pass, struct metric_key key);
/*
 * Whether `a` should be read before `b`: by verdict and origin, then a problem by its margin, and
 * any other check by how much of its budget it uses.
 */
bool check_is_worse(const struct check *a, const struct check *b);
/* Whether it fails or warns in its metric's bad direction, so that the metric's advice applies. */
bool check_needs_improving(const struct check *check);
/* What to change for such a check, unless it is among the diagnosis's fixes; or NULL. */
const char *check_advice(const struct check *check, const struct diagnosis *diagnosis);
/* Whether heat may be all that the scene's figures show. In a soak test it is the finding. */
bool scene_is_spoiled_by_heat(const struct scene_result *scene);
/* The scene's worst check, or NULL when it has none. */
const struct check *scene_worst_check(const struct scene_result *scene);
/* The weightiest cause among the scene's errors. False when it has none. */
bool scene_find_cause(const struct scene_result *scene, enum cause *cause);
/* The same for the whole result, without what is quarantined. */
bool result_find_cause(const struct result *result, enum cause *cause);
/* Works out each scene's verdict and the whole result's from the checks and errors. */
void result_settle(struct result *result);
/* Adds an error of the run as a whole. */
void result_add_error(struct result *result, struct arena *arena, const char *message);

#endif
