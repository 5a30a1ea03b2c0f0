#include "codelets/traversal/boundary.h"

enum { PIECE = 1 << 12, LEAST_MESSAGES = 1 << 14 };

static void census_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    int32_t *counts = (int32_t *)((tally *)data[0] + 1);
    const uint32_t *pending = data[1];
    const int32_t *bounds = data[2];
    for (int p = 0; p < *(const int *)arguments; p++) {
        index_range words = words_of((index_range){bounds[p], bounds[p + 1]});
        int32_t count = 0;
        for (int32_t word = words.first; word < words.end; word++) {
            count += count_bits(pending[word]);
        }
        counts[p] = count;
    }
}

static void pack_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const boundary_arguments *given = arguments;
    search_view view = view_search(given->rule, given->own, data);
    letter *sent = data[1];
    message *next = sent->messages;
    index_range words = words_of(given->range);
    for (int32_t word = words.first; word < words.end; word++) {
        for (uint32_t bits = view.pending[word]; bits != 0; bits &= bits - 1) {
            *next++ = pack_vertex(given->rule, &view, 32 * word + __builtin_ctz(bits));
        }
        view.pending[word] = 0;
    }
    sent->count = (int32_t)(next - sent->messages);
}

static void unpack_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    const boundary_arguments *given = arguments;
    search_view view = view_search(given->rule, given->own, data);
    const letter *sent = data[1];
    if (sent->count != given->range.end) {
        worker_fault(self, "a search lost count of its messages");
        return;
    }
    for (index_range piece = {0}; next_piece(given->range, given->member, PIECE, &piece);) {
        for (int32_t m = piece.first; m < piece.end; m++) {
            unpack_message(given->rule, &view, sent->messages[m]);
        }
    }
}

static const coppice_codelet census_codelet = {.name = "census", census_cpu, IF_CUDA(census_cuda)};
static const coppice_codelet pack_codelet = {.name = "pack", pack_cpu, IF_CUDA(pack_cuda)};
static const coppice_codelet unpack_codelet = {.name = "unpack", unpack_cpu, IF_CUDA(unpack_cuda)};

void submit_census(coppice_context *context, const search_state *state, coppice_block *bounds,
                   int parts)
{
    submit_task(context,
                &(coppice_task){&census_codelet,
                                {{state->tally, COPPICE_READ_WRITE},
                                 {state->pending, COPPICE_READ},
                                 {bounds, COPPICE_READ}},
                                COPPICE_ARGUMENTS(parts),
                                .cost = {.bytes = (double)coppice_block_bytes(state->pending)}});
}

void submit_pack(coppice_context *context, coppice_block *sent, const search_state *state,
                 part_shape shape, int32_t count)
{
    boundary_arguments given = {state->rule, state->own, .range = vertices_of(shape)};
    coppice_task work = {&pack_codelet, COPPICE_ARGUMENTS(given),
                         .cost = {.bytes = 32.0 * count + shape.vertices / 8.0}};
    set_search_operands(&work, state, (coppice_operand){sent, COPPICE_WRITE});
    submit_task(context, &work);
}

void submit_unpack(coppice_context *context, const search_state *state, coppice_block *sent,
                   int32_t count)
{
    boundary_arguments given = {state->rule, state->own, .range = {0, count}};
    coppice_task work = {&unpack_codelet, COPPICE_ARGUMENTS(given),
                         .cost = {.bytes = 32.0 * count}};
    set_search_operands(&work, state, (coppice_operand){sent, COPPICE_READ});
    submit_team(context, work, &given.member, count, LEAST_MESSAGES);
}
