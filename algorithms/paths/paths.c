/* Making a graph ready for shortest paths: its typical length, and potentials for negative arcs. */
#include "algorithms/paths/paths.h"

#include "algorithms/caller/deliver.h"
#include "algorithms/graph/room.h"
#include "codelets/paths/reweight.h"
#include "codelets/paths/whole.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

#include <inttypes.h>
#include <stdlib.h>

static int64_t bytes_of_lengths(const coppice_paths *paths)
{
    return weight_bytes(paths->whole.type) * paths->graph->arcs;
}

double whole_bytes(const coppice_paths *paths)
{
    int64_t lists = list_bytes(paths->graph->vertices, paths->graph->arcs);
    int64_t lengths = bytes_of_lengths(paths);
    return lists <= BLOCK_LIMIT && lengths <= BLOCK_LIMIT ? (double)(lists + lengths) : INFINITY;
}

coppice_status join_parts(coppice_paths *paths)
{
    const coppice_graph *graph = paths->graph;
    coppice_context *context = paths->home.context;
    if (paths->whole.lists != NULL || graph->part_count == 0) {
        return COPPICE_OK;
    }
    if (whole_bytes(paths) == INFINITY) {
        return FAIL(COPPICE_LIMIT_EXCEEDED,
                    "this needs the graph in one piece, and the lists or the weights of its "
                    "%" PRId64 " arcs are over the limit of 2 GiB",
                    graph->arcs);
    }
    const graph_part *first = graph->parts;
    path_graph whole = {graph->vertices, (int32_t)graph->arcs, graph->weights.type, first->out,
                        first->weights != NULL ? first->weights : paths->nothing};
    if (graph->part_count > 1) {
        TRY(require_memory(context, "a copy of the graph", 2 * whole_bytes(paths)));
        whole.lists =
            block_create(&paths->home, first->owner, list_bytes(graph->vertices, graph->arcs));
        if (first->weights != NULL) {
            whole.weights = block_create(&paths->home, first->owner, bytes_of_lengths(paths));
        }
        TRY(agree(context, store_status(&paths->home)));
        for (int32_t p = 0, arc = 0; p < graph->part_count; p++) {
            submit_join(context, &whole, &graph->parts[p], arc);
            arc += graph->parts[p].shape.out_arcs;
        }
        store_drop_copies(&paths->graph->home);
    }
    paths->whole = whole;
    return COPPICE_OK;
}

static coppice_status choose_format(const coppice_paths *paths, store *work, fixed_format *format)
{
    coppice_block *found =
        block_create(work, coppice_block_owner(paths->whole.lists), sizeof(weight_span));
    TRY(agree(work->context, store_status(work)));
    submit_weight_span(work->context, found, &paths->whole);
    TRY(settle(work->context));
    weight_span spanned;
    read_everywhere(found, &spanned, sizeof spanned);
    *format = format_for(spanned, paths->whole.vertices);
    return COPPICE_OK;
}

/* `reweighted` gets the graph with lengths that are not negative, but may be rounded. */
static coppice_status find_potentials(coppice_paths *paths, store *work, path_graph *reweighted)
{
    coppice_context *context = work->context;
    fixed_format format;
    TRY(join_parts(paths));
    TRY(choose_format(paths, work, &format));
    int64_t n = paths->whole.vertices;
    int64_t length_bytes = 8 * (int64_t)paths->whole.arcs;
    int64_t exact_bytes = 8 * n * format.words;
    int64_t work_bytes = reweight_work_bytes(paths->whole.vertices);
    int owner = coppice_block_owner(paths->whole.lists);
    double bytes = (double)(length_bytes + 12 * n + exact_bytes + work_bytes);
    TRY(require_memory(context, "reweighting", owner_is_local(context, owner) ? bytes : 0));
    /* Lengths that may be rounded serve only to find the typical one, so they need not last. */
    reweight_blocks blocks = {
        block_create(work, owner, sizeof(reweighting)),
        block_create(&paths->home, owner, 8 * n),
        block_create(format.fits_doubles ? &paths->home : work, owner, length_bytes),
        block_create(&paths->home, owner, 4 * n),
        block_create(work, owner, work_bytes),
        block_create(work, owner, exact_bytes)};
    TRY(agree(context, store_status(work)));
    TRY(agree(context, store_status(&paths->home)));
    submit_reweight(context, blocks, &paths->whole, format);
    TRY(settle(context));
    reweighting outcome;
    read_everywhere(blocks.outcome, &outcome, sizeof outcome);
    paths->cycle = blocks.cycle;
    paths->cycle_length = outcome.cycle_length;
    paths->cycle_weight = outcome.cycle_weight;
    paths->potentials = blocks.potentials;
    paths->is_reweighted = format.fits_doubles;
    *reweighted = paths->whole;
    reweighted->type = WEIGHTS_DOUBLE;
    reweighted->weights = blocks.lengths;
    if (paths->is_reweighted) {
        paths->whole = *reweighted;
        paths->longest = outcome.longest;
    }
    return COPPICE_OK;
}

static int compare_lengths(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The median of those in a sample that are not zero. It only steers the searches, so it may depend
 * on the layout. Unless `sampled` has all arcs, the largest part takes its place. */
static coppice_status find_typical_length(coppice_paths *paths, store *work, path_graph sampled)
{
    const coppice_graph *graph = paths->graph;
    for (const graph_part *part = graph->parts; part < graph->parts + graph->part_count; part++) {
        if (part->shape.out_arcs > sampled.arcs) {
            sampled = (path_graph){.arcs = part->shape.out_arcs,
                                   .type = graph->weights.type,
                                   .weights = part->weights};
        }
    }
    paths->typical = paths->longest > 0 ? paths->longest : 1;
    if (sampled.weights == NULL || paths->cycle_length > 0) {
        return COPPICE_OK;
    }
    double lengths[SAMPLED_LENGTHS];
    coppice_block *sample =
        block_create(work, coppice_block_owner(sampled.weights), sizeof lengths);
    TRY(agree(work->context, store_status(work)));
    submit_length_sample(work->context, sample, &sampled);
    read_everywhere(sample, lengths, sizeof lengths);
    qsort(lengths, SAMPLED_LENGTHS, sizeof *lengths, compare_lengths);
    int zeros = 0;
    while (zeros < SAMPLED_LENGTHS && lengths[zeros] == 0) {
        zeros++;
    }
    if (zeros < SAMPLED_LENGTHS) {
        paths->typical = lengths[(zeros + SAMPLED_LENGTHS) / 2];
    }
    return COPPICE_OK;
}

static coppice_status prepare(coppice_paths *paths, store *work)
{
    const coppice_graph *graph = paths->graph;
    TRY(settle(work->context)); /* after an earlier failure its tasks would be skipped unnoticed */
    paths->whole = (path_graph){graph->vertices, .type = graph->weights.type};
    paths->longest = fmax(graph->weights.greatest, -graph->weights.least);
    paths->nothing = block_create_filled(&paths->home, EVERY_RANK, NULL, 0);
    TRY(agree(work->context, store_status(&paths->home)));
    path_graph reweighted = {0};
    if (graph->weights.least < 0) {
        /* No potential is below the least weight times the vertices. */
        if (-graph->weights.least * graph->vertices > DBL_MAX / 4) {
            return FAIL(COPPICE_UNSUPPORTED, "with the weight %g, distances could overflow",
                        graph->weights.least);
        }
        TRY(find_potentials(paths, work, &reweighted));
    }
    return find_typical_length(paths, work, reweighted);
}

coppice_status refuse_cycle(const coppice_paths *paths)
{
    if (paths->cycle_length == 0) {
        return COPPICE_OK;
    }
    return FAIL(COPPICE_NEGATIVE_CYCLE, "the graph has a cycle of %" PRId64 " %s that weighs %g",
                paths->cycle_length, paths->cycle_length == 1 ? "vertex" : "vertices",
                paths->cycle_weight);
}

coppice_status coppice_paths_create(coppice_graph *graph, coppice_paths **paths)
{
    if (paths != NULL) {
        *paths = NULL;
    }
    if (graph == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the graph is NULL");
    }
    coppice_context *context = graph->home.context;
    coppice_paths *made = NULL;
    TRY(allocate_object(context, paths, sizeof *made, (void **)&made));
    made->home.context = context;
    made->graph = graph;
    store work = {.context = context};
    coppice_status status = prepare(made, &work);
    store_recycle(&work);
    status = finish_call(context, status);
    if (status != COPPICE_OK || paths == NULL) {
        coppice_paths_free(made);
        return status;
    }
    *paths = made;
    return refuse_cycle(made);
}

void coppice_paths_free(coppice_paths *paths)
{
    if (paths != NULL) {
        coppice_context *context = paths->home.context;
        store_drop_copies(&paths->graph->home);
        store_release(&paths->home);
        free(paths);
        finish_freeing(context);
    }
}

int64_t coppice_paths_cycle_length(const coppice_paths *paths)
{
    return paths != NULL ? paths->cycle_length : 0;
}

double coppice_paths_cycle_weight(const coppice_paths *paths)
{
    return paths != NULL ? paths->cycle_weight : 0;
}

coppice_status coppice_paths_get_cycle(coppice_paths *paths, const coppice_integers *cycle)
{
    if (paths == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the paths are NULL");
    }
    coppice_context *context = paths->home.context;
    return finish_call(context,
                       deliver_words(context, paths->cycle_length > 0 ? paths->cycle : NULL,
                                     paths->cycle_length, paths->graph->base, "cycle", cycle));
}
