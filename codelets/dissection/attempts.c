#include "codelets/dissection/attempts.h"

#include "codelets/dissection/band.h"
#include "codelets/dissection/coarsen.h"
#include "codelets/dissection/layers.h"
#include "codelets/dissection/leaf.h"
#include "codelets/dissection/multilevel.h"
#include "codelets/integers.h"
#include "runtime/status.h"

#include <stdlib.h>

enum {
    /* Wins of layers in a row that spare the coarsening, and losses that spare their refining. */
    TRUSTED_STREAK = 2,
    /* Bounds the time and the stack on a graph that sheds only a few vertices at a time. */
    DEEPEST = 96,
    /* Counting the hubs that a separator parts takes a pass over all hubs. */
    MOST_PARTS_WITH_HUBS = 200
};

/* Factors of a layer's cost: what refining leaves of a smooth one, and how it must compare with
 * another attempt's to count as a win or a loss. */
static const double SMOOTH = 0.95;
static const double CLEAR_WIN = 0.97;
static const double SLIGHT_LOSS = 1.05;
static const double CLEAR_LOSS = 1.2;

/* Of a part's weight: where a separator costs more, minimum degree does better. */
static const double POOR = 0.3;

static bool trusts_layers(const graph_piece *piece)
{
    return piece->streak >= TRUSTED_STREAK;
}

/* Among many neighbours, layers win only in a stencil, and then at once. */
static bool is_search_dear(const graph_piece *piece)
{
    enum { FEW_NEIGHBOURS = 8 };
    return piece_graph(piece)->arcs > (int64_t)FEW_NEIGHBOURS * piece_size(piece);
}

/* From its place and size alone, so every rank and core draws the same for a part. */
static uint32_t seed_of(const graph_piece *piece)
{
    return scramble(scramble((uint32_t)piece->first) + (uint32_t)piece_size(piece));
}

/* Several attempts that coarsen would come out alike if they shared all their levels. */
static int32_t shared_level_size(const halving *part)
{
    enum { LEAST = 2048, SHRINKAGE = 64 };
    return part->count > 2 ? (int32_t)larger(piece_size(&part->piece) / SHRINKAGE, LEAST)
                           : COARSEST;
}

coppice_status prepare_attempts(coppice_context *context, const dissection *job, halving *part)
{
    graph_piece *piece = &part->piece;
    if (piece->depth == 0 && is_search_dear(piece) && has_uneven_degrees(piece_graph(piece))) {
        piece->streak = -TRUSTED_STREAK;
    }
    part->count = trusts_layers(piece) ? 1 : effort_for(job, piece, piece->stake).attempts;
    if (part->count == 1) {
        return COPPICE_OK;
    }
    hierarchy *images = &piece->images;
    while (images->depth > 0 &&
           images->levels[images->depth - 1].count <= shared_level_size(part)) {
        images->depth--;
    }
    return coarsen(context, images, shared_level_size(part), seed_of(piece), &piece->memory);
}

static double cost_of(const attempt *made)
{
    const int32_t *weights = made->state.cut.weights;
    return separator_cost((int32_t[]){weights[0], weights[1], weights[MIDDLE] + made->parted_hubs});
}

static coppice_status try_layers(const graph_piece *piece, effort allowed, attempt *result)
{
    bool is_promising = piece->streak > -TRUSTED_STREAK;
    TRY(separate_by_layers(&piece->images, is_promising, piece->border, &result->state));
    double unrefined = cost_of(result);
    if (is_promising) {
        refine_by_moves(piece_graph(piece), &result->state, allowed.patience);
    }
    result->was_smooth = cost_of(result) > SMOOTH * unrefined;
    return COPPICE_OK;
}

coppice_status make_attempt(const dissection *job, halving *part, int number)
{
    const graph_piece *piece = &part->piece;
    attempt *result = &part->attempts[number];
    result->state = refinement_for(piece_size(piece), &result->memory);
    if (result->memory.failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    effort allowed = effort_for(job, piece, piece->stake);
    if (number == 0) {
        return try_layers(piece, allowed, result);
    }
    TRY(separate_by_levels(&piece->images, allowed, number % 2 == 0,
                           scramble(seed_of(piece) + (uint32_t)number), &result->state));
    allowed = effort_for(job, piece, stake_with(job, piece, result->state.cut.weights[MIDDLE]));
    return refine_by_bands(piece_graph(piece), allowed, &result->state);
}

static int next_streak(const graph_piece *piece, const attempt *layers, double best_other)
{
    /* A tie tells little about a small part, where any method may find the best separator. */
    enum { LEAST_FOR_A_TIE = 1 << 15 };
    int streak = piece->streak;
    if (is_search_dear(piece) && streak <= -TRUSTED_STREAK) {
        return streak;
    }
    double margin = piece_size(piece) < LEAST_FOR_A_TIE ? CLEAR_WIN : 1;
    if (layers->was_smooth && cost_of(layers) <= margin * best_other) {
        return streak > 0 ? streak + 1 : 1;
    }
    if (cost_of(layers) > (is_search_dear(piece) ? SLIGHT_LOSS : CLEAR_LOSS) * best_other) {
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
    for (int32_t v = 0; v < piece_size(piece); v++) {
        const int64_t *range = &job->tied_hubs.starts[piece->names[v]];
        if (range[0] == range[1]) {
            continue;
        }
        uint32_t sides = 0;
        for (int k = 0; k < count; k++) {
            sides |= 1U << (3 * k + attempts[k].state.cut.sides[v]);
        }
        for (int64_t e = range[0]; e < range[1]; e++) {
            touched[job->ties->numbers[job->tied_hubs.items[e]]] |= sides;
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

coppice_status settle_attempts(const dissection *job, halving *part, int shares)
{
    graph_piece *piece = &part->piece;
    attempt *attempts = part->attempts;
    int count = part->count;
    const attempt *best = attempts;
    if (!found_components(attempts)) {
        if (job->ties != NULL && count > 1 &&
            piece_size(piece) > job->whole.count / MOST_PARTS_WITH_HUBS) {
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
        return order_by_degree(job, piece);
    }
    for (attempt *other = attempts; other < attempts + count; other++) {
        if (other != best) {
            arena_give_back(&other->memory);
        }
    }
    piece->stake = stake_with(job, piece, best->state.cut.weights[MIDDLE]);
    /* A thin part that trusts its layers needs one search, of its finest level. */
    bool is_worth_levels =
        job->kind != TANGLE &&
        !(trusts_layers(piece) &&
          is_thin(cost_of(best), best->state.cut.weights[0] + best->state.cut.weights[1]));
    if (is_worth_levels) {
        spare_first_level(job, piece);
    }
    part->parting =
        (split){piece, &best->state, part->children, shares, .passes_levels_on = is_worth_levels};
    return start_split(&part->parting);
}

coppice_status halve_alone(const dissection *job, halving *part)
{
    TRY(prepare_attempts(NULL, job, part));
    for (int k = 0; k < part->count && (k == 0 || !found_components(part->attempts)); k++) {
        TRY(make_attempt(job, part, k));
    }
    TRY(settle_attempts(job, part, 1));
    if (part->parting.shares > 0) {
        copy_share(&part->parting, 0, job->order);
    }
    return COPPICE_OK;
}

void release_halving(halving *part)
{
    for (int k = 0; k < part->count; k++) {
        arena_give_back(&part->attempts[k].memory);
    }
    arena_give_back(&part->parting.memory);
    arena_give_back(&part->piece.memory);
}
