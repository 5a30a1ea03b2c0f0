#include "tests/paths/answers.h"

#include "tests/support/device.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

path_answers room_for_answers(const coppice_paths_query *query, int vertices)
{
    path_answers made = {query->sources != NULL ? (int)query->source_count : vertices,
                         query->targets != NULL ? (int)query->target_count : vertices, vertices,
                         .summary.size = sizeof made.summary};
    made.distances = job_allocate((size_t)made.rows * made.columns, sizeof(double));
    made.predecessors =
        query->predecessors ? job_allocate((size_t)made.rows * vertices, sizeof(int32_t)) : NULL;
    return made;
}

void free_answers(path_answers *answers)
{
    free(answers->distances);
    free(answers->predecessors);
}

typedef struct reception {
    path_answers *answers;
    int64_t rows;
    double fraction_done;
} reception;

static coppice_status receive(const coppice_path_rows *rows, void *data)
{
    reception *so_far = data;
    const path_answers *all = so_far->answers;
    EXPECT(job_rank() == 0 && rows->first == so_far->rows, "rows came out of their order");
    memcpy(all->distances + rows->first * all->columns, rows->distances,
           rows->count * all->columns * sizeof(double));
    if (all->predecessors != NULL) {
        memcpy(all->predecessors + rows->first * all->vertices, rows->predecessors,
               rows->count * all->vertices * sizeof(int32_t));
    }
    so_far->rows += rows->count;
    return COPPICE_OK;
}

static coppice_status note_progress(double fraction_done, double seconds_left, void *data)
{
    reception *so_far = data;
    EXPECT(fraction_done > so_far->fraction_done && fraction_done <= 1 && seconds_left >= 0,
           "progress went from %g to %g, with %g s left", so_far->fraction_done, fraction_done,
           seconds_left);
    so_far->fraction_done = fraction_done;
    return COPPICE_OK;
}

/* The first `bytes` of each rank's array, which may be NULL, become the whole one. */
static void *join_shares(void *host, void *device, size_t bytes)
{
    if (host == NULL) {
        return NULL;
    }
    if (device != NULL) {
        device_read(host, device, bytes);
        device_free(device);
    }
    void *whole = job_gather(host, bytes, &bytes);
    free(host);
    return whole;
}

path_answers library_answers(coppice_paths *paths, int vertices, coppice_paths_query query,
                             delivery way)
{
    path_answers found = room_for_answers(&query, vertices);
    reception so_far = {.answers = &found};
    query.receiver = way == TO_RECEIVER ? receive : NULL;
    query.progress = way != TO_SHARES ? note_progress : NULL;
    query.data = &so_far;
    coppice_path_rows matrix = {sizeof matrix, .count = way == TO_ALL_RANKS ? found.rows : 0,
                                .distances = found.distances, .predecessors = found.predecessors};
    if (way == TO_SHARES) {
        matrix.first = job_first_row(found.rows, job_rank());
        matrix.count = job_first_row(found.rows, job_rank() + 1) - matrix.first;
    }
    bool on_device = way == TO_SHARES && test_run()->needs_gpu && device_is_present();
    if (on_device) {
        matrix.memory = COPPICE_DEVICE;
        matrix.distances = device_allocate(matrix.count * found.columns * sizeof(double));
        matrix.predecessors =
            query.predecessors ? device_allocate(matrix.count * vertices * sizeof(int32_t)) : NULL;
    }
    EXPECT_OK(coppice_paths_find(paths, job_rank() == 0 ? &query : NULL, &matrix, &found.summary));
    EXPECT(job_rank() > 0 || found.rows == 0 || way == TO_SHARES || so_far.fraction_done == 1,
           "progress ended at %g", so_far.fraction_done);
    if (way != TO_ALL_RANKS) {
        size_t rows = (size_t)(matrix.count + so_far.rows);
        found.distances = join_shares(found.distances, on_device ? matrix.distances : NULL,
                                      rows * found.columns * sizeof(double));
        found.predecessors = join_shares(found.predecessors, on_device ? matrix.predecessors : NULL,
                                         rows * vertices * sizeof(int32_t));
    }
    return found;
}

void expect_same_answers(const path_answers *actual, const path_answers *expected, double tolerance)
{
    double magnitude = 0;
    for (int k = 0; k < expected->rows * expected->columns; k++) {
        double due = expected->distances[k];
        magnitude += due < INFINITY ? fabs(due) : 0;
        EXPECT(actual->distances[k] == due || fabs(actual->distances[k] - due) <= tolerance,
               "row %d, column %d has %.17g, not %.17g", k / expected->columns,
               k % expected->columns, actual->distances[k], due);
    }
    bool has_trees = expected->predecessors != NULL && tolerance == 0;
    EXPECT(!has_trees || actual->predecessors != NULL, "there are no predecessors");
    for (int k = 0; has_trees && k < expected->rows * expected->vertices; k++) {
        EXPECT(actual->predecessors[k] == expected->predecessors[k],
               "row %d gives vertex %d the predecessor %d, not %d", k / expected->vertices,
               k % expected->vertices, actual->predecessors[k], expected->predecessors[k]);
    }
    assert_int_equal(actual->summary.pairs, expected->summary.pairs);
    EXPECT_NEAR(actual->summary.distance_max, expected->summary.distance_max, tolerance);
    EXPECT_NEAR(actual->summary.distance_sum, expected->summary.distance_sum,
                1e-10 * magnitude + tolerance * expected->summary.pairs);
}

/* Searches add real weights in the order of the path, as the expected answers do. In another order,
 * huge weights that cancel leave another sum altogether, which only the checker can judge. */
static double tolerance_for(const entry_list *arcs, coppice_paths_method method)
{
    bool are_integers = true;
    bool may_cancel = false;
    for (int k = 0; k < arcs->count; k++) {
        are_integers &= arcs->entries[k].value == floor(arcs->entries[k].value);
        may_cancel |= arcs->entries[k].value < -100;
    }
    return method != COPPICE_PATHS_FLOYD_WARSHALL ? 0
           : may_cancel                           ? INFINITY
           : are_integers                         ? 0
                                                  : 1e-9;
}

coppice_paths_method expect_right_answers(const entry_list *arcs, const input_style *style,
                                          const coppice_paths_query *query, delivery way)
{
    coppice_graph *graph = create_graph(shared_context(), arcs, style);
    coppice_paths *paths = NULL;
    EXPECT_OK(coppice_paths_create(graph, &paths));
    path_answers found = library_answers(paths, arcs->rows, *query, way);
    path_answers due = expected_answers(arcs, query, style->index_base);
    double tolerance = tolerance_for(arcs, found.summary.method);
    if (tolerance < INFINITY) {
        expect_same_answers(&found, &due, tolerance);
    }

    coppice_sparse *listed = NULL;
    EXPECT_OK(coppice_graph_get_arcs(graph, &listed));
    coppice_path_rows rows = {
        sizeof rows, 0, found.rows, found.distances, found.predecessors, .memory = COPPICE_HOST};
    EXPECT_OK(listed != NULL ? coppice_check_paths(listed, query, &rows) : COPPICE_OK);
    coppice_sparse_free(listed);
    free_answers(&found);
    free_answers(&due);
    coppice_paths_free(paths);
    coppice_graph_free(graph);
    return found.summary.method;
}

void search_in_rounds(bool always)
{
    setenv("COPPICE_SERIAL_REMAINDER", always ? "never" : "auto", 1);
}
