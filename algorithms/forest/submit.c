#include "algorithms/forest/submit.h"

#include "codelets/array/scan.h"
#include "codelets/integers.h"
#include "runtime/machine/owners.h"

void submit_at_owner(const coppice_forest *forest, forest_step step, const coppice_operand *blocks)
{
    coppice_operand operands[COPPICE_MAX_OPERANDS] = {
        {forest->ledgers[coppice_block_owner(blocks[0].data)], COPPICE_CONCURRENT}};
    memcpy(&operands[1], blocks, sizeof operands - sizeof *operands);
    submit_forest_step(forest->home.context, step, operands);
}

void submit_on_part(const coppice_forest *forest, const graph_part *part, forest_step step,
                    const coppice_operand *blocks)
{
    const coppice_graph *graph = forest->graph;
    step.part =
        (part_form){part->shape, graph->weights.type, graph->number_bytes, graph->is_symmetric};
    /* The lists stand in for blocks that have no content. */
    bool has_arcs = part->shape.out_arcs > 0;
    submit_at_owner(
        forest, step,
        BLOCKS({part->out, COPPICE_READ}, {has_arcs ? part->numbers : part->out, COPPICE_READ},
               {has_arcs && part->weights != NULL ? part->weights : part->out, COPPICE_READ},
               blocks[0], blocks[1], blocks[2], blocks[3]));
}

ranking new_ranking(store *from, int owner, int64_t bits)
{
    int64_t words = divide_up(bits, 32);
    ranking made = {(int32_t)words, .bits = block_create(from, owner, 4 * words)};
    made.ranks = block_create(from, owner, 4 * (words + 1));
    made.scratch = block_create(from, owner, scan_scratch_bytes(made.words));
    return made;
}

void submit_root_marks(const coppice_forest *forest, coppice_block *bits, coppice_block *parents,
                       index_range range)
{
    submit_at_owner(forest, (forest_step){FOREST_MARK_ROOTS, words_of(range), .number = range.end},
                    BLOCKS({bits, COPPICE_CONCURRENT}, {parents, COPPICE_READ}));
}

void submit_ranking(const coppice_forest *forest, ranking marks)
{
    submit_at_owner(forest, (forest_step){FOREST_COUNT_MARKS, .range = {0, marks.words}},
                    BLOCKS({marks.ranks, COPPICE_CONCURRENT}, {marks.bits, COPPICE_READ}));
    submit_scan(forest->home.context, forest->ledgers[coppice_block_owner(marks.bits)], marks.ranks,
                marks.words, marks.scratch);
}

/* A part may take half of a task's memory. */
int32_t edge_block_limit(const coppice_context *context)
{
    return (int32_t)(smaller(BLOCK_LIMIT, task_memory_limit(context) / 3) /
                     (int64_t)sizeof(forest_edge));
}
