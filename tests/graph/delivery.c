/* Results for each vertex reach any range of any rank's array. */
#include "algorithms/caller/deliver.h"
#include "algorithms/graph/graph.h"
#include "codelets/integers.h"
#include "runtime/call.h"
#include "runtime/machine/owners.h"
#include "tests/graph/groups.h"
#include "tests/support/device.h"
#include "tests/support/parts.h"

#include <stdlib.h>
#include <string.h>

enum { VERTICES = 200000, ADDEND = 1 };

static int32_t result_of(int64_t vertex)
{
    return (int32_t)(7 * vertex - 5);
}

/* With `are_whole` each block has all results, and its run starts within it. */
static integer_run *results_by_part(const coppice_graph *graph, store *home, bool are_whole)
{
    int32_t *all = NEW(&home->memory, int32_t, VERTICES);
    integer_run *runs = NEW(&home->memory, integer_run, graph->part_count);
    for (int v = 0; v < VERTICES; v++) {
        all[v] = result_of(v);
    }
    for (int p = 0; p < graph->part_count; p++) {
        const graph_part *part = &graph->parts[p];
        runs[p] = (integer_run){NULL, part->owner, are_whole ? part->shape.first : 0,
                                part->shape.first, part->shape.vertices};
        if (owner_is_local(home->context, part->owner)) {
            runs[p].data =
                block_create_filled(home, part->owner, all + (are_whole ? 0 : part->shape.first),
                                    INT64_C(4) * (are_whole ? VERTICES : part->shape.vertices));
        }
    }
    return runs;
}

static void deliver_to_drawn_range(const coppice_graph *graph, dice *random, bool are_whole)
{
    coppice_integers wanted = {.size = sizeof wanted, .bits = 32 * draw_below(random, 3)};
    wanted.first = draw_below(random, VERTICES / 4);
    wanted.count =
        draw_one_in(random, 5) ? 0 : draw_below(random, VERTICES - (int)wanted.first + 1);
    size_t bytes = (size_t)(wanted.count + 1) * (wanted.bits == 64 ? 8 : 4);
    void *host = job_allocate(bytes, 1);
    wanted.memory = draw_one_in(random, 2) && test_run()->needs_gpu ? COPPICE_DEVICE : COPPICE_HOST;
    wanted.values = wanted.memory == COPPICE_DEVICE ? device_copy_of(host, bytes) : host;

    store home = {.context = graph->home.context};
    coppice_integers accepted;
    EXPECT_OK(accept_integers(wanted.count > 0 ? &wanted : NULL, VERTICES, "labels", &accepted));
    EXPECT_OK(deliver_runs(home.context, results_by_part(graph, &home, are_whole),
                           graph->part_count, ADDEND, &accepted));
    store_release(&home);
    EXPECT_OK(finish_call(home.context, COPPICE_OK));
    if (wanted.memory == COPPICE_DEVICE) {
        device_read(host, wanted.values, bytes);
        device_free(wanted.values);
    }
    for (int64_t i = 0; i <= wanted.count; i++) {
        int64_t expected = i < wanted.count ? result_of(wanted.first + i) + ADDEND : 0;
        EXPECT(integer_at(host, wanted.bits, i) == expected, "element %lld is wrong", (long long)i);
    }
    free(host);
}

static void every_range_gets_its_results(void **state)
{
    (void)state;
    for (int small_parts = 0; small_parts < 2; small_parts++) {
        limit_parts(small_parts * VERTICES / 2);
        coppice_graph *graph = NULL;
        EXPECT_OK(coppice_graph_generate(shared_context(), "feeder:200000", NULL, &graph));
        dice random = {(uint64_t)job_rank() * 2 + small_parts};
        for (int draw = 0; draw < 6; draw++) {
            deliver_to_drawn_range(graph, &random, draw % 2);
        }
        coppice_graph_free(graph);
    }
    limit_parts(0);
}

static void bad_arrays_are_refused(void **state)
{
    (void)state;
    int32_t values[4];
    const coppice_integers cases[] = {{.count = 4, .values = values, .bits = 16},
                                      {.first = 1, .count = 4, .values = values},
                                      {.first = -1, .count = 1, .values = values},
                                      {.count = -1, .values = values},
                                      {.count = 4}};
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        coppice_integers given = cases[c];
        given.size = sizeof given;
        coppice_integers accepted;
        EXPECT_STATUS(accept_integers(&given, 4, "labels", &accepted), COPPICE_INVALID_ARGUMENT);
    }
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(every_range_gets_its_results),
    cmocka_unit_test(bad_arrays_are_refused),
};

const test_group delivery_group = {"delivery", tests, COUNT_OF(tests), NULL};
