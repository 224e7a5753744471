#include "config/names.h"

#include <ctype.h>

static int folded_letter(char letter)
{
    return letter == ' ' || letter == '_' ? '-' : tolower((unsigned char)letter);
}

bool names_match(const char *a, const char *b)
{
    if (!a || !b)
        return false;
    while (*a && folded_letter(*a) == folded_letter(*b))
        a++, b++;
    return !*a && !*b;
}

const char *name_folded(const char *name, struct arena *arena)
{
    char *folded = arena_strdup(arena, name);
    for (char *at = folded; at && *at; at++)
        *at = (char)folded_letter(*at);
    return folded;
}

bool names_include(const struct text_list *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++)
        if (names_match(names->items[i], name))
            return true;
    return false;
}
