#include "report/repository.h"

#include <ctype.h>
#include <curl/curl.h>
#include <string.h>

#include "base/text.h"

/* How one kind of server spells what follows the repository's address. */
struct link_shape {
    const char *pattern; /* a glob for that address */
    const char *commit;
    const char *range;
    const char *between;
    bool newer_first;
};

/* The first that matches counts. The last is GitHub's, which most other servers follow. */
static const struct link_shape link_shapes[] = {
    {"*://github.com/*", "/commit/", "/compare/", "...", false},
    {"*://bitbucket.org/*", "/commits/", "/branches/compare/", "%0D", true},
    {"*://*gitlab*/*/*", "/-/commit/", "/-/compare/", "...", false},
    {"*/projects/*/repos/*", "/commits/", "/compare/commits?sourceBranch=", "&targetBranch=", true},
    {"*", "/commit/", "/compare/", "...", false},
};

static const char *url_part(CURLU *url, CURLUPart part, struct arena *arena)
{
    char *text = NULL;
    curl_url_get(url, part, &text, 0);
    const char *copy = arena_strdup(arena, text ? text : "");
    curl_free(text);
    return copy;
}

/* Git reads "git@host:studio/game.git", with a colon before any slash, as an address for ssh. */
static const char *with_scheme(const char *address, struct arena *arena)
{
    const char *colon = address + strcspn(address, ":/");
    if (*colon != ':' || text_starts_with(colon, "://"))
        return address;
    /* In "user:password@host/path", what follows the colon is no path. */
    if (strchr(colon, '@'))
        return "";
    return arena_printf(arena, "ssh://%.*s/%s", (int)(colon - address), address,
                        colon + 1 + (colon[1] == '/'));
}

static void drop_suffix(struct buffer *text, const char *suffix)
{
    while (text_ends_with(buffer_text(text), suffix))
        buffer_truncate(text, text->length - strlen(suffix));
}

static const char *web_path(const char *path, struct arena *arena)
{
    struct buffer out = {0};
    for (const unsigned char *byte = (const unsigned char *)path; *byte; byte++)
        buffer_printf(&out, isalnum(*byte) || strchr("-._~/%", *byte) ? "%c" : "%%%02X", *byte);
    drop_suffix(&out, "/");
    drop_suffix(&out, ".git");
    return arena_take_text(arena, &out);
}

/*
 * Bitbucket Data Center clones from "/scm/KEY/game" or from port 7999 with "/KEY/game", and shows
 * that repository at "/projects/KEY/repos/game".
 */
static const char *bitbucket_path(const char *path, const char *port, struct arena *arena)
{
    const char *name = strrchr(path, '/');
    const char *key = name ? memrchr(path, '/', (size_t)(name - path)) : NULL;
    if (!key)
        return path;
    const char *base = arena_strndup(arena, path, (size_t)(key - path));
    bool from_scm = text_ends_with(base, "/scm");
    if (!from_scm && (*base || !text_equal(port, "7999")))
        return path;
    return arena_printf(arena, "%.*s/projects%.*s/repos%s", from_scm ? (int)strlen(base) - 4 : 0,
                        base, (int)(name - key), key, name);
}

static const char *web_url_of(CURLU *url, struct arena *arena)
{
    const char *scheme = url_part(url, CURLUPART_SCHEME, arena);
    const char *host = url_part(url, CURLUPART_HOST, arena);
    const char *port = url_part(url, CURLUPART_PORT, arena);
    const char *path = url_part(url, CURLUPART_PATH, arena);
    bool is_web = text_equal(scheme, "https") || text_equal(scheme, "http");
    bool is_git = text_equal(scheme, "ssh") || text_equal(scheme, "git");
    /* An @ after the host is the end of a password that holds a slash. */
    bool has_stray_password = strchr(path, '@') ||
                              strchr(url_part(url, CURLUPART_QUERY, arena), '@') ||
                              strchr(url_part(url, CURLUPART_FRAGMENT, arena), '@');
    if (!(is_web || is_git) || !*host || has_stray_password)
        return NULL;
    for (const char *byte = host; *byte; byte++)
        if (!isalnum((unsigned char)*byte) && !strchr("-._[:]", *byte))
            return NULL;
    path = web_path(path, arena);
    if (!*path)
        return NULL;
    if (!strstr(host, "gitlab"))
        path = bitbucket_path(path, port, arena);
    /* The port of ssh says nothing about that of the web pages. */
    bool has_port = is_web && *port;
    return arena_printf(arena, "%s://%s%s%s%s", is_web ? scheme : "https", host,
                        has_port ? ":" : "", has_port ? port : "", path);
}

const char *repository_web_url(const char *repo_url, struct arena *arena)
{
    CURLU *url = repo_url ? curl_url() : NULL;
    bool parsed = url && curl_url_set(url, CURLUPART_URL, with_scheme(repo_url, arena),
                                      CURLU_NON_SUPPORT_SCHEME) == CURLUE_OK;
    const char *web_url = parsed ? web_url_of(url, arena) : NULL;
    curl_url_cleanup(url);
    return web_url;
}

/* A history may name its builds in any way, such as "nightly-42". */
static bool is_git_hash(const char *commit)
{
    size_t length = commit ? strspn(commit, "0123456789abcdefABCDEF") : 0;
    return length >= 4 && length <= 64 && !commit[length];
}

static const struct link_shape *shape_for(const char *web_url)
{
    const struct link_shape *shape = link_shapes;
    while (!text_matches_glob(web_url, shape->pattern))
        shape++;
    return shape;
}

const char *repository_commit_url(const char *repo_url, const char *commit, struct arena *arena)
{
    const char *web_url = is_git_hash(commit) ? repository_web_url(repo_url, arena) : NULL;
    if (!web_url)
        return NULL;
    return arena_printf(arena, "%s%s%s", web_url, shape_for(web_url)->commit, commit);
}

const char *repository_range_url(const char *repo_url, const char *from, const char *to,
                                 struct arena *arena)
{
    bool is_range = is_git_hash(from) && is_git_hash(to) && !text_equal(from, to);
    const char *web_url = is_range ? repository_web_url(repo_url, arena) : NULL;
    if (!web_url)
        return NULL;
    const struct link_shape *shape = shape_for(web_url);
    return arena_printf(arena, "%s%s%s%s%s", web_url, shape->range, shape->newer_first ? to : from,
                        shape->between, shape->newer_first ? from : to);
}
