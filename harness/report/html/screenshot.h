#ifndef GFXBUDGET_REPORT_HTML_SCREENSHOT_H
#define GFXBUDGET_REPORT_HTML_SCREENSHOT_H

#include "verdict/result.h"

#define SCREENSHOT_COPIES "screenshots"

/*
 * Gives one build's screenshot as a link from `folder`, copying it there if it lies elsewhere.
 * One that is missing or no PNG gives NULL and no error, since no verdict rests on it.
 */
bool screenshot_place(const struct scene_result *scene, enum build build, const char *folder,
                      struct arena *arena, const char **link, struct error *err);
/* The way from the report's folder to a file inside it, if it needs no escapes; or NULL. */
const char *link_within(const char *path, const char *folder, struct arena *arena);

#endif
