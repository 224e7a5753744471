#include "support/test.h"

#include "base/memory.h"
#include "report/repository.h"

static void assert_link(const char *actual, const char *expected)
{
    assert_string_equal(actual ? actual : "none", expected ? expected : "none");
}

TEST(clone_addresses_become_web_addresses_without_credentials)
{
    static const char *const cases[][2] = {
        {"https://github.com/studio/game", "https://github.com/studio/game"},
        {"https://github.com/studio/game.git/", "https://github.com/studio/game"},
        {"HTTPS://github.com/studio/game?token=secret#secret", "https://github.com/studio/game"},
        {"https://ci:secret@gitlab.com/a/b/game.git", "https://gitlab.com/a/b/game"},
        {"https://secret@github.com/studio/game.git", "https://github.com/studio/game"},
        {"http://git.example.com:3000/studio/game", "http://git.example.com:3000/studio/game"},
        {"http://[::1]:3000/studio/game", "http://[::1]:3000/studio/game"},
        {"git@github.com:studio/game.git", "https://github.com/studio/game"},
        {"git.example.com:/studio/game.git", "https://git.example.com/studio/game"},
        {"ssh://git@git.example.com:2222/studio/game.git", "https://git.example.com/studio/game"},
        {"git://git.example.com/game.git", "https://git.example.com/game"},
        {"https://example.com/a(b)/\"c'<d>", "https://example.com/a%28b%29/%22c%27%3Cd%3E"},
        {"https://example.com/bb/scm/SKY/game.git",
         "https://example.com/bb/projects/SKY/repos/game"},
        {"ssh://git@example.com:7999/sky/game.git", "https://example.com/projects/sky/repos/game"},
        {"https://gitlab.com/scm/sky/game.git", "https://gitlab.com/scm/sky/game"},
        {"https://github.com/scm/game", "https://github.com/scm/game"},
        {"ci:secret@example.com/studio/game", NULL},
        {"https://ci:123/secret@example.com/studio/game", NULL},
        {"https://ci:123/sec?ret@example.com/studio/game", NULL},
        {"https://to/ke#n@example.com/studio/game", NULL},
        {"javascript://example.com/%0Aalert(1)", NULL},
        {"file:///srv/game.git", NULL},
        {"/srv/game.git", NULL},
        {"../game", NULL},
        {"https://example.com/", NULL},
        {"https://exa\"mple.com/game", NULL},
        {"https://example.com/game\n::error::", NULL},
        {"", NULL},
        {NULL, NULL},
    };
    struct arena arena = {0};
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++)
        assert_link(repository_web_url(cases[i][0], &arena), cases[i][1]);
    arena_release(&arena);
}

TEST(each_kind_of_server_has_its_own_links)
{
    static const char *const cases[][3] = {
        {"https://github.com/gitlab-fans/game", "/commit/bbbb222", "/compare/aaaa111...bbbb222"},
        {"https://git.example.com/studio/game", "/commit/bbbb222", "/compare/aaaa111...bbbb222"},
        {"https://gitlab.com/studio/game", "/-/commit/bbbb222", "/-/compare/aaaa111...bbbb222"},
        {"https://gitlab.example.com/a/b/c", "/-/commit/bbbb222", "/-/compare/aaaa111...bbbb222"},
        {"https://bitbucket.org/studio/game", "/commits/bbbb222",
         "/branches/compare/bbbb222%0Daaaa111"},
        {"https://example.com/projects/SKY/repos/game", "/commits/bbbb222",
         "/compare/commits?sourceBranch=bbbb222&targetBranch=aaaa111"},
    };
    struct arena arena = {0};
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        const char *url = cases[i][0];
        assert_link(repository_commit_url(url, "bbbb222", &arena),
                    arena_printf(&arena, "%s%s", url, cases[i][1]));
        assert_link(repository_range_url(url, "aaaa111", "bbbb222", &arena),
                    arena_printf(&arena, "%s%s", url, cases[i][2]));
    }
    arena_release(&arena);
}

TEST(only_git_hashes_are_linked)
{
    static const char url[] = "https://github.com/studio/game";
    static const char *const names[] = {"nightly-42", "abc", "abcd/../..", "", NULL};
    struct arena arena = {0};
    for (size_t i = 0; i < ARRAY_LENGTH(names); i++) {
        assert_null(repository_commit_url(url, names[i], &arena));
        assert_null(repository_range_url(url, names[i], "bbbb222", &arena));
        assert_null(repository_range_url(url, "aaaa111", names[i], &arena));
    }
    assert_null(repository_range_url(url, "aaaa111", "aaaa111", &arena));
    assert_null(repository_commit_url(NULL, "aaaa111", &arena));
    arena_release(&arena);
}

RUN_TESTS(CASE(clone_addresses_become_web_addresses_without_credentials),
          CASE(each_kind_of_server_has_its_own_links), CASE(only_git_hashes_are_linked))
