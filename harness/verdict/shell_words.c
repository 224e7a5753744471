#include "verdict/shell_words.h"

#include <string.h>

#include "base/text.h"

void shell_add_word(struct buffer *out, const char *word)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:@";
    buffer_add_char(out, ' ');
    if (*word && !word[strspn(word, plain)])
        buffer_add_text(out, word);
    else
        text_add_shell_quoted(out, word);
}

void shell_add_flag(struct buffer *out, const char *flag, const char *value)
{
    if (!value)
        return;
    shell_add_word(out, flag);
    shell_add_word(out, value);
}
