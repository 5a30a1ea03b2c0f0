/* Drawn and generated graphs, in parts of drawn sizes, finished in parallel or by one core. */
#include "tests/support/parts.h"
#include "tests/traversal/answers.h"

#include <stdio.h>

static const char *const endings[] = {"never", "auto", "always"};

static void try_layout(const entry_list *arcs, const char *name, dice *random, const char *ending)
{
    input_style style = draw_style(random);
    int part_arcs = draw_one_in(random, 2) ? 0 : 1 + arcs->count / (1 + draw_below(random, 4));
    describe_case("%s: %d vertices, %d arcs, parts of %d, serial remainder %s, %s", name,
                  arcs->rows, arcs->count, part_arcs, ending, style_text(&style));
    limit_parts(part_arcs);
    finish_serially(ending);
    expect_right_answers(arcs, &style);
    limit_parts(0);
    finish_serially("auto");
}

static void drawn_graphs_get_right_answers(void **state)
{
    (void)state;
    for (int seed = test_run()->first_seed; seed < test_run()->first_seed + test_run()->draws;
         seed++) {
        dice random = {(uint64_t)seed};
        graph_shape shape = (graph_shape)(seed % GRAPH_SHAPES);
        const char *ending = endings[seed % COUNT_OF(endings)];
        /* A shuffled chain takes a round for each vertex unless one core finishes it. */
        bool is_slow = shape == LONG_CHAINS && ending == endings[0];
        int most = is_slow || draw_one_in(&random, 4) ? 200 : 20000;
        entry_list arcs = draw_graph(&random, shape, 1 + draw_below(&random, most));
        char name[32];
        snprintf(name, sizeof name, "seed %d", seed);
        try_layout(&arcs, name, &random, ending);
        free_entries(&arcs);
    }
}

/* Large enough for teams, sweeps and overflowing queues. */
static void generated_graphs_get_right_answers(void **state)
{
    (void)state;
    static const char *const specs[] = {"rmat:15:4", "random:17:2",  "dag:15",
                                        "ssca2:12",  "feeder:70000", "grid:60"};
    dice random = {(uint64_t)test_run()->first_seed + (uint64_t)job_ranks()};
    for (size_t s = 0; s < COUNT_OF(specs); s++) {
        entry_list arcs = generated_graph(specs[s], (uint64_t)test_run()->first_seed);
        try_layout(&arcs, specs[s], &random, "never");
        free_entries(&arcs);
    }
}

/* A grid in which a drawn share of the streets is two-way. */
static void two_way_arcs_get_right_answers(void **state)
{
    (void)state;
    for (int draw = 0; draw <= test_run()->draws / 7; draw++) {
        dice random = {(uint64_t)(test_run()->first_seed + draw)};
        entry_list arcs = generated_graph("grid:50", draw_bits(&random));
        int odds = 2 + draw_below(&random, 5);
        for (int k = arcs.count - 1; k >= 0; k--) {
            if (draw_one_in(&random, odds)) {
                add_entry(&arcs, arcs.entries[k].column, arcs.entries[k].row, 1);
            }
        }
        try_layout(&arcs, "streets", &random, "never");
        free_entries(&arcs);
    }
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(drawn_graphs_get_right_answers),
    cmocka_unit_test(generated_graphs_get_right_answers),
    cmocka_unit_test(two_way_arcs_get_right_answers),
};

const test_group random_group = {"random", tests, COUNT_OF(tests), NULL};
