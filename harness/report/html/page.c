#include "report/html/page.h"

#include "base/file.h"
#include "report/headline.h"
#include "report/html/page_first.h"
#include "report/html/page_scene.h"
#include "report/html/screenshot.h"
#include "report/matrix.h"
#include "report/repository.h"
#include "text/date.h"

enum { UNFOLDED_SCENES = 10, FEW_SCENES = 3, MOST_ROOMY_COLUMNS = 8, MOST_ON_A_PHONE = 2 };

static void add_banner(struct buffer *out, const struct outline *outline)
{
    const struct result *result = outline->result;
    const struct build_identity *build = &result->identity;
    markup_printf(out, "<header class=\"banner %s\">\n<h1>", verdict_name(result->verdict));
    html_badge(out, result->verdict);
    struct text_list parts = result_headline_parts(result, outline->arena);
    markup_printf(out, " <bdi>%s</bdi>: %s", outline->title, parts.items[0]);
    struct text_list rest = {.items = parts.items + 1, .count = parts.count - 1};
    if (rest.count)
        markup_printf(out, "; <small>%s</small>", text_list_join(rest, "; ", outline->arena));
    markup_printf(out, "</h1>\n<p class=\"faint\">Checks: %s", outline->tally);
    if (result->date)
        markup_printf(out, " · %s", date_format_day(result->date).text);
    if (build->branch)
        markup_printf(out, " · <bdi>%s</bdi>", build->branch);
    if (build->target_branch)
        markup_printf(out, " into <bdi>%s</bdi>", build->target_branch);
    const char *commit_url = repository_commit_url(build->repo_url, build->commit, outline->arena);
    if (commit_url)
        markup_printf(out, " · <a href=\"%s\"><code>%s</code></a>", commit_url,
                      short_commit(build->commit, outline->arena));
    else if (build->commit)
        markup_printf(out, " · <code>%s</code>", short_commit(build->commit, outline->arena));
    html_build_link(out, build->url);
    if (outline->caveats.count)
        markup_printf(out, "<br><small>%s</small>",
                      text_list_join(outline->caveats, " ", outline->arena));
    buffer_add_text(out, "</p>\n</header>\n");
}

static void add_fixed(struct buffer *out, const struct outline *outline)
{
    if (!outline->fixed_count)
        return;
    buffer_add_text(out, "<h2>Fixed</h2>\n<div class=\"card pass\"><ul>\n");
    for (size_t i = 0; i < outline->fixed_count; i++) {
        markup_printf(out, "<li>%s", fixed_text(&outline->fixed[i], outline->arena));
        page_add_commits(out, outline->fixed[i].check, outline->result->identity.repo_url,
                         outline->arena);
        buffer_add_text(out, "</li>\n");
    }
    buffer_add_text(out, "</ul></div>\n");
}

static void add_matrix_cell(struct buffer *out, const struct outline *outline,
                            const struct scene_result *scene, bool dense)
{
    if (!scene) {
        buffer_add_text(out, "<td></td>");
        return;
    }
    enum verdict shade = scene->quarantine ? VERDICT_SKIPPED : scene->verdict;
    const char *sign = verdict_sign(scene->verdict);
    const char *label = verdict_label(scene->verdict);
    const char *remark = matrix_remark(scene, outline->arena);
    markup_printf(out, "<td class=\"%s\" bgcolor=\"%s\"><a href=\"%s\">", verdict_name(shade),
                  html_tint(shade), page_link(outline, scene));
    if (dense)
        markup_printf(out, "<b class=\"toned\" title=\"%s: %s\">%s</b>", label, remark, sign);
    else
        markup_printf(out, "<b class=\"toned\">%s<span>&nbsp;%s</span></b><br><small>%s</small>",
                      sign, label, remark);
    buffer_add_text(out, "</a></td>");
}

static void add_legend(struct buffer *out)
{
    buffer_add_text(out, "<p>");
    for (enum verdict verdict = VERDICT_FAIL; verdict >= VERDICT_PASS; verdict--) {
        html_badge(out, verdict);
        buffer_add_char(out, ' ');
    }
    buffer_add_text(out, "</p>\n");
}

static void add_matrix(struct buffer *out, const struct outline *outline)
{
    struct matrix matrix;
    matrix_make(&matrix, outline->result, outline->arena);
    bool dense = matrix.devices.count > MOST_ROOMY_COLUMNS;
    const char *roomy = matrix.devices.count > MOST_ON_A_PHONE ? "dense-on-phone" : "roomy";
    markup_printf(out, "<h2>Scenes and devices</h2>\n<div class=\"%s\">", dense ? "dense" : roomy);
    if (dense)
        add_legend(out);
    html_matrix_begin(out, &matrix.devices);
    for (size_t row = 0; row < matrix.scenes.count; row++) {
        markup_printf(out, "<tr><th align=\"left\" scope=\"row\">%s</th>",
                      matrix.scenes.items[row]);
        for (size_t i = 0; i < matrix.devices.count; i++)
            add_matrix_cell(out, outline, matrix.cells[row * matrix.devices.count + i], dense);
        buffer_add_text(out, "</tr>\n");
    }
    html_table_end(out);
    buffer_add_text(out, "</div>\n");
}

static bool write_own_page(const struct scene_result *scene, struct scene_links links,
                           const char *folder, struct arena *arena, struct error *err)
{
    const char *root = "../../";
    const char *path = path_join(arena, folder, page_own_path(scene, arena));
    if (!folder_create(path_folder(arena, path), err))
        return false;
    struct buffer out = {0};
    html_begin(&out, scene_key_text(scene->key, arena), root);
    markup_printf(&out, "<p><a href=\"%sreport.html\">← The whole run</a></p>\n", root);
    for (enum build build = 0; build < BUILD_COUNT; build++)
        if (links.screenshots[build])
            links.screenshots[build] = arena_printf(arena, "%s%s", root, links.screenshots[build]);
    links.log = links.log ? arena_printf(arena, "%s%s", root, links.log) : NULL;
    page_add_scene(&out, scene, links, true);
    html_end(&out);
    return file_write_and_release(&out, path, err);
}

static bool add_scenes(struct buffer *out, const struct outline *outline, const char *folder,
                       struct error *err)
{
    size_t count = outline->result->scene_count;
    if (count)
        buffer_add_text(out, "<h2>Each scene, worst first</h2>\n");
    for (size_t i = 0; i < count; i++) {
        struct scene_links links = {
            .log = link_within(outline->scenes[i]->log.path, folder, outline->arena),
            .repo_url = outline->result->identity.repo_url};
        for (enum build build = 0; build < BUILD_COUNT; build++)
            if (!screenshot_place(outline->scenes[i], build, folder, outline->arena,
                                  &links.screenshots[build], err))
                return false;
        bool unfolded =
            count <= FEW_SCENES || (i < outline->problem_scene_count && i < UNFOLDED_SCENES);
        if (i < FRONT_PAGE_SCENES)
            page_add_scene(out, outline->scenes[i], links, unfolded);
        else if (!write_own_page(outline->scenes[i], links, folder, outline->arena, err))
            return false;
    }
    if (count > FRONT_PAGE_SCENES)
        markup_printf(out, "<p class=\"faint\">The matrix above leads to the other %zu.</p>\n",
                      count - FRONT_PAGE_SCENES);
    return true;
}

bool page_write(const struct outline *outline, const char *path, struct error *err)
{
    const struct result *result = outline->result;
    const char *folder = path_folder(outline->arena, path);
    struct buffer out = {0};
    html_begin(&out,
               arena_printf(outline->arena, "%s %s: %s", verdict_label(result->verdict),
                            outline->title, outline->headline),
               "");
    add_banner(&out, outline);
    page_add_fix_first(&out, outline);
    add_fixed(&out, outline);
    if (result->scene_count > 1)
        add_matrix(&out, outline);
    if (outline->uncounted.count)
        buffer_add_text(&out, "<h2>Budgets that a GPU cannot count</h2>\n");
    html_list(&out, "uncounted", &outline->uncounted);
    bool ok = add_scenes(&out, outline, folder, err);
    if (result->notes.count)
        buffer_add_text(&out, "<h2>Notes</h2>\n");
    html_list(&out, "notes", &result->notes);
    html_end(&out);
    ok = ok && html_write_stylesheet(folder, err) && file_write_and_release(&out, path, err);
    buffer_release(&out);
    return ok;
}
