#include "report/trend/links.h"

#include <inttypes.h>

#include "base/file.h"
#include "text/date.h"

const char *trend_file(struct trend_page *page, const char *stem)
{
    if (page->is_sole)
        return arena_printf(&page->arena, "%s" TREND_PAGE_SUFFIX, stem);
    return arena_printf(&page->arena, "%s.%s" TREND_PAGE_SUFFIX, stem,
                        path_safe_name(&page->arena, page->trend->title));
}

const char *trend_front_file(struct trend_page *page)
{
    return page->is_sole ? "../index.html" : trend_file(page, "title");
}

/* Named by its runs, so that a link in a bug report still holds in tomorrow's report. */
const char *trend_range_file(struct trend_page *page, const struct trend_range *range)
{
    return trend_file(page, arena_printf(&page->arena, "%s%s.%s.%" PRId64 "-%" PRId64,
                                         range->confirmed ? "" : "maybe-",
                                         range->worse ? "worse" : "better",
                                         date_format_day(range->first_after->date).text,
                                         range->last_before->id, range->first_after->id));
}

const char *trend_scene_file(struct trend_page *page, const char *scene)
{
    return trend_file(
        page, arena_printf(&page->arena, "compare.%s", path_safe_name(&page->arena, scene)));
}

const char *trend_cell_file(struct trend_page *page, struct scene_key key)
{
    return trend_file(page, arena_printf(&page->arena, "scene.%s.%s",
                                         path_safe_name(&page->arena, key.scene),
                                         path_safe_name(&page->arena, key.device)));
}

const char *trend_series_anchor(struct trend_page *page, const struct series_name *name)
{
    const char *metric = path_safe_name(&page->arena, name->metric);
    if (!name->key.pass)
        return metric;
    return arena_printf(&page->arena, "%s.pass.%s", metric,
                        path_safe_name(&page->arena, name->key.pass));
}

const char *trend_link(struct trend_page *page, const char *file)
{
    return page->is_index ? path_join(&page->arena, TREND_PAGES, file) : file;
}
