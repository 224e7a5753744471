#ifndef GFXBUDGET_REPORT_HTML_PAGE_FIRST_H
#define GFXBUDGET_REPORT_HTML_PAGE_FIRST_H

#include "base/buffer.h"
#include "report/outline.h"

/* The top of report.html: what was not measured, then a card for each of the worst scenes. */
void page_add_fix_first(struct buffer *out, const struct outline *outline);

#endif
