#ifndef GFXBUDGET_BISECT_BISECTION_H
#define GFXBUDGET_BISECT_BISECTION_H

#include "bisect/commits.h"
#include "bisect/search.h"
#include "verdict/moved.h"
#include "verdict/result.h"

/* What lies behind one sample of the search. */
struct build_try {
    const char *failure;              /* why it has no value */
    const char *run;                  /* its run folder, from the bisection's; NULL without one */
    const struct scene_result *scene; /* of a try that has a value */
};

/* One search, and what its reports are made from. It lives in one arena. */
struct bisection {
    const char *title;
    struct scene_key key;
    const struct limit *limit; /* the budget's entry for the figure */
    const char *repo_url;
    const char *serial; /* of the phone, from the first capture on; NULL on the host */
    struct commit_line commits;
    struct search search;
    struct build_try *tries; /* one for each sample */
    size_t try_count;
    struct search_step step; /* the latest */
    struct error stop;       /* what cut the search short; its kind is ERROR_NONE otherwise */
    struct text_list notes;

    /* The builds before and after the candidates, where those are shown to differ. */
    bool has_change;
    const char *screenshot_before;
    struct scene_result after; /* with its passes aligned, and one check, of the figure */
    struct blame blame;
    struct moved_figures moved;
    const char *merge_base; /* where the branch began that a guilty merge brought in */
};

/* Looks the figure up in the scene's budget. Every error is a usage error. */
bool bisection_choose_figure(struct bisection *bisection, const struct budget *budget,
                             const struct job *job, const char *metric, const char *pass,
                             struct arena *arena, struct error *err);
/* The figure in one capture of a commit. Where it has none that can be trusted, gives the reason.
 */
struct optional bisection_read_figure(const struct bisection *bisection, size_t commit,
                                      const struct scene_result *scene, const char **failure,
                                      struct arena *arena);
void bisection_add(struct bisection *bisection, struct commit_sample sample, struct build_try try,
                   struct arena *arena);
/* Works out what else changed with the figure, once no more captures will come. */
void bisection_conclude(struct bisection *bisection, struct arena *arena);

/* The mean of a commit's captures, without outliers. */
struct optional bisection_value(const struct bisection *bisection, size_t commit);
/* The commit's latest try that failed, or NULL. */
const struct build_try *bisection_failed_try(const struct bisection *bisection, size_t commit);

#endif
