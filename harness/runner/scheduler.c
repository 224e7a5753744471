#include "runner/scheduler.h"

#include <limits.h>
#include <math.h>

#include "base/text.h"
#include "runner/share.h"

/* A phone that has just dropped off is often back by the third listing. */
enum { LOOKS_BEFORE_GIVING_UP = 3 };

static bool is_open(const struct scene_work *work)
{
    return !work->abandoned && scene_work_due_count(work) > 0;
}

static bool is_waiting(const struct scene_work *work)
{
    return !work->slot && is_open(work);
}

static bool serves(const struct phone_slot *slot, const struct profile *profile)
{
    return !slot->quarantined && slot->failures < PHONE_MOST_FAILURES &&
           farm_phone_matches(&slot->phone, profile);
}

bool scheduler_has_waiting_scene(const struct scheduler *scheduler)
{
    for (size_t i = 0; i < scheduler->round->scene_count; i++) {
        if (is_waiting(scheduler->round->scenes[i]))
            return true;
    }
    return false;
}

static struct phone_slot *slot_named(const struct scheduler *scheduler, const char *serial)
{
    for (size_t i = 0; i < scheduler->slot_count; i++) {
        if (text_equal(scheduler->slots[i]->phone.serial, serial))
            return scheduler->slots[i];
    }
    return NULL;
}

static void update_slot(struct scheduler *scheduler, const struct farm_phone *phone)
{
    struct arena *arena = &scheduler->arena;
    struct phone_slot *slot = slot_named(scheduler, phone->serial);
    if (!slot) {
        slot = arena_calloc(arena, 1, sizeof *slot);
        *ARENA_PUSH(arena, scheduler->slots, scheduler->slot_count) = slot;
        slot->phone.serial = arena_strdup(arena, phone->serial);
        slot->quarantined = budget_quarantines_phone(scheduler->round->budget, phone->serial,
                                                     scheduler->round->date);
    }
    for (size_t i = 0; i < phone->models.count; i++)
        text_list_add_once(&slot->phone.models, arena, phone->models.items[i]);
    slot->phone.state = phone->state;
    slot->phone.trouble = arena_strdup(arena, phone->trouble);
}

/* Busy phones count too, so that a neighbour's job does not reshuffle the scenes of the others. */
static void choose_preferred_phones(struct scheduler *scheduler, const struct profile *profile)
{
    const struct farm_round *round = scheduler->round;
    struct arena scratch = {0};
    struct text_list serials = {0};
    for (size_t i = 0; i < scheduler->slot_count; i++) {
        const struct phone_slot *slot = scheduler->slots[i];
        if (serves(slot, profile) && slot->phone.state != PHONE_UNUSABLE)
            *ARENA_PUSH(&scratch, serials.items, serials.count) = slot->phone.serial;
    }
    struct share *shares = arena_calloc(&scratch, round->scene_count, sizeof *shares);
    struct scene_work **undecided = arena_calloc(&scratch, round->scene_count, sizeof *undecided);
    size_t count = 0;
    for (size_t i = 0; serials.count && i < round->scene_count; i++) {
        struct scene_work *work = round->scenes[i];
        if (work->job->profile == profile && !work->preferred_serial) {
            undecided[count] = work;
            shares[count++] = (struct share){work->job->scene.name, scene_work_seconds(work), NULL};
        }
    }
    if (count)
        share_out(shares, count, &serials);
    for (size_t i = 0; i < count; i++)
        undecided[i]->preferred_serial = shares[i].serial;
    arena_release(&scratch);
}

void scheduler_update(struct scheduler *scheduler, const struct farm_phones *phones,
                      const char *failure)
{
    scheduler->farm_failure = phones ? NULL : arena_strdup(&scheduler->arena, failure);
    for (size_t i = 0; i < scheduler->slot_count; i++) {
        scheduler->slots[i]->phone.state = PHONE_UNUSABLE;
        scheduler->slots[i]->phone.trouble = "gone";
    }
    for (size_t i = 0; phones && i < phones->count; i++)
        update_slot(scheduler, &phones->items[i]);
    for (size_t i = 0; i < scheduler->round->scene_count; i++) {
        if (!scheduler->round->scenes[i]->preferred_serial)
            choose_preferred_phones(scheduler, scheduler->round->scenes[i]->job->profile);
    }
}

static bool at_limit(const struct scheduler *scheduler)
{
    int at_work = 0;
    for (size_t i = 0; i < scheduler->slot_count; i++)
        at_work += scheduler->slots[i]->state != SLOT_IDLE;
    int limit = scheduler->round->farm->config.max_phones;
    return limit > 0 && at_work >= limit;
}

static bool can_call(const struct scheduler *scheduler, const struct phone_slot *slot, double now)
{
    return slot->state == SLOT_IDLE && slot->phone.state == PHONE_FREE && now >= slot->not_before &&
           !at_limit(scheduler);
}

static void assign(struct scene_work *work, struct phone_slot *slot)
{
    work->slot = slot;
    if (slot->state == SLOT_IDLE)
        slot->state = SLOT_CHOSEN;
}

/* A preferred phone that has just failed competes with the other phones like any other. */
static void assign_to_preferred_phone(const struct scheduler *scheduler, struct scene_work *work,
                                      double now)
{
    struct phone_slot *slot = slot_named(scheduler, work->preferred_serial);
    if (slot && serves(slot, work->job->profile) &&
        (slot->state != SLOT_IDLE || (slot->failures == 0 && can_call(scheduler, slot, now))))
        assign(work, slot);
}

static bool is_better(const struct phone_slot *a, const struct phone_slot *b, const char *scene)
{
    if (a->failures != b->failures)
        return a->failures < b->failures;
    return share_affinity(scene, a->phone.serial) > share_affinity(scene, b->phone.serial);
}

static void send_elsewhere(const struct scheduler *scheduler, struct scene_work *work, double now)
{
    struct phone_slot *best = NULL;
    for (size_t i = 0; i < scheduler->slot_count; i++) {
        struct phone_slot *slot = scheduler->slots[i];
        if (serves(slot, work->job->profile) && can_call(scheduler, slot, now) &&
            (!best || is_better(slot, best, work->job->scene.name)))
            best = slot;
    }
    if (best)
        assign(work, best);
}

/* From the worst to the best. */
enum outlook { OUTLOOK_NONE, OUTLOOK_MAY_APPEAR, OUTLOOK_BUSY, OUTLOOK_SOON, OUTLOOK_AT_WORK };

static enum outlook slot_outlook(const struct scheduler *scheduler, const struct phone_slot *slot)
{
    if (slot->state == SLOT_HOLDING)
        return OUTLOOK_AT_WORK;
    if (slot->state != SLOT_IDLE)
        return OUTLOOK_SOON;
    if (slot->phone.state == PHONE_UNUSABLE)
        return OUTLOOK_MAY_APPEAR;
    if (at_limit(scheduler))
        return OUTLOOK_AT_WORK;
    return slot->phone.state == PHONE_FREE && !slot->refusals ? OUTLOOK_SOON : OUTLOOK_BUSY;
}

static enum outlook outlook_for(const struct scheduler *scheduler, const struct profile *profile)
{
    enum outlook best = OUTLOOK_NONE;
    bool any_match = false;
    for (size_t i = 0; i < scheduler->slot_count; i++) {
        const struct phone_slot *slot = scheduler->slots[i];
        any_match = any_match || farm_phone_matches(&slot->phone, profile);
        if (serves(slot, profile) && slot_outlook(scheduler, slot) > best)
            best = slot_outlook(scheduler, slot);
    }
    if (!any_match && !scheduler->round->farm->ops->lists_absent_phones)
        best = OUTLOOK_MAY_APPEAR;
    return scheduler->farm_failure && best < OUTLOOK_SOON ? OUTLOOK_NONE : best;
}

static const char *slot_trouble(const struct phone_slot *slot, struct arena *arena)
{
    struct farm_phone phone = slot->phone;
    if (phone.state == PHONE_FREE && slot->refusals)
        phone.state = PHONE_BUSY;
    return arena_printf(arena, "%s%s%s%s", farm_phone_describe(&phone, arena),
                        slot->quarantined ? " is in quarantine" : "",
                        slot->failure ? " failed: " : "", slot->failure ? slot->failure : "");
}

static const char *explain_no_phone(struct scheduler *scheduler, const struct profile *profile,
                                    enum outlook outlook)
{
    const struct farm *farm = scheduler->round->farm;
    struct arena *arena = &scheduler->arena;
    if (scheduler->farm_failure)
        return arena_printf(arena, "%s: %s", farm->name, scheduler->farm_failure);

    struct farm_phones all = {0};
    struct text_list troubles = {0};
    for (size_t i = 0; i < scheduler->slot_count; i++) {
        *ARENA_PUSH(arena, all.items, all.count) = scheduler->slots[i]->phone;
        if (farm_phone_matches(&scheduler->slots[i]->phone, profile))
            text_list_add(&troubles, arena, slot_trouble(scheduler->slots[i], arena));
    }
    if (troubles.count == 0)
        return farm_explain_no_match(farm, profile, &all, arena);
    const char *listed = text_list_join(troubles, "; ", arena);
    if (outlook == OUTLOOK_BUSY)
        return arena_printf(arena,
                            "no phone for '%s' came free within %g s: %s; raise 'wait' in the farm "
                            "file or add phones",
                            profile->name, farm->config.wait_s, listed);
    return arena_printf(arena,
                        "no phone for '%s' can be used: %s; check it with 'gfxbudget doctor' "
                        "and go on with --resume",
                        profile->name, listed);
}

/* The farm has failed to provide a phone, unless one of them was tried or is out of order. */
static enum cause cause_of_no_phone(const struct scheduler *scheduler,
                                    const struct profile *profile)
{
    enum cause worst = CAUSE_FARM;
    for (size_t i = 0; !scheduler->farm_failure && i < scheduler->slot_count; i++) {
        const struct phone_slot *slot = scheduler->slots[i];
        enum cause cause = slot->failure                         ? slot->failure_cause
                           : slot->phone.state == PHONE_UNUSABLE ? CAUSE_PHONE
                                                                 : CAUSE_FARM;
        /* One that was lost before it told its model may be the one. */
        bool may_match = slot->phone.models.count == 0 || farm_phone_matches(&slot->phone, profile);
        if (cause > worst && may_match)
            worst = cause;
    }
    return worst;
}

/* A busy phone is always worth `wait`; one that is missing only if the farm file asks for it. */
static void weigh_waiting(struct scheduler *scheduler, struct scene_work *work, double now)
{
    const struct farm_config *config = &scheduler->round->farm->config;
    enum outlook outlook = outlook_for(scheduler, work->job->profile);
    if (outlook == OUTLOOK_AT_WORK)
        work->no_phone_listings = 0;
    if (outlook >= OUTLOOK_SOON)
        return;
    if (work->no_phone_listings++ == 0)
        work->no_phone_since = now;
    bool worth_it =
        outlook == OUTLOOK_BUSY || (outlook == OUTLOOK_MAY_APPEAR && config->wait_given);
    bool patient = work->no_phone_listings < LOOKS_BEFORE_GIVING_UP ||
                   (worth_it && now - work->no_phone_since < config->wait_s);
    if (scheduler->farm_failure || !patient)
        scene_work_abandon(work, cause_of_no_phone(scheduler, work->job->profile),
                           explain_no_phone(scheduler, work->job->profile, outlook));
}

void scheduler_plan(struct scheduler *scheduler, double now)
{
    /* Every scene gets its preferred phone before any takes another's. */
    const struct farm_round *round = scheduler->round;
    for (size_t i = 0; i < round->scene_count; i++) {
        if (is_waiting(round->scenes[i]))
            weigh_waiting(scheduler, round->scenes[i], now);
    }
    for (size_t i = 0; i < round->scene_count; i++) {
        if (is_waiting(round->scenes[i]))
            assign_to_preferred_phone(scheduler, round->scenes[i], now);
    }
    for (size_t i = 0; i < round->scene_count; i++) {
        if (is_waiting(round->scenes[i]))
            send_elsewhere(scheduler, round->scenes[i], now);
    }
}

bool scheduler_lacks_phone_for(const struct scene_work *work)
{
    return is_waiting(work) && work->no_phone_listings > 0;
}

struct scene_work *scheduler_take(struct scheduler *scheduler, struct phone_slot *slot,
                                  const struct profile *profile)
{
    struct scene_work *taken = NULL;
    int best = INT_MAX;
    for (size_t i = 0; i < scheduler->round->scene_count; i++) {
        struct scene_work *work = scheduler->round->scenes[i];
        bool may_take = work->slot ? work->slot == slot : serves(slot, work->job->profile);
        struct capture_task task;
        if (!may_take || !is_open(work) || (profile && work->job->profile != profile) ||
            !scene_work_next(work, slot->phone.serial, &(int){0}, &task))
            continue;
        int rank = 2 * scene_work_rank(work, &task, slot->installed) + !work->slot;
        if (rank < best) {
            taken = work;
            best = rank;
        }
    }
    if (taken) {
        taken->slot = slot;
        taken->no_phone_listings = 0;
    }
    return taken;
}

void scheduler_finished(struct scheduler *scheduler, struct phone_slot *slot)
{
    slot->state = SLOT_IDLE;
    for (size_t i = 0; i < scheduler->round->scene_count; i++) {
        if (scheduler->round->scenes[i]->slot == slot)
            scheduler->round->scenes[i]->slot = NULL;
    }
}

void scheduler_refused(struct scheduler *scheduler, struct phone_slot *slot, double now)
{
    slot->not_before = now + fmin(0.2 * ++slot->refusals, 5);
    scheduler_finished(scheduler, slot);
}

void scheduler_failed(struct scheduler *scheduler, struct phone_slot *slot,
                      struct scene_work *running, const struct error *failure, double now)
{
    slot->failures++;
    slot->failure = arena_strdup(&scheduler->arena, failure->message);
    slot->failure_cause = failure->cause;
    slot->not_before = now + 0.2;
    /* One weak phone that fails twice says nothing against the scene. */
    if (running && running->last_lost_slot != slot) {
        running->last_lost_slot = slot;
        running->losses++;
    }
    if (running && running->losses >= SCENE_MOST_LOSSES)
        scene_work_abandon(running, CAUSE_PHONE,
                           arena_printf(&scheduler->arena,
                                        "a phone was lost %d times during this scene, the last "
                                        "time because: %s; see whether "
                                        "the scene itself brings phones down",
                                        running->losses, failure->message));
    scheduler_finished(scheduler, slot);
}
