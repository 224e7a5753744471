#ifndef GFXBUDGET_VERDICT_REQUEST_H
#define GFXBUDGET_VERDICT_REQUEST_H

#include "measure/measure.h"
#include "verdict/result.h"

/* What to measure, and what to judge it by. */
struct judge_request {
    struct text_list sources;      /* captures and run folders */
    const struct budget *budget;   /* NULL measures without judging */
    const struct profile *profile; /* needed for captures; run folders hold their own */
    struct measure_options options;
    struct build_identity identity;
    bool commit_is_flag; /* the user named it; otherwise a run folder's own commit wins */
    const char *history_path;
    bool will_record;
    bool own_shard_only; /* `run --shard` answers for its share; `check` wants every shard */
    /* As the user gave them, for the command that bisects a regression. */
    struct text_list device_sources;
    const char *farm_path;
    struct phone_tools tools;
    size_t threads; /* 0: all cores */
    const struct cancel *cancel;
};

#endif
