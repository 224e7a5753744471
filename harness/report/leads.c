#include "report/leads.h"

#include "report/repository.h"
#include "report/wording.h"

const char *moved_heading(const struct moved_figures *moved, struct arena *arena)
{
    return arena_printf(arena, "Moved most against %s", moved->before_name);
}

const char *moved_line(const struct moved_figures *moved, struct arena *arena)
{
    struct text_list texts = {0};
    for (size_t i = 0; i < moved->count; i++)
        text_list_add(&texts, arena, moved_figure_text(&moved->items[i], arena));
    return texts.count ? arena_printf(arena, "%s: %s", moved_heading(moved, arena),
                                      text_list_join(texts, ", ", arena))
                       : NULL;
}

struct commit_link check_commit_link(const struct check *check, const char *repo_url,
                                     struct arena *arena)
{
    const struct commit_range *range = &check->range;
    const char *since = check->origin.since_commit;
    const char *url = repository_range_url(repo_url, range->last_good, range->first_bad, arena);
    if (url)
        return (struct commit_link){arena_printf(arena, "%s..%s",
                                                 short_commit(range->last_good, arena),
                                                 short_commit(range->first_bad, arena)),
                                    url};
    url = repository_commit_url(repo_url, since, arena);
    return (struct commit_link){url ? short_commit(since, arena) : NULL, url};
}

struct text_list check_lead_lines(const struct check *check, const struct scene_result *scene,
                                  const char *repo_url, struct arena *arena)
{
    struct text_list lines = {0};
    const char *moved = check_is_failing(check) ? moved_line(&scene->moved, arena) : NULL;
    const char *url = check_commit_link(check, repo_url, arena).url;
    if (moved)
        text_list_add(&lines, arena, moved);
    if (url)
        text_list_addf(&lines, arena, "Where it began: %s", url);
    if (check->range.bisect_command) {
        text_list_add(&lines, arena, BISECT_INTRODUCTION ":");
        text_list_addf(&lines, arena, "  %s", check->range.bisect_command);
    }
    return lines;
}
