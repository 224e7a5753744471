#ifndef GFXBUDGET_REPORT_PRINT_H
#define GFXBUDGET_REPORT_PRINT_H

#include <stdio.h>

#include "verdict/result.h"

/* What the commands print for people. */

/* The checks, worst first, with each scene's diagnosis. */
void report_print_checks(const struct result *result, FILE *out);
/* Every metric of every scene, for `measure`. */
void report_print_metrics(const struct result *result, FILE *out);
void report_print_blame(FILE *out, int indent, const struct blame *blame, struct arena *arena);

#endif
