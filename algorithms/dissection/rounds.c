#include "algorithms/dissection/rounds.h"

#include "algorithms/dissection/backlog.h"
#include "algorithms/dissection/bands.h"
#include "algorithms/dissection/images.h"
#include "codelets/dissection/leaf.h"
#include "codelets/dissection/split.h"
#include "codelets/integers.h"
#include "runtime/tasks/loop.h"

#include <stdlib.h>

/* A smaller part takes a core a few milliseconds. */
enum { LEAST_FOR_A_ROUND = 1 << 10 };

typedef struct halving {
    attempt *attempts; /* its own, among the round's */
    int attempt_count;
    split parting; /* without a cut if the part was ordered whole */
} halving;

typedef struct round_of_parts {
    const dissection *job;
    int count;
    int32_t least_gpu_band;
    int shares;          /* of each split */
    graph_piece *pieces; /* the largest first */
    part_images *images;
    halving *halvings;
    attempt *attempts;     /* MOST_ATTEMPTS for each; those that are not made stay zeros */
    graph_piece *children; /* two for each */
} round_of_parts;

/* A part that has one attempt to coarsen shares its levels with no other. */
static bool shares_levels(int attempts)
{
    return attempts > 2;
}

static coppice_status try_part(void *object, portion turn)
{
    const round_of_parts *round = object;
    int64_t k = turn.first / MOST_ATTEMPTS;
    int number = (int)(turn.first % MOST_ATTEMPTS);
    halving *part = &round->halvings[k];
    if (!shares_levels(part->attempt_count)) {
        return number > 0 ? COPPICE_OK
                          : make_attempts(round->job, &round->pieces[k], part->attempts,
                                          part->attempt_count);
    }
    if (number >= part->attempt_count) {
        return COPPICE_OK;
    }
    attempt *own = &part->attempts[number];
    TRY(start_attempt(round->job, &round->pieces[k], &round->images[k].shared, number, own));
    /* A large band is left for the GPU, which takes those of all attempts together. */
    return own->around.shape.room < round->least_gpu_band ? finish_attempt(own) : COPPICE_OK;
}

static coppice_status settle_part(void *object, portion turn)
{
    const round_of_parts *round = object;
    halving *part = &round->halvings[turn.first];
    for (int k = 0; k < part->attempt_count; k++) {
        TRY(finish_attempt(&part->attempts[k]));
    }
    graph_piece *piece = &round->pieces[turn.first];
    part->parting =
        (split){piece, .children = &round->children[2 * turn.first], .shares = round->shares};
    return settle_attempts(round->job, piece, part->attempts, part->attempt_count,
                           &part->parting.cut);
}

typedef struct splitting {
    const round_of_parts *round;
    enum { MEASURING, NUMBERING, COPYING } step;
} splitting;

static coppice_status split_share(void *object, portion turn)
{
    const splitting *now = object;
    const round_of_parts *round = now->round;
    split *parting = &round->halvings[turn.first / round->shares].parting;
    int share = (int)(turn.first % round->shares);
    if (parting->cut != NULL && now->step == MEASURING) {
        measure_share(parting, share);
    } else if (parting->cut != NULL && now->step == NUMBERING) {
        number_share(parting, share, round->job->order);
    } else if (parting->cut != NULL) {
        copy_share(parting, share);
    }
    return COPPICE_OK;
}

static coppice_status split_all(coppice_context *context, const round_of_parts *round)
{
    static const host_loop sharing = HOST_LOOP("split part", split_share);
    int64_t shares = (int64_t)round->count * round->shares;
    TRY(run_loop(context, &sharing, &(splitting){round, MEASURING}, shares, 1));
    for (halving *part = round->halvings; part < round->halvings + round->count; part++) {
        TRY(part->parting.cut != NULL ? allocate_children(&part->parting) : COPPICE_OK);
    }
    TRY(run_loop(context, &sharing, &(splitting){round, NUMBERING}, shares, 1));
    return run_loop(context, &sharing, &(splitting){round, COPYING}, shares, 1);
}

static coppice_status run_round(store *blocks, round_of_parts *round)
{
    static const host_loop trying = HOST_LOOP("find separator", try_part);
    static const host_loop settling = HOST_LOOP("choose separator", settle_part);
    for (int k = 0; k < round->count; k++) {
        round->halvings[k].attempts = &round->attempts[(int64_t)MOST_ATTEMPTS * k];
        round->halvings[k].attempt_count = attempts_for(round->job, &round->pieces[k]);
        round->images[k].piece =
            shares_levels(round->halvings[k].attempt_count) ? &round->pieces[k] : NULL;
    }
    TRY(make_images(blocks, round->images, round->count));
    TRY(run_loop(blocks->context, &trying, round, (int64_t)MOST_ATTEMPTS * round->count, 1));
    TRY(cut_bands_together(blocks->context, round->attempts, MOST_ATTEMPTS * round->count));
    TRY(run_loop(blocks->context, &settling, round, round->count, 1));
    return split_all(blocks->context, round);
}

static coppice_status halve_all(coppice_context *context, const dissection *job,
                                graph_piece *pieces, int count, graph_piece *children)
{
    store blocks = {.context = context};
    round_of_parts round = {job,
                            count,
                            least_band_for_a_gpu(context),
                            (int)smaller(divide_up(2L * loop_members(context), count), MOST_SHARES),
                            pieces,
                            NEW(&blocks.memory, part_images, count),
                            NEW(&blocks.memory, halving, count),
                            NEW(&blocks.memory, attempt, (int64_t)MOST_ATTEMPTS * count),
                            children};
    coppice_status status = store_status(&blocks);
    if (status == COPPICE_OK) {
        status = run_round(&blocks, &round);
        for (int k = 0; k < count; k++) {
            close_images(&round.images[k]);
            free_attempts(round.halvings[k].attempts);
        }
    }
    store_recycle(&blocks);
    return status;
}

/* The parts that are not yet ordered. */
typedef struct frontier {
    const dissection *job;
    int count;
    graph_piece *pieces;
} frontier;

static int larger_first(const void *a, const void *b)
{
    return ((const graph_piece *)b)->graph.count - ((const graph_piece *)a)->graph.count;
}

/* The whole graph stays the caller's. */
static void drop_piece(const dissection *job, graph_piece *piece)
{
    if (piece->graph.weights != job->whole.weights) {
        free_piece(piece);
    }
}

static coppice_status replace_by_children(coppice_context *context, frontier *open, int large)
{
    int total = open->count + large;
    graph_piece *next = allocate(total, sizeof *next);
    if (next == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    coppice_status status = halve_all(context, open->job, open->pieces, large, next);
    for (int k = 0; k < open->count; k++) {
        if (k < large) {
            drop_piece(open->job, &open->pieces[k]);
        } else {
            next[large + k] = open->pieces[k];
        }
    }
    free(open->pieces);
    *open = (frontier){open->job, 0, next};
    for (int k = 0; k < total; k++) {
        if (is_wanted(open->job, &next[k])) {
            next[open->count++] = next[k];
        } else {
            free_piece(&next[k]);
        }
    }
    qsort(next, (size_t)open->count, sizeof *next, larger_first);
    return status;
}

/* Up to the last part that has attempts enough for several cores. */
static int count_large(const frontier *open)
{
    int large = open->count;
    while (large > 0 && (open->pieces[large - 1].graph.count <= LEAST_FOR_A_ROUND ||
                         !shares_levels(attempts_for(open->job, &open->pieces[large - 1])))) {
        large--;
    }
    return large;
}

coppice_status dissect_in_rounds(coppice_context *context, const dissection *job,
                                 const graph_piece *whole)
{
    if (!is_wanted(job, whole)) {
        return COPPICE_OK;
    }
    if (is_leaf(whole)) {
        order_leaf(job, whole);
        return COPPICE_OK;
    }
    frontier open = {job, 1, allocate(1, sizeof *open.pieces)};
    if (open.pieces == NULL) {
        return COPPICE_OUT_OF_MEMORY;
    }
    open.pieces[0] = *whole;
    coppice_status status = COPPICE_OK;
    /* The whole graph always gets a round, since the backlog frees the pieces that it takes. */
    for (int large = 1; large > 0 && status == COPPICE_OK; large = count_large(&open)) {
        status = replace_by_children(context, &open, large);
    }
    if (status == COPPICE_OK) {
        status = dissect_backlog(context, job, open.pieces, open.count);
    }
    for (int k = 0; k < open.count; k++) {
        drop_piece(job, &open.pieces[k]);
    }
    free(open.pieces);
    return status;
}
