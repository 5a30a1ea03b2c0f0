/* Number the connected components of a symmetric matrix, by the entries that are not zero.
 *
 * A *forest* has a 32-bit word for each row of the whole matrix: the disjoint sets of atomics.h.
 * *Marks* have one word more. They tell which roots have other rows; after a scan they are those
 * roots' numbers, and then the count. */
#ifndef CODELETS_VERDICT_CONNECT_H
#define CODELETS_VERDICT_CONNECT_H

#include "codelets/sparse/decode.h"
#include "codelets/team.h"

typedef struct row_forest {
    coppice_block *data;
    int32_t rows;
    int shift; /* 1 for a real form, whose two rows for a complex one have a word together */
} row_forest;

/* Every row is alone, and unmarked. `marks` may be NULL. */
void submit_start_forest(coppice_context *context, row_forest forest, coppice_block *marks);

/* The bands of a forest form a team. If the matrix is exactly symmetric, one triangle serves. */
void submit_connect_band(coppice_context *context, row_forest forest, const cmrs *band,
                         bool is_symmetric);

void submit_merge_forests(coppice_context *context, row_forest forest, coppice_block *other);
void submit_mark_roots(coppice_context *context, row_forest forest, coppice_block *marks);

/* A row on its own gets 0. */
void submit_number_rows(coppice_context *context, coppice_block *numbers, row_forest forest,
                        coppice_block *marks, index_range rows);

typedef enum forest_step { START_FOREST, MERGE_FORESTS, MARK_ROOTS, NUMBER_ROWS } forest_step;

typedef struct forest_arguments {
    forest_step step;
    index_range range;
    team_member member;
    int shift;
} forest_arguments;

typedef struct forest_view {
    forest_arguments given;
    int32_t *at[3]; /* the blocks, in the order of the functions above */
} forest_view;

static inline forest_view forest_view_of(const void *arguments, void *const *data)
{
    forest_view all = {*(const forest_arguments *)arguments,
                       {(int32_t *)data[0], (int32_t *)data[1], (int32_t *)data[2]}};
    return all;
}

SHARED_RULE void start_forest(const forest_view *with, int32_t row)
{
    with->at[0][row] = row;
    if (with->at[1] != NULL) {
        with->at[1][row] = 0;
    }
}

/* A rank whose tasks were skipped after a failure sends words of any value. */
SHARED_RULE void merge_forests(const forest_view *with, int32_t row)
{
    int32_t above = with->at[1][row];
    if (above >= 0 && above < row) {
        unite(with->at[0], row, above);
    }
}

SHARED_RULE void mark_roots(const forest_view *with, int32_t row)
{
    int32_t root = find_root(with->at[0], row);
    if (root != row && load_word(&with->at[1][root]) == 0) {
        store_word(&with->at[1][root], 1);
    }
    store_word(&with->at[0][row], root);
}

SHARED_RULE void number_rows(const forest_view *with, int32_t row)
{
    const int32_t *forest = with->at[1];
    const int32_t *marks = with->at[2];
    int32_t root = row >> with->given.shift;
    while (forest[root] != root) {
        root = forest[root];
    }
    with->at[0][row - with->given.range.first] = marks[root + 1] > marks[root] ? marks[root] : 0;
}

typedef struct connect_arguments {
    csr_arguments band;
    bool is_symmetric;
    int shift;
} connect_arguments;

typedef struct connector {
    decoder band;
    const double *values;
    int32_t *forest;
    bool is_symmetric;
    int shift;
} connector;

static inline connector connector_of(const void *arguments, void *const *data)
{
    const connect_arguments *given = (const connect_arguments *)arguments;
    connector all = {decoder_of(&given->band, data), (const double *)data[1], (int32_t *)data[0],
                     given->is_symmetric, given->shift};
    return all;
}

/* One of `lanes` shares of piece p. */
SHARED_RULE void connect_piece(const connector *with, int32_t p, int lane, int lanes)
{
    const cmrs_shape *shape = &with->band.shape;
    strip_piece of = with->band.pattern.pieces[p];
    int32_t first_row = (int32_t)shape->first_row + (of.strip << shape->row_bits);
    for (int32_t e = lane; e < of.entries; e += lanes) {
        int32_t row = first_row + row_within_strip(&with->band, of, e);
        int32_t column = whole_column(&with->band, of, e);
        if ((column < row || !with->is_symmetric) && with->values[of.first_entry + e] != 0) {
            unite(with->forest, row >> with->shift, column >> with->shift);
        }
    }
}

coppice_task_function forest_step_cuda;
coppice_task_function connect_band_cuda;

#endif
