#include "codelets/traversal/sweep.h"

enum { PIECE_WORDS = 128, LEAST_OPEN = 1 << 13, LOOK_AHEAD = 16 };

SHARED_RULE int32_t look(sweep_kind kind, const sweep_view *view, int32_t vertex)
{
    const int32_t *offsets = &view->lists.offsets[vertex - view->part.first];
    int32_t outcome = empty_outcome(kind);
    for (int32_t arc = offsets[0]; arc < offsets[1] && !ends_look(kind, outcome); arc++) {
        outcome = merge_outcomes(kind, outcome, look_at(kind, view, vertex, arc));
    }
    return outcome;
}

/* The vertices that must look are listed first, without a branch, so that their lists can be asked
 * for early. Returns how many are found. */
SHARED_RULE int sweep_piece(sweep_kind kind, const sweep_view *view, index_range words)
{
    int32_t looking[32 * PIECE_WORDS];
    uint32_t found[PIECE_WORDS] = {0};
    const int32_t *offsets = view->lists.offsets;
    int32_t first = view->part.first;
    int count = 0;
    for (int32_t word = words.first; word < words.end; word++) {
        uint32_t open = ~view->closed[word] & bits_below(view->part.end, word);
        for (; open != 0; open &= open - 1) {
            int32_t vertex = 32 * word + __builtin_ctz(open);
            looking[count] = vertex;
            count += kind == SWEEP_REACH ? offsets[vertex - first + 1] > offsets[vertex - first]
                                         : must_look(kind, view, vertex);
        }
    }
    int total = 0;
    /* NOLINTBEGIN(clang-analyzer-core.*): `count` rises by 0 or 1, after a store. */
    for (int i = 0; i < count; i++) {
        if (i + 2 * LOOK_AHEAD < count) {
            __builtin_prefetch(&offsets[looking[i + 2 * LOOK_AHEAD] - first]);
        }
        if (i + LOOK_AHEAD < count) {
            __builtin_prefetch(&view->lists.neighbours[offsets[looking[i + LOOK_AHEAD] - first]]);
        }
        int32_t vertex = looking[i];
        bool is_found = conclude_look(kind, view, vertex, look(kind, view, vertex));
        found[vertex / 32 - words.first] |= is_found ? bit_of(vertex) : 0;
        total += is_found;
    }
    /* NOLINTEND(clang-analyzer-core.*) */
    for (int32_t word = words.first; word < words.end; word++) {
        record_word(kind, view, word, view->closed[word], found[word - words.first]);
    }
    return total;
}

static void sweep_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const sweep_arguments *given = arguments;
    const sweep_view view = view_sweep(given, data);
    sweep_kind kind = view.plan.kind;
    unsigned long long found = 0;
    for (index_range words = {0};
         next_piece(words_of(view.part), given->member, PIECE_WORDS, &words);) {
        found += kind == SWEEP_REACH   ? sweep_piece(SWEEP_REACH, &view, words)
                 : kind == SWEEP_PEEL  ? sweep_piece(SWEEP_PEEL, &view, words)
                 : kind == SWEEP_COUNT ? sweep_piece(SWEEP_COUNT, &view, words)
                                       : sweep_piece(SWEEP_LOWEST, &view, words);
    }
    add_to_tally(view.total, tally_of_sweep(&view, found));
}

static const coppice_codelet sweep_codelet = {.name = "sweep", sweep_cpu, IF_CUDA(sweep_cuda)};

void submit_sweep(coppice_context *context, sweep_plan plan, sweep_blocks blocks,
                  coppice_block *lists, part_shape shape, int64_t open)
{
    sweep_arguments given = {plan, shape, .is_in_place = blocks.output == blocks.closed};
    coppice_task work = {&sweep_codelet,
                         {{blocks.tally, COPPICE_CONCURRENT},
                          {lists, COPPICE_READ},
                          {blocks.output, COPPICE_CONCURRENT}},
                         COPPICE_ARGUMENTS(given),
                         .cost = {.bytes = 64.0 * (double)open + shape.vertices / 4.0}};
    coppice_operand *next = &work.operands[3];
    if (!given.is_in_place) {
        *next++ = (coppice_operand){blocks.closed,
                                    plan.kind == SWEEP_REACH ? COPPICE_CONCURRENT : COPPICE_READ};
    }
    next[0] = (coppice_operand){blocks.value, COPPICE_CONCURRENT};
    next[1] = (coppice_operand){blocks.levels, COPPICE_CONCURRENT};
    submit_team(context, work, &given.member, open + shape.vertices / 256, LEAST_OPEN);
}
