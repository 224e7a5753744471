#ifndef GFXBUDGET_CONFIG_OFF_SCENES_H
#define GFXBUDGET_CONFIG_OFF_SCENES_H

#include "config/scene_key.h"

/* The scenes that a budget file turns off, each on one device. A device's stand together. */
struct off_scenes {
    struct scene_key *items;
    size_t count;
};

void off_scenes_add(struct off_scenes *off, struct scene_key key, struct arena *arena);
/* Adds "off for a, b in the budget file, so left out: 'siege'", once for devices that are alike. */
void off_scenes_describe(const struct off_scenes *off, struct text_list *lines,
                         struct arena *arena);

#endif
