#ifndef GFXBUDGET_REPORT_ESCAPE_H
#define GFXBUDGET_REPORT_ESCAPE_H

#include "base/buffer.h"

/*
 * Like buffer_printf, but the format is the markup and every %s is text, escaped and put on one
 * line, so that a name cannot be left unescaped by mistake. They know %s, %d, %zu, %.Nf and %%.
 */

/* For HTML, SVG and XML, in elements and in quoted attributes alike. */
void markup_printf(struct buffer *out, const char *format, ...) PRINTF_LIKE(2);
/* For GitHub's Markdown, in table cells too, but not in code spans. */
void markdown_printf(struct buffer *out, const char *format, ...) PRINTF_LIKE(2);
/* Whether it starts with http:// or https://, so that a link to it runs no script. */
bool is_web_address(const char *url);

#endif
