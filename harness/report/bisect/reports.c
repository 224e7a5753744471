#include "report/bisect/reports.h"

#include "base/file.h"
#include "report/html/html.h"

bool bisection_write_reports(const struct bisection *bisection, const char *folder,
                             struct error *err)
{
    struct arena arena = {0};
    struct buffer summary = {0};
    struct buffer page = {0};
    cJSON *json = bisection_json(bisection);
    bisection_add_summary(&summary, bisection);
    bisection_add_page(&page, bisection, folder);
    bool ok = json_save(json, path_join(&arena, folder, BISECT_JSON), err) &&
              file_write_and_release(&summary, path_join(&arena, folder, BISECT_SUMMARY), err) &&
              html_write_stylesheet(folder, err) &&
              file_write_and_release(&page, path_join(&arena, folder, BISECT_PAGE), err);
    cJSON_Delete(json);
    buffer_release(&summary);
    buffer_release(&page);
    arena_release(&arena);
    return ok;
}
