#include "report/escape.h"

#include <assert.h>
#include <ctype.h>
#include <string.h>

#include "base/text.h"

/* Both escapers get printable text. */
typedef void escaper(struct buffer *out, const char *text);

static void escape_markup(struct buffer *out, const char *text)
{
    static const char *const entities[] = {
        ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\''] = "&#39;"};
    while (*text) {
        uint32_t code_point = text_next_code_point(&text);
        if (code_point <= '>' && entities[code_point])
            buffer_add_text(out, entities[code_point]);
        else if (code_point == 0xFFFE || code_point == 0xFFFF) /* XML forbids these two */
            text_add_code_point(out, 0xFFFD);
        else
            text_add_code_point(out, code_point);
    }
}

static bool is_emoji_name(const char *text)
{
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_+-");
    return length > 0 && text[length] == ':';
}

/* GitHub finds mentions, issue numbers, links and emoji in the text after it has undone escapes. */
static bool starts_reference(const char *text, const char *at)
{
    if (*at == '@' || *at == '#')
        return isalnum((unsigned char)at[1]);
    if (*at == ':')
        return at[1] == '/' || is_emoji_name(at + 1);
    return *at == '.' && at - text >= 3 && strncmp(at - 3, "www", 3) == 0;
}

/* "1. a" and "- a" would open a list where the text begins a line or an item. */
static bool opens_list(const char *text, const char *at)
{
    size_t digits = strspn(text, "0123456789");
    return at == text + digits && strchr(digits ? ".)" : "-+", *at) && !isalnum((uint8_t)at[1]);
}

static void escape_markdown(struct buffer *out, const char *text)
{
    for (const char *at = text; *at; at++) {
        bool inside_word = at > text && isalnum((uint8_t)at[-1]) && isalnum((uint8_t)at[1]);
        if (strchr("\\`*[]<>&|~#$", *at) || (*at == '_' && !inside_word) || opens_list(text, at))
            buffer_add_char(out, '\\');
        buffer_add_char(out, *at);
        if (starts_reference(text, at))
            buffer_add_text(out, "<!-- -->");
    }
}

static void add_escaped(struct buffer *out, escaper *escape, const char *text)
{
    struct buffer printable = {0};
    text_add_printable(&printable, text);
    escape(out, buffer_text(&printable));
    buffer_release(&printable);
}

static void add_formatted(struct buffer *out, escaper *escape, const char *format, va_list values)
{
    for (; *format; format++) {
        if (*format != '%' || *++format == '%') {
            buffer_add_char(out, *format);
        } else if (*format == 's') {
            add_escaped(out, escape, va_arg(values, const char *));
        } else if (*format == 'd') {
            buffer_printf(out, "%d", va_arg(values, int));
        } else if (text_starts_with(format, "zu")) {
            buffer_printf(out, "%zu", va_arg(values, size_t));
            format++;
        } else {
            assert(format[0] == '.' && isdigit((unsigned char)format[1]) && format[2] == 'f');
            buffer_printf(out, "%.*f", format[1] - '0', va_arg(values, double));
            format += 2;
        }
    }
}

void markup_printf(struct buffer *out, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    add_formatted(out, escape_markup, format, values);
    va_end(values);
}

void markdown_printf(struct buffer *out, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    add_formatted(out, escape_markdown, format, values);
    va_end(values);
}

bool is_web_address(const char *url)
{
    return url && (text_starts_with(url, "https://") || text_starts_with(url, "http://"));
}
