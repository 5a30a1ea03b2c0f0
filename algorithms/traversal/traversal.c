#include "algorithms/traversal/traversal.h"

#include "algorithms/distribution/fill.h"
#include "codelets/array/slice.h"
#include "codelets/integers.h"
#include "codelets/traversal/spread.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

#include <stdlib.h>
#include <string.h>

static int64_t bytes_of(index_range vertices, array_unit unit)
{
    index_range range = unit == BITS ? words_of(vertices) : vertices;
    return 4 * (int64_t)(range.end - range.first);
}

/* A tally, and a census behind it. A multiple of 8, so that the tallies of consecutive reports stay
 * aligned. */
static int64_t report_bytes(const traversal *walk)
{
    return (int64_t)sizeof(tally) + divide_up(walk->graph->part_count, 2) * 8;
}

static replicas replicate(traversal *walk, int64_t bytes)
{
    replicas array = NEW(&walk->home.memory, coppice_block *, walk->holder_count);
    for (int h = 0; array != NULL && h < walk->holder_count; h++) {
        array[h] = block_create(&walk->home, walk->holders[h].owner, bytes);
    }
    return array;
}

replicas new_replicas(traversal *walk, array_unit unit)
{
    return replicate(walk, bytes_of((index_range){0, walk->graph->vertices}, unit));
}

coppice_block *new_root_words(const traversal *walk, store *kept, int64_t count)
{
    return block_create(kept, walk->holders[0].owner, 4 * count);
}

replicas new_result(traversal *walk, store *kept)
{
    replicas array = new_replicas(walk, WORDS);
    if (array != NULL) {
        array[0] = new_root_words(walk, kept, walk->graph->vertices);
    }
    return array;
}

coppice_status agree_on_blocks(traversal *walk, const store *kept)
{
    coppice_status status = store_status(&walk->home);
    return agree(walk->context, status == COPPICE_OK ? store_status(kept) : status);
}

static void list_holders(traversal *walk)
{
    const coppice_graph *graph = walk->graph;
    for (int p = 0; p < graph->part_count; p++) {
        const graph_part *part = &graph->parts[p];
        if (p == 0 || part->owner != part[-1].owner) {
            walk->holders[walk->holder_count++] =
                (holder){part->owner, .own = {part->shape.first, 0}};
        }
        walk->holder_of[p] = walk->holder_count - 1;
        walk->holders[walk->holder_count - 1].own.end = vertices_of(part->shape).end;
    }
    for (holder *each = walk->holders; each < walk->holders + walk->holder_count; each++) {
        each->slice[BITS] = block_create(&walk->home, each->owner, bytes_of(each->own, BITS));
        each->slice[WORDS] = block_create(&walk->home, each->owner, bytes_of(each->own, WORDS));
    }
}

static void describe_search(traversal *walk, search *way)
{
    way->is_backward = way == &walk->ways[BACKWARD];
    way->tally = replicate(walk, report_bytes(walk));
    way->pending = replicate(walk, pending_bytes(walk->graph->vertices));
    way->value = new_replicas(walk, WORDS);
    way->census =
        NEW(&walk->home.memory, int32_t, (int64_t)walk->holder_count * walk->graph->part_count);
    for (int h = 0; store_status(&walk->home) == COPPICE_OK && h < walk->holder_count; h++) {
        if (owner_is_local(walk->context, walk->holders[h].owner)) {
            clear_block(way->tally[h]);
        }
    }
}

static coppice_status describe(traversal *walk)
{
    const coppice_graph *graph = walk->graph;
    arena *memory = &walk->home.memory;
    walk->holders = NEW(memory, holder, graph->part_count);
    walk->holder_of = NEW(memory, int, graph->part_count);
    int32_t *bounds = NEW(memory, int32_t, graph->part_count + 1);
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    list_holders(walk);
    for (int p = 0; p < graph->part_count; p++) {
        bounds[p + 1] = vertices_of(graph->parts[p].shape).end;
    }
    if (graph->part_count > 1) {
        walk->bounds =
            block_create_filled(&walk->home, EVERY_RANK, bounds, 4 * (graph->part_count + 1LL));
    }
    walk->tallies = new_reports(&walk->home, (size_t)report_bytes(walk), DIRECTIONS);
    describe_search(walk, &walk->ways[FORWARD]);
    describe_search(walk, &walk->ways[BACKWARD]);
    walk->settled = new_replicas(walk, BITS);
    return store_status(&walk->home);
}

static coppice_status require_work_space(const traversal *walk)
{
    int64_t bytes = WORK_BYTES_PER_VERTEX * (int64_t)walk->graph->vertices;
    double on_host = 0;
    for (int h = 0; h < walk->holder_count; h++) {
        const owner_info *where = owner_at(walk->context, walk->holders[h].owner);
        if (where->gpu >= 0 && bytes > where->memory / 2) {
            return FAIL(COPPICE_OUT_OF_MEMORY,
                        "a search of %d vertices needs %.3g GB on each GPU, which is over half of "
                        "its budget of %.3g GB",
                        walk->graph->vertices, (double)bytes / 1e9, (double)where->memory / 1e9);
        }
        on_host +=
            where->gpu < 0 && owner_is_local(walk->context, walk->holders[h].owner) ? bytes : 0;
    }
    return require_memory(walk->context, "the search of the graph", on_host);
}

coppice_status read_serial_choice(coppice_context *context, serial_choice *choice)
{
    static const char *const names[] = {"auto", "never", "always"};
    const char *text = getenv("COPPICE_SERIAL_REMAINDER");
    int index = 0;
    while (text != NULL && *text != '\0' && index <= SERIAL_ALWAYS &&
           strcmp(text, names[index]) != 0) {
        index++;
    }
    bool is_known = index <= SERIAL_ALWAYS;
    broadcast(context, 0, &index, sizeof index);
    *choice = (serial_choice)index;
    return is_known
               ? COPPICE_OK
               : FAIL(COPPICE_INVALID_ARGUMENT,
                      "COPPICE_SERIAL_REMAINDER is \"%.64s\", not auto, never or always", text);
}

coppice_status open_traversal(const coppice_graph *graph, traversal *walk)
{
    coppice_context *context = graph->home.context;
    *walk = (traversal){context, graph, .home = {.context = context, .is_chatty = true},
                        .mail = {.context = context, .is_chatty = true}, .open = graph->vertices};
    coppice_status status = read_serial_choice(context, &walk->serial);
    TRY(agree(context, status == COPPICE_OK ? describe(walk) : status));
    return require_work_space(walk);
}

void close_traversal(traversal *walk)
{
    store_recycle(&walk->mail);
    store_recycle(&walk->home);
}

void submit_step_for(traversal *walk, int way, holder_step what)
{
    for (int h = 0; h < (what.scope == AT_ROOT ? 1 : walk->holder_count); h++) {
        index_range own = walk->holders[h].own;
        index_range range = what.scope == AT_HOME ? own : (index_range){0, walk->graph->vertices};
        coppice_operand operands[COPPICE_MAX_OPERANDS] = {
            {walk->ways[way].tally[h], COPPICE_CONCURRENT}};
        for (int i = 0; i < COPPICE_MAX_OPERANDS - 1 && what.operands[i].array != NULL; i++) {
            operands[i + 1] = (coppice_operand){what.operands[i].array[h], what.operands[i].mode};
        }
        submit_step_task(walk->context,
                         (step_arguments){what.kind, what.by_bitmap_words ? words_of(range) : range,
                                          own, .number = what.number},
                         operands);
    }
}

void submit_step_on_lists(traversal *walk, step_kind kind, replicas array)
{
    for (int p = 0; p < walk->graph->part_count; p++) {
        const graph_part *part = &walk->graph->parts[p];
        int h = walk->holder_of[p];
        coppice_operand operands[COPPICE_MAX_OPERANDS] = {
            {walk->ways[FORWARD].tally[h], COPPICE_CONCURRENT},
            {part->out, COPPICE_READ},
            {part->in, COPPICE_READ},
            {array != NULL ? array[h] : NULL, COPPICE_CONCURRENT}};
        submit_step_task(walk->context, (step_arguments){kind, .range = vertices_of(part->shape)},
                         operands);
    }
}

void submit_fill_step(traversal *walk, int way, step_scope scope, replicas array, array_unit unit,
                      int32_t word)
{
    submit_step_for(
        walk, way,
        (holder_step){STEP_FILL, scope, {{array, COPPICE_CONCURRENT}}, word, unit == BITS});
}

void submit_look_up(traversal *walk, replicas results, replicas keys, replicas table)
{
    submit_step_for(walk, FORWARD,
                    (holder_step){STEP_LOOK_UP, AT_ROOT,
                                  .operands = {{results, COPPICE_CONCURRENT},
                                               {keys, COPPICE_READ},
                                               {table, COPPICE_READ}}});
}

static void send_slices(traversal *walk, replicas array, array_unit unit, int receivers)
{
    int per_word = unit == BITS ? 32 : 1;
    for (int h = receivers > 1 ? 0 : 1; h < walk->holder_count; h++) {
        const holder *from = &walk->holders[h];
        submit_slice(walk->context, from->slice[unit], array[h],
                     4 * (int64_t)(from->own.first / per_word), bytes_of(from->own, unit));
    }
    for (int to = 0; to < receivers; to++) {
        /* The pastes must not join the team that was writing the array. */
        block_fence(array[to]);
        for (int h = 0; h < walk->holder_count; h++) {
            const holder *from = &walk->holders[h];
            if (h != to) {
                submit_paste(walk->context, array[to], 4 * (int64_t)(from->own.first / per_word),
                             from->slice[unit], bytes_of(from->own, unit));
            }
        }
    }
}

void share(traversal *walk, replicas array, array_unit unit)
{
    send_slices(walk, array, unit, walk->holder_count);
}

void gather_at_root(traversal *walk, replicas array, array_unit unit)
{
    send_slices(walk, array, unit, 1);
}

static void read_reports(traversal *walk, int w)
{
    search *way = &walk->ways[w];
    int parts = walk->graph->part_count;
    tally sum = {0};
    for (int h = 0; h < walk->holder_count; h++) {
        const char *report = report_of(&walk->tallies, walk->holders[h].owner, w);
        add_to_tally(&sum, *(const tally *)report);
        if (way->has_spread) {
            memcpy(&way->census[(int64_t)h * parts], report + sizeof sum, 4 * (size_t)parts);
        }
    }
    way->gained = (tally){sum.found - way->total.found, sum.work - way->total.work,
                          sum.pending - way->total.pending, sum.best};
    way->total = sum;
    if (way->has_spread && parts == 1) {
        way->census[0] = (int32_t)smaller((int64_t)way->gained.pending, walk->graph->vertices);
    }
    way->has_spread = false;
}

coppice_status await_round(traversal *walk, int count)
{
    for (int h = 0; h < walk->holder_count; h++) {
        for (int w = 0; w < count; w++) {
            take_report(&walk->tallies, walk->ways[w].tally[h], w);
        }
    }
    TRY(settle(walk->context));
    share_reports(&walk->tallies);
    for (int w = 0; w < count; w++) {
        read_reports(walk, w);
    }
    store_recycle(&walk->mail);
    return COPPICE_OK;
}
