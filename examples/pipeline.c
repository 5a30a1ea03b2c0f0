/* In which order can the parts of a plant be simulated? Those that feed each other in a circle are
 * solved together, so: find the strong components, condense them, and sort what is left.
 *
 *     cc pipeline.c $(pkg-config --cflags --libs coppice)
 */
#include <coppice.h>

#include <stdio.h>
#include <stdlib.h>

enum { STORE, COLUMN, REACTOR, MIXER, FEED, BOILER, TURBINE, PARTS, PIPES = 8 };
static const char *const names[PARTS] = {"store", "column", "reactor", "mixer",
                                         "feed",  "boiler", "turbine"};
static const int from[PIPES] = {FEED, MIXER, REACTOR, COLUMN, COLUMN, REACTOR, BOILER, TURBINE};
static const int to[PIPES] = {MIXER, REACTOR, COLUMN, MIXER, STORE, BOILER, TURBINE, BOILER};

static void check(coppice_status status)
{
    if (status != COPPICE_OK) {
        fprintf(stderr, "%s: %s\n", coppice_status_name(status), coppice_last_message());
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    coppice_sparse pipes = {.size = sizeof pipes,
                            .rows = PARTS,
                            .columns = PARTS,
                            .entries = PIPES,
                            .row_index = from,
                            .column_index = to};
    coppice_context *context = NULL;
    coppice_graph *plant = NULL;
    check(coppice_context_create(NULL, &context));
    check(coppice_graph_create(context, &pipes, &plant));

    int group_of[PARTS];
    coppice_integers numbers = {.size = sizeof numbers, .count = PARTS, .values = group_of};
    coppice_components *components = NULL;
    coppice_graph *groups = NULL;
    check(coppice_components_find(plant, NULL, &components));
    check(coppice_components_get_graph(components, &numbers, &groups));

    int order[PARTS];
    coppice_integers sorted = {
        .size = sizeof sorted, .count = coppice_graph_vertices(groups), .values = order};
    coppice_toposort *sort = NULL;
    check(coppice_toposort_find(groups, NULL, &sort));
    check(coppice_toposort_get_order(sort, &sorted));

    coppice_toposort_free(sort);
    coppice_graph_free(groups);
    coppice_components_free(components);
    coppice_graph_free(plant);
    coppice_context_free(context);

    for (int step = 0; step < sorted.count; step++) {
        printf("%d:", step + 1);
        for (int part = 0; part < PARTS; part++) {
            if (group_of[part] == order[step]) {
                printf(" %s", names[part]);
            }
        }
        printf("\n");
    }
    return EXIT_SUCCESS;
}
