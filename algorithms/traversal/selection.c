#include "algorithms/traversal/selection.h"

#include "codelets/array/scan.h"
#include "runtime/machine/owners.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

coppice_status open_selection(const coppice_graph *graph, selection kind, bool is_backward,
                              arc_selection *chosen)
{
    *chosen = (arc_selection){{.context = graph->home.context}, graph, kind, is_backward, NULL, 0};
    chosen->parts = NEW(&chosen->home.memory, part_selection, graph->part_count);
    return agree(graph->home.context, chosen->parts == NULL ? COPPICE_OUT_OF_MEMORY : COPPICE_OK);
}

static void submit_part(const arc_selection *chosen, int p)
{
    const graph_part *part = &chosen->graph->parts[p];
    submit_select(chosen->home.context, chosen->parts[p].arcs, chosen->kind,
                  chosen->is_backward ? part->in : part->out, part->shape, chosen->parts[p].table);
}

static coppice_status describe_counting(arc_selection *chosen, coppice_block **scratch)
{
    store *home = &chosen->home;
    for (int p = 0; p < chosen->graph->part_count; p++) {
        const graph_part *part = &chosen->graph->parts[p];
        chosen->parts[p].arcs.offsets =
            block_create(home, part->owner, 4 * (part->shape.vertices + 1LL));
        if (owner_is_local(home->context, part->owner)) {
            chosen->parts[p].tally =
                block_create_filled(home, part->owner, &(tally){0}, sizeof(tally));
            scratch[p] = block_create(home, part->owner, scan_scratch_bytes(part->shape.vertices));
        }
    }
    return store_status(home);
}

coppice_status count_selection(arc_selection *chosen)
{
    coppice_context *context = chosen->home.context;
    arena *memory = &chosen->home.memory;
    int parts = chosen->graph->part_count;
    coppice_block **scratch = NEW(memory, coppice_block *, parts);
    int32_t *mine = NEW(memory, int32_t, parts);
    TRY(agree(context,
              memory->failed ? COPPICE_OUT_OF_MEMORY : describe_counting(chosen, scratch)));
    for (int p = 0; p < parts; p++) {
        submit_part(chosen, p);
        if (chosen->parts[p].tally != NULL) {
            submit_scan(context, chosen->parts[p].tally, chosen->parts[p].arcs.offsets,
                        chosen->graph->parts[p].shape.vertices, scratch[p]);
        }
    }
    int local = 0;
    for (int p = 0; p < parts; p++) {
        if (chosen->parts[p].tally != NULL) {
            tally counts;
            read_block(chosen->parts[p].tally, &counts, sizeof counts);
            mine[local++] = (int32_t)counts.found;
        }
    }
    parcels all;
    TRY(exchange_with_all(context, settle(context), mine, local, sizeof *mine, memory, &all));
    for (int p = 0; p < parts; p++) {
        /* The parts lie in the order of their owners, so the ranks' counts arrive by part. */
        chosen->parts[p].count = ((const int32_t *)all.elements)[p];
        chosen->count += chosen->parts[p].count;
    }
    return COPPICE_OK;
}

coppice_status submit_selection(arc_selection *chosen, bool with_tails)
{
    store *home = &chosen->home;
    for (int p = 0; p < chosen->graph->part_count; p++) {
        part_selection *part = &chosen->parts[p];
        int owner = chosen->graph->parts[p].owner;
        part->arcs.heads = block_create(home, owner, 4 * (int64_t)part->count);
        part->arcs.tails = with_tails ? block_create(home, owner, 4 * (int64_t)part->count) : NULL;
    }
    TRY(agree(home->context, store_status(home)));
    for (int p = 0; p < chosen->graph->part_count; p++) {
        submit_part(chosen, p);
    }
    return COPPICE_OK;
}
