#ifndef GFXBUDGET_REPORT_BISECT_REPORTS_H
#define GFXBUDGET_REPORT_BISECT_REPORTS_H

#include <stdio.h>

#include "base/buffer.h"
#include "report/bisect/wording.h"
#include "text/json.h"

#define BISECT_JSON "bisect.json"
#define BISECT_SUMMARY "bisect.md"
#define BISECT_PAGE "bisect.html"

/* The terminal and the summary list so many candidates. The page and the JSON have them all. */
enum { LISTED_CANDIDATES = 20 };

void bisection_print(const struct bisection *bisection, FILE *out);
cJSON *bisection_json(const struct bisection *bisection);
void bisection_add_summary(struct buffer *out, const struct bisection *bisection);
/* For a page in `folder`, the bisection's own. */
void bisection_add_page(struct buffer *out, const struct bisection *bisection, const char *folder);
/* The JSON, the summary and the page. */
bool bisection_write_reports(const struct bisection *bisection, const char *folder,
                             struct error *err);

#endif
