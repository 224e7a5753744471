#ifndef GFXBUDGET_VERDICT_INPUTS_H
#define GFXBUDGET_VERDICT_INPUTS_H

#include "verdict/request.h"

/* A struct error is mostly room for its message, and a run can have thousands of inputs. */
struct input_error {
    enum error_kind kind; /* ERROR_NONE while all is well */
    enum cause cause;
    const char *message;
};

/* One capture to measure: a file from the command line, or one that a run's plan calls for. */
struct input {
    const char *source; /* the file or run folder that the user gave */
    const struct profile *profile;
    const struct plan *plan;              /* NULL for a file */
    const struct job *job;                /* NULL for a file */
    const struct attempt_record *record;  /* NULL for a file, or when the capture was not made */
    const struct attempt_record *partner; /* the candidate's record in a baseline input's pair */
    enum build build;
    bool confirms; /* made beyond the plan, to confirm a suspected regression */
    struct file_list files;

    bool measured;
    struct measurements scenes;
    struct input_error error;
    struct arena arena;
};

/* Says why the input has no figures. The message is borrowed. */
static inline void input_fail(struct input *input, enum cause cause, const char *message)
{
    input->error = (struct input_error){ERROR_UNMEASURED, cause, message};
}

struct inputs {
    struct input *items;
    size_t count;
    struct text_list errors; /* sources that could not be read at all */
    struct text_list notes;
    struct text_list caveats; /* as in a result */
    const char *commit;       /* that of the run folders, if they know it */
};

/* Lists what the request's sources hold or should hold. It fails only on wrong usage. */
bool inputs_collect(struct inputs *inputs, const struct judge_request *request, struct arena *arena,
                    struct error *err);
/* The name of one of the input's scenes, given its marker's name or NULL. */
const char *input_scene_name(const struct input *input, const struct judge_request *request,
                             const char *marker, struct arena *arena);

#endif
