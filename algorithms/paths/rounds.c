#include "algorithms/paths/rounds.h"

#include "algorithms/distribution/readback.h"
#include "codelets/array/slice.h"
#include "codelets/paths/round.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

/* In arcs that one core would relax meanwhile. */
enum { COST_OF_A_ROUND = 20000, ARCS_OF_A_CORE = 10000, ARCS_OF_A_GPU = 1 << 20 };

/* An owner of parts. */
typedef struct holder {
    int owner;
    index_range own;
    round_blocks blocks;
    tally so_far;
    int32_t offers; /* that it has to send */
    coppice_block *letter;
} holder;

typedef struct rounds {
    store work;
    store mail;
    coppice_context *context;
    const coppice_paths *paths;
    const graph_part *parts;
    int part_count;
    holder *holders;
    holder *holders_end;
    reports tallies;
    round_arguments given;
    int64_t enough_arcs; /* to keep all workers busy */
} rounds;

static coppice_status find_holders(rounds *search, search_blocks first)
{
    store *work = &search->work;
    search->holders = search->holders_end = NEW(&work->memory, holder, search->part_count);
    search->tallies = new_reports(work, sizeof(tally), 1);
    TRY(agree(search->context, store_status(work)));
    int32_t n = search->given.search.table.pitch;
    double host_bytes = 0;
    for (int p = 0; p < search->part_count; p++) {
        const graph_part *part = &search->parts[p];
        if (p == 0 || part->owner != part[-1].owner) {
            const owner_info *where = owner_at(search->context, part->owner);
            *search->holders_end++ = (holder){
                part->owner,
                {.first = part->shape.first},
                {block_create(work, part->owner, sizeof(tally)),
                 p == 0 ? first.cells
                        : block_create(work, part->owner, coppice_block_bytes(first.cells)),
                 block_create(work, part->owner, 4 * (int64_t)bitmap_words(n)), first.potentials,
                 first.distances},
                .offers = 0};
            search->enough_arcs +=
                where->gpu >= 0 ? ARCS_OF_A_GPU : ARCS_OF_A_CORE * where->workers;
            host_bytes += p > 0 && where->gpu < 0 && owner_is_local(search->context, part->owner)
                              ? (double)coppice_block_bytes(first.cells)
                              : 0;
        }
        search->holders_end[-1].own.end = vertices_of(part->shape).end;
    }
    TRY(agree(search->context, store_status(work)));
    return host_bytes > 0 || coppice_context_ranks(search->context) > 1
               ? require_memory(search->context, "a search", host_bytes)
               : COPPICE_OK;
}

static round_arguments arguments_for(const rounds *search, const holder *at, index_range range)
{
    round_arguments given = search->given;
    given.own = at->own;
    given.range = range;
    return given;
}

/* One letter from each holder goes to all the others. */
static coppice_status exchange_offers(rounds *search)
{
    store_recycle(&search->mail);
    for (holder *from = search->holders; from < search->holders_end; from++) {
        int64_t bytes = (from->offers + 1LL) * (int64_t)sizeof(mailed_offer);
        from->letter = from->offers > 0 ? block_create(&search->mail, from->owner, bytes) : NULL;
    }
    TRY(agree(search->context, store_status(&search->mail)));
    for (const holder *from = search->holders; from < search->holders_end; from++) {
        if (from->letter != NULL) {
            submit_mailing(search->context, from->letter, from->blocks,
                           arguments_for(search, from, (index_range){0, from->offers}));
        }
    }
    for (const holder *from = search->holders; from < search->holders_end; from++) {
        for (const holder *to = search->holders; to < search->holders_end; to++) {
            if (from->letter != NULL && to != from) {
                submit_receipt(search->context, to->blocks, from->letter,
                               arguments_for(search, to, (index_range){0, from->offers}));
            }
        }
    }
    return COPPICE_OK;
}

static void submit_rounds(const rounds *search, int64_t arcs)
{
    const holder *at = search->holders;
    for (const graph_part *part = search->parts; part < search->parts + search->part_count;
         part++) {
        at += at->owner != part->owner;
        submit_path_round(search->context, at->blocks, part->out,
                          part->weights != NULL ? part->weights : search->paths->nothing,
                          arguments_for(search, at, vertices_of(part->shape)),
                          arcs / search->part_count);
    }
}

/* Waits for the round, and returns what it added to the tallies of all holders. */
static tally await_round(rounds *search)
{
    for (const holder *at = search->holders; at < search->holders_end; at++) {
        take_report(&search->tallies, at->blocks.tally, 0);
    }
    share_reports(&search->tallies);
    tally gained = {0};
    for (holder *at = search->holders; at < search->holders_end; at++) {
        tally now = *(const tally *)report_of(&search->tallies, at->owner, 0);
        /* After a fault the counts are undefined. */
        at->offers = (int32_t)((now.found - at->so_far.found) %
                               (uint32_t)(search->given.search.table.pitch + 1));
        gained.found += (uint32_t)at->offers;
        gained.work += now.work - at->so_far.work;
        gained.pending += now.pending - at->so_far.pending;
        note_best(&gained, now.best);
        at->so_far = now;
    }
    return gained;
}

static coppice_status collect_labels(rounds *search)
{
    int64_t bytes = label_bytes(search->given.search.table.rule);
    for (holder *at = search->holders + 1; at < search->holders_end; at++) {
        at->letter = block_create(&search->work, at->owner, bytes * (at->own.end - at->own.first));
    }
    TRY(agree(search->context, store_status(&search->work)));
    for (const holder *at = search->holders + 1; at < search->holders_end; at++) {
        int64_t own_bytes = bytes * (at->own.end - at->own.first);
        submit_slice(search->context, at->letter, at->blocks.cells, bytes * at->own.first,
                     own_bytes);
        submit_paste(search->context, search->holders->blocks.cells, bytes * at->own.first,
                     at->letter, own_bytes);
    }
    return COPPICE_OK;
}

static coppice_status run_rounds(rounds *search, search_blocks blocks, bool may_give_up,
                                 bool *is_done)
{
    const coppice_graph *graph = search->paths->graph;
    round_arguments *given = &search->given;
    TRY(find_holders(search, blocks));
    for (const holder *at = search->holders; at < search->holders_end; at++) {
        submit_first_round(search->context, at->blocks, blocks.listed,
                           arguments_for(search, at, at->own));
    }
    float width = given->search.narrowest;
    tally last = {0};
    /* Rounds may cost an eighth of a serial search more than the work that they have done. */
    int64_t credit = (graph->arcs + graph->vertices) / 8 + 32 * (int64_t)COST_OF_A_ROUND;
    float least = 0;
    while (least < INFINITY) {
        credit += (int64_t)last.work - COST_OF_A_ROUND;
        if (credit < 0 && may_give_up) {
            return COPPICE_OK;
        }
        TRY(last.found > 0 ? exchange_offers(search) : COPPICE_OK);
        /* If hardly any vertex waits, a wider window only brings visits in vain. */
        int64_t waiting = last.pending * 32 > last.work ? (int64_t)last.pending : 0;
        width = next_width(width, given->search.narrowest, (int64_t)last.work, waiting,
                           search->enough_arcs);
        given->threshold = least + width;
        given->round++;
        submit_rounds(search, 8 * (int64_t)(last.work + last.pending));
        last = await_round(search);
        least = key_in_note(last.best, given->round);
    }
    *is_done = true;
    return collect_labels(search);
}

coppice_status search_in_rounds(const path_query *query, search_blocks blocks,
                                search_arguments given, bool may_give_up, bool *is_done)
{
    const coppice_paths *paths = query->paths;
    const coppice_graph *graph = paths->graph;
    coppice_context *context = query->work.context;
    /* Potentials and reweighted lengths exist only for the whole graph, at the first owner. */
    graph_part whole = {{.vertices = graph->vertices},
                        graph->parts->owner,
                        paths->whole.lists,
                        .weights = paths->whole.weights};
    bool is_whole = paths->potentials != NULL;
    given.type = paths->whole.type;
    given.narrowest = narrowest_window(given.table, graph->arcs);
    rounds search = {{.context = context},
                     {.context = context, .is_chatty = true},
                     context,
                     paths,
                     is_whole ? &whole : graph->parts,
                     is_whole ? 1 : graph->part_count,
                     .given.search = given};
    *is_done = false;
    coppice_status status = run_rounds(&search, blocks, may_give_up, is_done);
    store_recycle(&search.mail);
    store_recycle(&search.work);
    return status;
}
