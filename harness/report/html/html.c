#include "report/html/html.h"

#include <math.h>

#include "base/embedded.h"
#include "base/file.h"
#include "base/text.h"
#include "base/version.h"
#include "report/outline.h"

void html_begin(struct buffer *out, const char *title, const char *root)
{
    markup_printf(out,
                  "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                  "<title>%s</title>\n<link rel=\"stylesheet\" href=\"%s" STYLESHEET "\">\n"
                  "</head>\n<body>\n<main>\n",
                  title, root);
}

void html_end(struct buffer *out)
{
    buffer_add_text(out, "</main>\n<footer>gfxbudget " GFXBUDGET_VERSION "</footer>\n"
                         "</body>\n</html>\n");
}

bool html_write_stylesheet(const char *folder, struct error *err)
{
    struct buffer sheet = {0};
    buffer_add_text(&sheet, embedded_find("harness/report/assets/" STYLESHEET)->text);
    buffer_add_text(&sheet, embedded_find("harness/report/assets/trend.css")->text);
    struct arena arena = {0};
    bool ok = file_write_and_release(&sheet, path_join(&arena, folder, STYLESHEET), err);
    arena_release(&arena);
    return ok;
}

void html_table_begin(struct buffer *out, const char *const *headings)
{
    buffer_add_text(out, "<div class=\"scroll\"><table border=\"1\" cellpadding=\"5\" "
                         "cellspacing=\"0\">\n<thead><tr>");
    for (; *headings; headings++) {
        bool right = **headings == '>';
        markup_printf(out, "<th align=\"%s\">%s</th>", right ? "right" : "left", *headings + right);
    }
    buffer_add_text(out, "</tr></thead>\n<tbody>\n");
}

void html_matrix_begin(struct buffer *out, const struct text_list *devices)
{
    buffer_add_text(out, "<div class=\"matrix scroll\"><table "
                         "border=\"1\" cellpadding=\"5\" cellspacing=\"0\">\n"
                         "<thead><tr><th align=\"left\">Scene</th>");
    for (size_t i = 0; i < devices->count; i++)
        markup_printf(out, "<th align=\"left\" scope=\"col\">%s</th>", devices->items[i]);
    buffer_add_text(out, "</tr></thead>\n<tbody>\n");
}

void html_table_end(struct buffer *out)
{
    buffer_add_text(out, "</tbody></table></div>\n");
}

void html_list(struct buffer *out, const char *class_name, const struct text_list *texts)
{
    if (!texts->count)
        return;
    markup_printf(out, "<ul class=\"%s\">\n", class_name);
    for (size_t i = 0; i < texts->count; i++)
        markup_printf(out, "<li>%s</li>\n", texts->items[i]);
    buffer_add_text(out, "</ul>\n");
}

void html_badge(struct buffer *out, enum verdict verdict)
{
    markup_printf(out, "<b class=\"badge %s\">%s&nbsp;%s</b>", verdict_name(verdict),
                  verdict_sign(verdict), verdict_label(verdict));
}

void html_gauge(struct buffer *out, double used, enum verdict verdict)
{
    enum { WIDTH = 120, NOTCH = 88 };
    const char *colour = verdict == VERDICT_FAIL   ? "#b3261e"
                         : verdict == VERDICT_PASS ? "#5fa874"
                                                   : "#d9a114";
    markup_printf(out,
                  "<svg width=\"%d\" height=\"14\" aria-hidden=\"true\">"
                  "<path d=\"M0 7H%d\" stroke=\"#e3e6ea\" stroke-width=\"8\"/>"
                  "<path d=\"M0 7H%.1f\" stroke=\"%s\" stroke-width=\"8\"/>"
                  "<path d=\"M%d 0V14\" stroke=\"#1f2328\" stroke-width=\"2\"/></svg>",
                  WIDTH, NOTCH, fmax(0, fmin(WIDTH, NOTCH * used)), colour, NOTCH);
}

void html_build_link(struct buffer *out, const char *url)
{
    if (is_web_address(url))
        markup_printf(out, " · <a href=\"%s\">CI build</a>", url);
}

const char *html_tint(enum verdict verdict)
{
    static const char *const tints[] = {[VERDICT_SKIPPED] = "#f1f3f5",
                                        [VERDICT_PASS] = "#e9f6ec",
                                        [VERDICT_WARN] = "#fff5d9",
                                        [VERDICT_ERROR] = "#f3ebfb",
                                        [VERDICT_FAIL] = "#fdebea"};
    return tints[verdict];
}
