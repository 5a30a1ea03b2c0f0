#include "codelets/dissection/attempts.h"

#include "codelets/dissection/layers.h"
#include "codelets/dissection/leaf.h"
#include "codelets/dissection/split.h"
#include "runtime/status.h"

#include <stdlib.h>

enum {
    /* Wins of layers in a row that spare the coarsening, and losses that spare their refining. */
    TRUSTED_STREAK = 2,
    /* Bounds the time and the stack on a graph that sheds only a few vertices at a time. */
    DEEPEST = 96
};

/* Factors of a layer's cost: what refining leaves of a smooth one, and how it must compare with
 * another attempt's to count as a win or a loss. */
static const double SMOOTH = 0.95;
static const double CLEAR_WIN = 0.97;
static const double CLEAR_LOSS = 1.2;

/* Of a part's weight: where a separator costs more, minimum degree does better. */
static const double POOR = 0.3;

/* The first separators decide most of the flops, and are sought while cores would be idle. */
static int32_t parts_of_this_size(const dissection *job, const graph_piece *piece)
{
    return job->whole.count / piece->graph.count;
}

int attempts_for(const dissection *job, const graph_piece *piece)
{
    int32_t parts = parts_of_this_size(job, piece);
    if (piece->streak >= TRUSTED_STREAK) {
        return 1;
    }
    return parts < 3 ? MOST_ATTEMPTS : parts < 6 ? 4 : parts < 12 ? 3 : 2;
}

static effort effort_for(const dissection *job, const graph_piece *piece)
{
    int32_t parts = parts_of_this_size(job, piece);
    return parts < 12    ? (effort){.starts = 4, .patience = 800, .cuts_bands = true}
           : parts < 200 ? (effort){.starts = 2, .patience = 100, .cuts_bands = true}
                         : (effort){.starts = 2, .patience = 30};
}

int32_t shared_level_size(const graph_piece *piece)
{
    enum { LEAST = 2048, SHRINKAGE = 16 };
    return piece->graph.count / SHRINKAGE > LEAST ? piece->graph.count / SHRINKAGE : LEAST;
}

/* From its place and size alone, so every rank and core draws the same for a part. */
uint32_t seed_of(const graph_piece *piece)
{
    return scramble(scramble((uint32_t)piece->first) + (uint32_t)piece->graph.count);
}

static double cost_of(const attempt *made)
{
    const int32_t *weights = made->state.cut.weights;
    return separator_cost((int32_t[]){weights[0], weights[1], weights[MIDDLE] + made->parted_hubs});
}

static coppice_status try_layers(const graph_piece *piece, const hierarchy *shared, effort allowed,
                                 attempt *result)
{
    bool is_promising = piece->streak > -TRUSTED_STREAK;
    TRY(separate_by_layers(shared, is_promising, &result->state));
    double unrefined = cost_of(result);
    if (is_promising) {
        refine_by_moves(&piece->graph, &result->state, allowed.patience);
    }
    result->was_smooth = cost_of(result) > SMOOTH * unrefined;
    return COPPICE_OK;
}

coppice_status start_attempt(const dissection *job, const graph_piece *piece,
                             const hierarchy *shared, int number, attempt *result)
{
    result->graph = &piece->graph;
    result->state = refinement_for(piece->graph.count, &result->memory);
    if (result->memory.failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    effort allowed = effort_for(job, piece);
    if (number == 0) {
        return try_layers(piece, shared, allowed, result);
    }
    allowed.may_cut_edges = number % 2 == 0;
    TRY(separate_by_levels(shared, allowed, scramble(seed_of(piece) + (uint32_t)number),
                           &result->state));
    if (allowed.cuts_bands) {
        result->around = first_band(result->graph, &result->state);
    }
    return COPPICE_OK;
}

coppice_status finish_attempt(attempt *result)
{
    return finish_bands(result->graph, &result->state, &result->around);
}

static int next_streak(const graph_piece *piece, const attempt *layers, double best_other)
{
    /* A tie tells little about a small part, where any method may find the best separator. */
    enum { LEAST_FOR_A_TIE = 1 << 15 };
    int streak = piece->streak;
    double margin = piece->graph.count < LEAST_FOR_A_TIE ? CLEAR_WIN : 1;
    if (layers->was_smooth && cost_of(layers) <= margin * best_other) {
        return streak > 0 ? streak + 1 : 1;
    }
    if (cost_of(layers) > CLEAR_LOSS * best_other) {
        return streak < 0 ? streak - 1 : -1;
    }
    return 0;
}

/* The middle is empty, which no other attempt can beat. */
static bool found_components(const attempt *layers)
{
    return cost_of(layers) == 0;
}

static bool is_poor(const attempt *best)
{
    const int32_t *weights = best->state.cut.weights;
    return separator_cost(weights) > POOR * (weights[0] + weights[1] + weights[MIDDLE]);
}

/* A hub with ties on both sides is as good as in the middle. */
static coppice_status count_parted_hubs(const dissection *job, const graph_piece *piece,
                                        attempt *attempts, int count)
{
    /* By hub: three bits for each attempt, which tell the sides that it touches. */
    uint32_t *touched = allocate(job->ties->count + 1L, sizeof *touched);
    if (touched == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    for (int32_t v = 0; v < piece->graph.count; v++) {
        int32_t row = job->tied_rows[piece->names[v]];
        if (row == NO_TIES) {
            continue;
        }
        uint32_t sides = 0;
        for (int k = 0; k < count; k++) {
            sides |= 1U << (3 * k + attempts[k].state.cut.sides[v]);
        }
        const int64_t *range = &job->ties->with_hubs.starts[row];
        for (int64_t e = range[0]; e < range[1]; e++) {
            touched[job->ties->numbers[job->ties->with_hubs.items[e]]] |= sides;
        }
    }
    for (int32_t hub = 1; hub <= job->ties->count; hub++) {
        for (int k = 0; k < count; k++) {
            /* Bits 0 and 1 are the two sides; a tie in the middle parts nothing. */
            attempts[k].parted_hubs += (touched[hub] >> 3 * k & 3) == 3;
        }
    }
    free(touched);
    return COPPICE_OK;
}

coppice_status settle_attempts(const dissection *job, graph_piece *piece, attempt *attempts,
                               int count, const refinement **chosen)
{
    const attempt *best = attempts;
    if (!found_components(attempts)) {
        if (job->ties != NULL && count > 1 && effort_for(job, piece).cuts_bands) {
            TRY(count_parted_hubs(job, piece, attempts, count));
        }
        double least_other = INFINITY;
        for (int k = 1; k < count; k++) {
            best = cost_of(&attempts[k]) < cost_of(best) ? &attempts[k] : best;
            least_other = fmin(least_other, cost_of(&attempts[k]));
        }
        piece->streak = next_streak(piece, attempts, least_other);
    }
    if (is_poor(best) || piece->depth >= DEEPEST) {
        *chosen = NULL;
        return order_by_degree(job, piece);
    }
    *chosen = &best->state;
    return COPPICE_OK;
}

coppice_status make_attempts(const dissection *job, const graph_piece *piece, attempt *attempts,
                             int count)
{
    arena memory = {0};
    hierarchy shared = {.levels[0] = piece->graph};
    coppice_status status =
        count > 1 ? coarsen(&shared, shared_level_size(piece), seed_of(piece), &memory)
                  : COPPICE_OK;
    for (int k = 0; k < count && status == COPPICE_OK && (k == 0 || !found_components(attempts));
         k++) {
        status = start_attempt(job, piece, &shared, k, &attempts[k]);
        status = status == COPPICE_OK ? finish_attempt(&attempts[k]) : status;
    }
    arena_release(&memory);
    return status;
}

void free_attempts(attempt *attempts)
{
    for (int k = 0; k < MOST_ATTEMPTS; k++) {
        arena_release(&attempts[k].memory);
    }
}

coppice_status halve_piece(const dissection *job, graph_piece *piece, graph_piece children[2])
{
    attempt attempts[MOST_ATTEMPTS] = {0};
    int count = attempts_for(job, piece);
    coppice_status status = make_attempts(job, piece, attempts, count);
    const refinement *chosen = NULL;
    status = status == COPPICE_OK ? settle_attempts(job, piece, attempts, count, &chosen) : status;
    if (status == COPPICE_OK && chosen != NULL) {
        status = split_piece(piece, chosen, job->order, children);
    }
    free_attempts(attempts);
    return status;
}
