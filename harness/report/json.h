#ifndef GFXBUDGET_REPORT_JSON_H
#define GFXBUDGET_REPORT_JSON_H

#include "report/outline.h"
#include "verdict/diff.h"

bool result_json_write(const struct outline *outline, const char *path, struct error *err);
bool result_json_save(const struct result *result, const char *path, struct error *err);
cJSON *report_diff_json(const struct diff *diff);
/* The members that every JSON report has for these. */
void report_add_blame_json(cJSON *parent, const struct blame *blame);
void report_add_moved_json(cJSON *scene, const struct moved_figures *moved);

#endif
