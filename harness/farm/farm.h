#ifndef GFXBUDGET_FARM_FARM_H
#define GFXBUDGET_FARM_FARM_H

#include "base/lock.h"
#include "capture/folder/manifest.h"
#include "config/farm.h"
#include "target/ops.h"

enum phone_state { PHONE_FREE, PHONE_BUSY, PHONE_UNUSABLE };

struct farm_phone {
    const char *serial;
    struct text_list models; /* each spelling that may be its ro.product.model */
    enum phone_state state;
    const char *trouble; /* why it is unusable */
};

struct farm_phones {
    struct farm_phone *items;
    size_t count;
};

enum lease_outcome { LEASE_GRANTED, LEASE_BUSY, LEASE_FAILED };

/* Set `address.serial` and zero the rest. */
struct lease {
    struct target_address address;
    struct host_lock lock;
    void *state; /* the farm's own */
};

struct batch_answer {
    bool returned;      /* a record of the task came back */
    const char *serial; /* of the phone that made the capture; NULL if none did */
};

/* What one device of a hosted farm is to capture. */
struct batch_share {
    const char *serial;
    const struct profile *profile;
    struct capture_task *tasks;
    size_t task_count;
    struct batch_answer *answers; /* one for each task, which the farm fills */
    const char *error;            /* set by the farm: why some did not come back */
};

struct batch {
    struct manifest *manifest; /* takes the records that come back */
    struct batch_share *shares;
    size_t share_count;
    struct arena *arena;
    void *context;
    void (*progress)(void *context, const char *stage);
    const char *leftover; /* set by the farm: what it could not stop, and what to do */
};

struct farm;

/* A farm either leases phones to this host or runs a batch on its own. */
struct farm_ops {
    bool lists_absent_phones; /* so a model that it does not list is not worth waiting for */
    /* Reads the environment, and names the variables that hold secrets. No thread runs yet. */
    void (*open)(struct farm *farm, struct text_list *secret_variables);
    /* One thread at a time. */
    bool (*list)(struct farm *farm, const struct cancel *cancel, struct arena *arena,
                 struct farm_phones *phones, struct error *err);
    /* Any thread may call these two. `release` follows every `lease`, whatever its outcome. */
    enum lease_outcome (*lease)(struct farm *farm, struct lease *lease, const struct cancel *cancel,
                                struct error *err);
    bool (*release)(struct farm *farm, struct lease *lease, struct error *err);
    /* Refuses a plan that this farm cannot carry out, before anything is leased. */
    bool (*accepts)(const struct farm *farm, const struct plan *plan, const struct profile *profile,
                    struct error *err);
    /* Answers what it can from a batch that an interrupted run of this folder has paid for. */
    bool (*recover_batch)(struct farm *farm, struct batch *batch, const struct cancel *cancel,
                          struct error *err);
    bool (*run_batch)(struct farm *farm, struct batch *batch, const struct cancel *cancel,
                      struct error *err);
};

struct farm {
    struct farm_config config;
    const struct farm_ops *ops;
    const char *type; /* as a farm file gives it, or "host" */
    const char *name; /* for messages: "the stf farm of rack.yaml" */
    void *state;      /* in the arena */
    struct arena arena;
};

/* A variable of the environment. */
struct farm_secret {
    const char *name;
    const char *value;
};

/* The farms of one run. A zeroed struct can be released. */
struct farms {
    struct farm **items;
    size_t count;
    struct farm **of_profile; /* in the order of the profiles */
    struct farm_secret *secrets;
    size_t secret_count;
    struct arena arena;
};

/*
 * Loads the farm of each phone's profile: its own `farm`, or else `default_path`, or else local
 * adb. The host is a farm by itself. With no profiles, loads that default. Contacts nobody. Takes
 * the farms' secrets out of the environment, so that no child inherits them, until the farms are
 * released.
 */
bool farms_open(struct farms *farms, const char *default_path, const struct profile *profiles,
                size_t profile_count, struct error *err);
void farms_release(struct farms *farms);

bool farm_phone_matches(const struct farm_phone *phone, const struct profile *profile);
/* "R58M (SM-G973F, busy)". */
const char *farm_phone_describe(const struct farm_phone *phone, struct arena *arena);
/* Says what the profile asks for, what the farm has instead, and what to do. */
const char *farm_explain_no_match(const struct farm *farm, const struct profile *profile,
                                  const struct farm_phones *phones, struct arena *arena);

#endif
