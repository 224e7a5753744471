#ifndef GFXBUDGET_CONFIG_SCENE_H
#define GFXBUDGET_CONFIG_SCENE_H

#include "config/keys.h"

enum launch_kind {
    LAUNCH_LAUNCHER,
    LAUNCH_GAME_LOOP,
    LAUNCH_ACTIVITY,
    LAUNCH_LINK,
    LAUNCH_COMMAND,
};

enum extra_type { EXTRA_TEXT, EXTRA_INTEGER, EXTRA_FLOAT, EXTRA_BOOLEAN };

struct launch_extra {
    const char *key;
    const char *value;
    enum extra_type type;
};

struct launch {
    enum launch_kind kind;
    int scenario;
    const char *activity; /* may also go with a scenario or a link */
    const char *link;
    const char *command;
    struct launch_extra *extras;
    size_t extra_count;
};

/* Either a command for the phone's shell, or a file to push. */
struct setup_step {
    const char *command;
    const char *push; /* resolved against the budget file's folder */
    const char *to;
};

enum host_clock { HOST_CLOCK_VIRTUAL, HOST_CLOCK_REAL };
/* By enum host_clock; ends with NULL. */
extern const char *const host_clock_names[];

struct host_variable {
    const char *name;
    const char *value;
};

/* How to run a scene on the host target. */
struct host_launch {
    struct text_list run; /* the command; without one, the scene is not run there */
    struct host_variable *env;
    size_t env_count;
    int skip; /* frames, counted from the `ready` text */
    int frames;
    enum host_clock clock;
};

#define DEFAULT_HITCH_MS 100

/* How to capture one scene on one device, with precedence and defaults applied. */
struct scene {
    const char *name;
    const char *package; /* NULL when the budget file names none */
    const char *layer;   /* NULL unless it names one */
    double target_fps;
    double hitch_ms;
    int width; /* `resolution`, or else the display's size */
    int height;
    struct launch launch;
    struct host_launch host;
    const char *ready_logcat; /* NULL: ready once launched */
    double ready_timeout_s;
    double warmup_s;
    double duration_s;
    bool duration_given;
    int repeat;
    bool call_stacks;
    bool soak;             /* heat is what the scene tests, and no fault of a capture */
    struct text_list pull; /* files and folders of logs, on the phone */
};

/* The kind that follows from the launch's other members. */
enum launch_kind launch_kind_of(const struct launch *launch);
bool setup_step_is_whole(const struct setup_step *step);

/* The keys that fill a struct scene, and one item of `setup`. */
extern const struct key scene_keys[], setup_step_key;

#endif
