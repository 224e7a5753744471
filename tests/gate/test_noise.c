#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/statistics.h"
#include "gate/window.h"
#include "support/test.h"

static double noise_by_sorting(const double *values, size_t count)
{
    double distances[BASELINE_RUNS * BASELINE_RUNS] = {0};
    size_t pairs = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++)
            distances[pairs++] = fabs(values[i] - values[j]);
    statistics_sort(distances, pairs);
    return 2.219 * distances[pairs / 4];
}

TEST(the_noise_is_what_sorting_every_distance_gives)
{
    unsigned short seed[3] = {1, 2, 3};
    double values[BASELINE_RUNS];
    for (size_t trial = 0; trial < 2000; trial++) {
        size_t count = 1 + trial % BASELINE_RUNS;
        /* Coarse values have many equal distances. */
        double steps = trial % 3 ? 1e6 : 8;
        for (size_t i = 0; i < count; i++)
            values[i] = floor(steps * erand48(seed));
        assert_true(recent_noise(values, count) == noise_by_sorting(values, count));
    }
}

TEST(a_window_gives_what_sorting_its_last_values_gives)
{
    unsigned short seed[3] = {4, 5, 6};
    for (size_t trial = 0; trial < 40; trial++) {
        double values[100];
        double steps = trial % 2 ? 1e6 : 8;
        struct window window = {0};
        for (size_t count = 1; count <= 100; count++) {
            values[count - 1] = floor(steps * (erand48(seed) - 0.5));
            window_add(&window, values[count - 1]);
            size_t runs = count < BASELINE_RUNS ? count : BASELINE_RUNS;
            double last[BASELINE_RUNS];
            memcpy(last, values + count - runs, runs * sizeof *last);
            assert_memory_equal(window_last(&window, runs), last, runs * sizeof *last);
            assert_true(window_noise(&window) == noise_by_sorting(last, runs));
            assert_true(window_level(&window) == statistics_median(last, runs));
        }
    }
}

RUN_TESTS(CASE(the_noise_is_what_sorting_every_distance_gives),
          CASE(a_window_gives_what_sorting_its_last_values_gives))
