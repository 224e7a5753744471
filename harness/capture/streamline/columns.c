#include "capture/streamline/columns.h"

#include <fnmatch.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

static const char *const level_patterns[] = {
    "*frequency*", "*temperature*", "*thermal*",     "*utilization*", "*%",       "*(%)",
    "* rate",      "* rate:*",      "* per *",       "*/pixel",       "*/thread", "*/cycle",
    "*/primitive", "*/instruction", "CPU Activity*", "Memory:*",
};

/* The first match counts. The patterns are written as text_add_spelling() gives a name. */
static const struct {
    const char *pattern;
    enum average_kind kind;
    bool is_remainder;
} average_patterns[] = {
    {"cpuactivity*:user", AVERAGE_CPU_PERCENT, false},
    {"cpuactivity*:system", AVERAGE_CPU_PERCENT, false},
    {"cpuactivity*:useractivity", AVERAGE_CPU_PERCENT, false},
    {"cpuactivity*:systemactivity", AVERAGE_CPU_PERCENT, false},
    {"cycles*:cpucycles", AVERAGE_CPU_CYCLES, false},
    {"androidthermalthrottling:none", AVERAGE_THROTTLED_PERCENT, true},
    {"androidthermalthrottling:*", AVERAGE_THROTTLED_PERCENT, false},
    {"maliclock:frequency", AVERAGE_GPU_HERTZ, false},
    {"maliclock:frequency(device#0)", AVERAGE_GPU_HERTZ, false},
};

bool column_is_level(const char *name)
{
    for (size_t i = 0; i < ARRAY_LENGTH(level_patterns); i++) {
        if (fnmatch(level_patterns[i], name, FNM_CASEFOLD) == 0)
            return true;
    }
    return false;
}

/* "CPU Activity (Cortex-A55):User" gives "Cortex-A55". */
static const char *core_type(const char *name, struct arena *arena)
{
    const char *open = memchr(name, '(', strcspn(name, ":"));
    const char *close = open ? memrchr(open, ')', strcspn(open, ":")) : NULL;
    return close ? arena_strndup(arena, open + 1, (size_t)(close - open - 1)) : "";
}

bool column_is_average_part(const char *name, struct arena *arena, struct average_part *part)
{
    struct buffer spelling = {0};
    text_add_spelling(&spelling, name);
    size_t i = 0;
    while (i < ARRAY_LENGTH(average_patterns) &&
           fnmatch(average_patterns[i].pattern, buffer_text(&spelling), 0) != 0)
        i++;
    buffer_release(&spelling);
    if (i == ARRAY_LENGTH(average_patterns))
        return false;
    *part = (struct average_part){average_patterns[i].kind, core_type(name, arena),
                                  average_patterns[i].is_remainder};
    return true;
}
