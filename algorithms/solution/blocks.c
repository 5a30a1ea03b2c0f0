#include "algorithms/solution/blocks.h"

#include "algorithms/graph/reference.h"

/* Rows paired with columns in which they have an entry; -1 for none. */
typedef struct pairing {
    int32_t *column_of, *row_of;
    /* Of a search, by rows. */
    int32_t *queue, *parent, *root;
} pairing;

/* `row` takes the free column, and each row above it in its tree that of its child. */
static void shift_pairs(pairing *pairs, int32_t row, int32_t column)
{
    while (column >= 0) {
        int32_t freed = pairs->column_of[row];
        pairs->column_of[row] = column;
        pairs->row_of[column] = row;
        column = freed;
        row = pairs->parent[row];
    }
}

/* Searches breadth first from all free rows at once. Returns whether any of them got a column. */
static bool pair_more(const row_lists *lists, pairing *pairs)
{
    int64_t count = 0;
    for (int32_t row = 0; row < lists->rows; row++) {
        pairs->root[row] = pairs->column_of[row] < 0 ? row : -1;
        if (pairs->column_of[row] < 0) {
            pairs->queue[count++] = row;
        }
    }
    bool has_grown = false;
    for (int64_t done = 0; done < count; done++) {
        int32_t row = pairs->queue[done];
        int32_t root = pairs->root[row];
        for (int64_t k = row_start(lists, row); k < lists->end[row] && pairs->column_of[root] < 0;
             k++) {
            int32_t holder = pairs->row_of[lists->column[k]];
            if (holder < 0) {
                shift_pairs(pairs, row, lists->column[k]);
                has_grown = true;
            } else if (pairs->root[holder] < 0) {
                pairs->root[holder] = root;
                pairs->parent[holder] = row;
                pairs->queue[count++] = holder;
            }
        }
    }
    return has_grown;
}

/* Returns whether every row has an entry in its column. The rest are paired in order. */
static bool pair_all(const row_lists *lists, pairing *pairs)
{
    for (int32_t row = 0; row < lists->rows; row++) {
        pairs->column_of[row] = pairs->row_of[row] = -1;
        for (int64_t k = row_start(lists, row); k < lists->end[row]; k++) {
            if (lists->column[k] == row) {
                pairs->column_of[row] = pairs->row_of[row] = row;
            }
        }
    }
    while (pair_more(lists, pairs)) {
    }
    bool is_regular = true;
    for (int32_t row = 0, column = 0; row < lists->rows; row++) {
        if (pairs->column_of[row] < 0) {
            while (pairs->row_of[column] >= 0) {
                column++;
            }
            pairs->row_of[column] = row;
            is_regular = false;
        }
    }
    return is_regular;
}

/* The blocks are the strong components of the matrix with those pairs on its diagonal. */
coppice_status find_diagonal_blocks(const row_lists *lists, arena *memory, diagonal_blocks *blocks)
{
    int64_t n = lists->rows;
    int64_t entries = row_start(lists, n);
    pairing pairs = {NEW(memory, int32_t, n), NEW(memory, int32_t, n), NEW(memory, int32_t, n),
                     NEW(memory, int32_t, n), NEW(memory, int32_t, n)};
    int32_t *tails = NEW(memory, int32_t, entries);
    int32_t *heads = NEW(memory, int32_t, entries);
    blocks->of_column = NEW(memory, int32_t, n);
    if (memory->failed) {
        return COPPICE_OUT_OF_MEMORY;
    }
    blocks->is_regular = pair_all(lists, &pairs);
    for (int32_t row = 0; row < n; row++) {
        for (int64_t k = row_start(lists, row); k < lists->end[row]; k++) {
            tails[k] = row;
            heads[k] = pairs.row_of[lists->column[k]];
        }
    }
    coppice_sparse arcs = {.format = COPPICE_TRIPLETS,
                           .storage = COPPICE_GENERAL,
                           .rows = n,
                           .columns = n,
                           .entries = entries,
                           .row_index = tails,
                           .column_index = heads,
                           .index_bits = 32};
    TRY(reference_labels(&arcs, !blocks->is_regular, memory, &blocks->of_row));
    for (int64_t column = 0; column < n; column++) {
        blocks->of_column[column] = blocks->of_row[pairs.row_of[column]];
    }
    return COPPICE_OK;
}
