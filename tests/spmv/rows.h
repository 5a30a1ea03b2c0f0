/* Drawn matrices in canonical CSR form, which every rank holds whole, and handing them over. */
#ifndef TESTS_SPMV_ROWS_H
#define TESTS_SPMV_ROWS_H

#include "tests/support/harness.h"
#include "tests/support/input.h"

typedef enum texture {
    DIAGONALS, /* as a stencil has; the words are narrow */
    CLUSTERS,  /* about as many as a narrow piece has windows for */
    SCATTERED,
    HUBS, /* mostly empty rows, and some that need several pieces */
    TEXTURES
} texture;

/* Sorted by row and then by column. */
entry_list draw_rows(dice *random, texture kind, int rows, int columns);

typedef struct handover {
    int bits;
    int base;
    bool on_device;
    bool is_canonical; /* each rank gives the rows that it will hold; else they come reversed */
    coppice_matrix_options options;
} handover;

handover draw_handover(dice *random);

/* This rank's share. */
typedef struct given_rows {
    coppice_sparse sparse;
    void *arrays[3]; /* on the host: offsets, columns, values */
} given_rows;

/* The rest are collective. */

/* On the host, whatever `how` says; hand_over and replace_with move them. */
given_rows share_of(const entry_list *a, const handover *how);
void free_share(given_rows *share);

coppice_matrix *hand_over(const entry_list *a, const handover *how);
void replace_with(coppice_matrix *matrix, const entry_list *a, const handover *how);

coppice_matrix_info info_of(const coppice_matrix *matrix);

/* coppice_matrix_get_csr gives this rank's rows of `a`, bit for bit, in the form of `how`. */
void expect_rows(coppice_matrix *matrix, const entry_list *a, const handover *how);

#endif
