#include "support/test.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "catalog/metric.h"

/* On a Mali-G72 whose GPU_ACTIVE is 10, JS0_ACTIVE is faulty and PIXELS is 4; the rest is missing.
 */
static struct value evaluate(const char *text)
{
    struct arena arena = {0};
    struct error err;
    struct gpu gpu;
    struct metric metric = {.name = "mine", .unit = UNIT_PERCENT, .formula = text};
    struct own_metrics own = {&metric, 1};
    struct program program = {.gpu = &gpu, .own = &own, .arena = &arena};
    size_t root = NO_STEP;
    assert_succeeds(
        gpu_find("Mali-G72", &gpu, &err) && program_link(&program, &metric, &root, &err), err);

    struct value *values = arena_calloc(&arena, program.step_count, sizeof *values);
    for (size_t i = 0; i < program.step_count; i++) {
        const char *name = program.steps[i].name ? program.steps[i].name : "";
        values[i].standing = strcmp(name, "JS0_ACTIVE") ? STANDING_MISSING : STANDING_FAULTY;
        if (strcmp(name, "GPU_ACTIVE") == 0 || strcmp(name, "PIXELS") == 0)
            values[i] = (struct value){.number = name[0] == 'G' ? 10 : 4};
    }
    program_run(&program, NULL, SCOPE_WINDOW, values);
    struct value value = values[root];
    arena_release(&arena);
    return value;
}

static bool check(struct metric *metrics, size_t count, size_t *faulty, struct error *err)
{
    return own_metrics_check(&(struct own_metrics){metrics, count}, faulty, err);
}

static bool accepts(const char *text, struct error *err)
{
    size_t faulty = 0;
    return check(&(struct metric){.name = "mine", .formula = text}, 1, &faulty, err);
}

TEST(follows_the_rules_of_arithmetic)
{
    static const struct {
        const char *text;
        double value;
    } cases[] = {
        {"1 + 2 * 3", 7},          {"(1 + 2) * 3", 9},      {"8 - 4 - 2", 2},
        {"8 / 4 / 2", 1},          {"2 * -3 - -1", -5},     {"1.5e3+.5", 1500.5},
        {"min(3, 1, 2)", 1},       {"max(1, 2 + 3, 4)", 5}, {"100 * GPU_ACTIVE", 1000},
        {"cycles_per_pixel", 2.5},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        struct value value = evaluate(cases[i].text);
        assert_int_equal(value.standing, STANDING_KNOWN);
        assert_near(value.number, cases[i].value, 0);
    }
}

TEST(nothing_hides_an_undefined_missing_or_faulty_value)
{
    assert_true(isnan(evaluate("max(0 / 0, 1)").number));
    assert_true(isnan(evaluate("min(1, 0 / 0)").number));
    assert_int_equal(evaluate("0 * JS1_ACTIVE").standing, STANDING_MISSING);
    assert_int_equal(evaluate("JS1_ACTIVE + JS0_ACTIVE").standing, STANDING_FAULTY);
    assert_int_equal(evaluate("fragment_queue_utilization").standing, STANDING_FAULTY);
}

TEST(says_what_is_wrong_and_where)
{
    static const char *const cases[][2] = {
        {"", "at the end of the formula"},
        {"1 +", "at the end of the formula"},
        {"(1", "expected ')'"},
        {"1 2", "at character 3"},
        {"2 ^ 3", "before '^ 3'"},
        {"1e999", "finite"},
        {"0x10", "decimal"},
        {"'open", "closing quote"},
        {"max(1)", "a second value"},
        {"sqrt(4)", "unknown function 'sqrt'"},
        {"bandwidth.p95", "statistic"},
        {"overdrew", "did you mean 'overdraw'"},
        {"gpu_active", "did you mean 'GPU_ACTIVE'"},
        {"sum(cycles_per_frame)", "sum() works on GPU counters"},
        {"mine + 1", "cycle: mine -> mine"},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        struct error err;
        assert_false(accepts(cases[i][0], &err));
        assert_int_equal(err.kind, ERROR_USAGE);
        assert_contains(err.message, cases[i][1]);
    }
}

static bool accepts_padded(char before, char after, int count)
{
    struct buffer text = {0};
    struct error err;
    for (int i = 0; i < 2 * count + 1; i++)
        buffer_add(&text, i < count ? &before : i == count ? "1" : &after, 1);
    bool ok = accepts(text.data, &err);
    buffer_release(&text);
    return ok;
}

TEST(limits_depth_and_length)
{
    assert_true(accepts_padded('(', ')', 32));
    assert_false(accepts_padded('(', ')', 33));
    assert_true(accepts_padded(' ', ' ', 2047));
    assert_false(accepts_padded(' ', ' ', 2048));
}

TEST(blames_the_metric_at_fault)
{
    struct metric metrics[] = {{.name = "a", .formula = "b"},
                               {.name = "b", .formula = "c"},
                               {.name = "c", .formula = "b"}};
    struct error err;
    size_t faulty = 0;
    assert_false(check(metrics, 3, &faulty, &err));
    assert_contains(err.message, "b -> c -> b");
    metrics[1].formula = "c + nonsense";
    metrics[2].formula = "1";
    assert_false(check(metrics, 3, &faulty, &err));
    assert_int_equal(faulty, 1);
}

/* Each uses the next one twice, which is 2^64 paths unless every name is worked out once. */
TEST(limits_chains_and_shares_their_links)
{
    struct arena arena = {0};
    struct metric metrics[65];
    struct error err;
    size_t faulty = 0;
    for (int i = 0; i < 65; i++)
        metrics[i] = (struct metric){
            .name = arena_printf(&arena, "m%d", i),
            .formula = i < 64 ? arena_printf(&arena, "m%d + m%d", i + 1, i + 1) : "fps"};
    assert_succeeds(check(metrics + 1, 64, &faulty, &err), err);
    struct program program = {.own = &(struct own_metrics){metrics, 65}, .arena = &arena};
    size_t root = NO_STEP;
    assert_succeeds(program_link(&program, &metrics[1], &root, &err), err);
    /* fps, 64 metrics and the 63 sums between them */
    assert_int_equal(program.step_count, 1 + 64 + 63);
    assert_false(check(metrics, 65, &faulty, &err));
    assert_contains(err.message, "over 64 metrics");
    arena_release(&arena);
}

RUN_TESTS(CASE(follows_the_rules_of_arithmetic),
          CASE(nothing_hides_an_undefined_missing_or_faulty_value),
          CASE(says_what_is_wrong_and_where), CASE(limits_depth_and_length),
          CASE(blames_the_metric_at_fault), CASE(limits_chains_and_shares_their_links))
