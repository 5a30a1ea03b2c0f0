/* The free lists against a model that knows the state of every byte. */
#include "runtime/data/extents.h"
#include "tests/runtime/groups.h"
#include "tests/support/draw.h"

/* Chunks lie in bays that touch, so a full bay's chunk touches the next. */
enum { BAYS = 6, BAY_BYTES = 40, BYTES = BAYS * BAY_BYTES, BASE = 4096, OPERATIONS = 2000 };

typedef struct model {
    extents heap;
    size_t chunk_size[BAYS];
    bool is_free[BYTES];
    extent pieces[BYTES];
    int piece_count;
} model;

static void mark(model *both, extent part, bool is_free)
{
    for (size_t at = part.start - BASE; at < part.start - BASE + part.size; at++) {
        assert_true(both->is_free[at] != is_free);
        both->is_free[at] = is_free;
    }
}

/* The length of the whole free run that starts here; 0 if none starts here. */
static size_t run_from(const model *both, size_t at)
{
    if (at % BAY_BYTES > 0 && both->is_free[at - 1]) {
        return 0;
    }
    size_t length = 0;
    while (at % BAY_BYTES + length < BAY_BYTES && both->is_free[at + length]) {
        length++;
    }
    return length;
}

static void add_chunk(model *both, dice *random)
{
    size_t bay = (size_t)draw_below(random, BAYS);
    if (both->chunk_size[bay] == 0) {
        int size = draw_one_in(random, 3) ? 1 + draw_below(random, BAY_BYTES) : BAY_BYTES;
        extent chunk = {BASE + bay * BAY_BYTES, (size_t)size};
        assert_true(extents_add_chunk(&both->heap, chunk));
        both->chunk_size[bay] = chunk.size;
        mark(both, chunk, true);
    }
}

static void take(model *both, size_t size)
{
    size_t best = 0;
    for (size_t at = 0; at < BYTES; at++) {
        size_t run = run_from(both, at);
        best = run >= size && (best == 0 || run < best) ? run : best;
    }
    extent piece = {extents_take(&both->heap, size), size};
    assert_int_equal(piece.start != 0, best > 0);
    if (piece.start != 0) {
        assert_in_range(piece.start, BASE, BASE + BYTES - size);
        assert_int_equal(run_from(both, piece.start - BASE), best);
        mark(both, piece, false);
        both->pieces[both->piece_count++] = piece;
    }
}

static void give_back(model *both, int index)
{
    extents_return(&both->heap, both->pieces[index]);
    assert_true(both->heap.free.count <= both->heap.free.capacity);
    mark(both, both->pieces[index], true);
    both->pieces[index] = both->pieces[--both->piece_count];
}

static bool is_unused(const model *both, size_t bay)
{
    return both->chunk_size[bay] > 0 && run_from(both, bay * BAY_BYTES) == both->chunk_size[bay];
}

static bool remove_chunk(model *both)
{
    extent chunk = extents_remove_unused_chunk(&both->heap);
    if (chunk.size == 0) {
        for (size_t bay = 0; bay < BAYS; bay++) {
            assert_false(is_unused(both, bay));
        }
        return false;
    }
    size_t bay = (chunk.start - BASE) / BAY_BYTES;
    assert_true(bay < BAYS && is_unused(both, bay) && chunk.size == both->chunk_size[bay]);
    both->chunk_size[bay] = 0;
    mark(both, chunk, false);
    return true;
}

static void operate(model *both, dice *random)
{
    int choice = draw_below(random, 20);
    if (choice == 0) {
        add_chunk(both, random);
    } else if (choice == 1) {
        remove_chunk(both);
    } else if (choice < 11) {
        take(both, 1 + (size_t)draw_below(random, choice == 2 ? 2 * BAY_BYTES : 8));
    } else if (both->piece_count > 0) {
        give_back(both, draw_below(random, both->piece_count));
    }
    size_t total = 0;
    for (size_t bay = 0; bay < BAYS; bay++) {
        total += both->chunk_size[bay];
    }
    assert_int_equal(both->heap.total, total);
    assert_int_equal(both->heap.taken, both->piece_count);
}

static void drawn_operations_match_the_model(void **state)
{
    (void)state;
    for (int draw = 0; draw < test_run()->draws; draw++) {
        dice random = {(uint64_t)(test_run()->first_seed + draw)};
        model both = {0};
        for (int o = 0; o < OPERATIONS; o++) {
            operate(&both, &random);
        }
        while (both.piece_count > 0) {
            give_back(&both, 0);
        }
        while (remove_chunk(&both)) {
        }
        assert_int_equal(both.heap.total, 0);
        assert_null(both.heap.free.items);
        assert_null(both.heap.chunks.items);
    }
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(drawn_operations_match_the_model),
};

const test_group extents_group = {"extents", tests, COUNT_OF(tests), NULL};
