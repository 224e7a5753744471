#include "history/location.h"

#include <libpq-fe.h>
#include <regex.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

#define URL_FORM "postgresql://USER@HOST:PORT/DATABASE"

static bool matches(const char *text, const char *pattern)
{
    regex_t compiled;
    require_memory(regcomp(&compiled, pattern, REG_EXTENDED | REG_ICASE | REG_NOSUB) ? NULL
                                                                                     : &compiled);
    bool found = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return found;
}

bool history_is_url(const char *location)
{
    return text_starts_with(location, "postgresql://") || text_starts_with(location, "postgres://");
}

bool history_resembles_url(const char *text)
{
    return strchr(text, ':') && matches(text, "^[ \"']*(jdbc:)?postgres[a-z0-9+]*:");
}

static bool refuse_password(struct error *err)
{
    return error_usage(err, "the history's URL holds a password, which logs and process lists "
                            "would show; give it in PGPASSWORD or ~/.pgpass instead, and write any "
                            "other '@' as %%40");
}

static bool refuse_malformed(struct error *err)
{
    return error_usage(err, "the history's URL is not valid, and is not shown in case it holds a "
                            "password; write it as " URL_FORM ", with only libpq's parameters");
}

/* What a password turns into where a separator around it is wrong, or was escaped. */
static const struct {
    const char *keyword;
    const char *pattern;
} stray_passwords[] = {
    {"user", "[:=]"},
    {"host", "[=@;]|^[^:]*:[^:]*$"},
    {"port", "[^0-9,]"},
    {"dbname", "[:=]"},
};

/* libpq marks its secret options with a star. */
static bool check_option(const PQconninfoOption *option, struct error *err)
{
    if (*option->dispchar == '*' || matches(option->val, "(passw(or)?d|pwd) *="))
        return refuse_password(err);
    for (size_t i = 0; i < ARRAY_LENGTH(stray_passwords); i++)
        if (text_equal(option->keyword, stray_passwords[i].keyword) &&
            matches(option->val, stray_passwords[i].pattern))
            return refuse_malformed(err);
    return true;
}

bool history_check_location(const char *location, struct error *err)
{
    if (!history_is_url(location))
        return !(history_resembles_url(location) ||
                 matches(location, "://|(^|[ ;])(password|dbname) *=")) ||
               refuse_malformed(err);
    /* A password may hold a '/' or '?', which makes libpq take its parts for other things. */
    if (matches(location, "://.*:.*@|(passw(or)?d|pwd) *="))
        return refuse_password(err);
    PQconninfoOption *options = PQconninfoParse(location, NULL);
    bool ok = options || refuse_malformed(err);
    for (size_t i = 0; options && ok && options[i].keyword; i++)
        ok = !options[i].val || check_option(&options[i], err);
    PQconninfoFree(options);
    return ok;
}
