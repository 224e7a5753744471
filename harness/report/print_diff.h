#ifndef GFXBUDGET_REPORT_PRINT_DIFF_H
#define GFXBUDGET_REPORT_PRINT_DIFF_H

#include <stdio.h>

#include "verdict/diff.h"

void report_print_diff(const struct diff *diff, FILE *out);

#endif
