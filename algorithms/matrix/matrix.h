/* matrix/ takes a caller's entries in, keeps their values, inspects them and multiplies with them.
 *
 * A matrix has both triangles, sorted and with repeats summed, in *bands* of consecutive rows. A
 * band lies within one part of the vectors, and has that part's owner. The pattern never changes;
 * every rank has the partitions, but only its own bands. */
#ifndef ALGORITHMS_MATRIX_MATRIX_H
#define ALGORITHMS_MATRIX_MATRIX_H

#include "algorithms/distribution/route.h"
#include "algorithms/vector/vector.h"
#include "codelets/sparse/csr.h"
#include "runtime/tasks/stage.h"

#include <coppice/matrix.h>

enum { NO_PART = -1 };

typedef struct band {
    cmrs rows;
    int part;              /* of the rows */
    int column_part;       /* that it reads in place, or NO_PART */
    int halo;              /* its place among the bands that have a halo */
    coppice_block *digest; /* see inspect.h */
} band;

/* What all ranks agree on. */
typedef struct matrix_shape {
    int64_t rows;
    int64_t columns;
    coppice_storage storage;
    int base;
    int width;         /* 2 for a complex matrix. All sizes are then those of real_form.h */
    bool is_hermitian; /* by its storage */
} matrix_shape;

/* One set of a matrix's values. */
typedef struct matrix_values {
    coppice_matrix *matrix;
    coppice_block **entries;   /* by part of the entries; NULL for other ranks' */
    coppice_block **row_sums;  /* of magnitudes, by part of the rows; the inspection fills them */
    coppice_block **roundings; /* the same, for coarse_unit */
    int holders;               /* while there are any, new values go to another set */
    struct matrix_values *next;
} matrix_values;

/* Host memory that ends with the last of its users. */
typedef struct shared_arena {
    int references;
    arena memory;
} shared_arena;

/* NULL is allowed. */
void release_shared_arena(shared_arena *shared);

struct coppice_matrix {
    store home;
    int references; /* the caller's, and one for each holder of its values */
    matrix_shape shape;
    uint64_t fingerprint; /* of the pattern */
    partition row_parts;
    partition column_parts;

    coppice_matrix_options options;

    /* This rank's rows, and after require_host_pattern their pattern. */
    int64_t first_row;
    int64_t local_rows;
    int64_t *offsets;
    int32_t *columns;
    shared_arena *host_pattern; /* has those two */

    /* Entries are numbered row by row through the whole matrix, and a band is a part of them. */
    partition entry_parts;
    matrix_values *values; /* the present ones, which the bands refer to */
    matrix_values *sets;   /* a list of those and the others */
    coppice_part *lent; /* its blocks and the other ranks', once the program has asked for them */
    int first_band;     /* this rank's first part of the entries */
    int band_count;
    band *bands;

    /* The way from the values as the callers give them to the bands. If they come in the bands' own
     * order there is no assembly. `given` is filled only if it cannot read the caller's array. */
    int64_t given_count;
    partition given_parts;
    coppice_block **given;
    route *assembly;
    coppice_block **spread; /* of complex values: `given`, as the assembly takes it */

    coppice_block **diagonal; /* by part of the rows; of the values that were last inspected */

    int halo_count;
    route *to_halos;
    coppice_block **halos[SLAB_WIDTH + 1]; /* by number of columns, then by a band's `halo` */

    int64_t version;           /* of the values; 0 while there are none */
    int64_t inspected_version; /* 0 if they must be inspected again */
    int64_t measured_version;  /* the same, leaving their symmetry aside */
    int64_t held_version;      /* in which an iterative solver has found no loose tie */
    bool was_unsymmetric;      /* in the last inspection, if that was in tasks */
    bool is_complex_symmetric; /* and not Hermitian: what that found, or in a task graph asks */
    bool is_analysed;
    struct symmetry_check *symmetry; /* NULL until the entries have been paired */
};

/* A row or a column, for a message. */
static inline long long caller_index(const coppice_matrix *matrix, int64_t index)
{
    return index / matrix->shape.width + matrix->shape.base;
}

static inline int64_t first_local_entry(const coppice_matrix *matrix)
{
    return matrix->entry_parts.starts[matrix->first_band];
}

static inline int64_t local_entries(const coppice_matrix *matrix)
{
    return matrix->entry_parts.starts[matrix->first_band + matrix->band_count] -
           first_local_entry(matrix);
}

/* expect_work, for a step that passes over the matrix that many times. */
void expect_passes(const coppice_matrix *matrix, double passes);

/* Kernels read the values in pairs. */
static inline int64_t band_value_bytes(int64_t entries)
{
    return array_bytes(entries + 1, 1);
}

/* Collective. The bands of all ranks as the parts of the rows, or of the entries. */
typedef enum band_measure { BY_ROWS, BY_ENTRIES } band_measure;
coppice_status number_bands(coppice_matrix *matrix, band_measure by, partition *parts);

static inline int owner_of_band(const coppice_matrix *matrix, const band *of)
{
    return matrix->row_parts.owners[of->part];
}

/* Waits. Fill the matrix's offsets and columns, unless it has them. */
coppice_status require_host_pattern(coppice_matrix *matrix);

/* This rank's, one band after another; nothing if `to` is NULL. */
void submit_values_out(const coppice_matrix *matrix, double *to, coppice_memory memory);

coppice_status require_square(const coppice_matrix *matrix);
coppice_status require_values(const coppice_matrix *matrix);

/* Gives up one reference. No task may be left unsettled. */
void matrix_release(coppice_matrix *matrix);

/* Once the bands are numbered. */
coppice_status create_values(coppice_matrix *matrix);

/* Call this, and agree, before any of the next three. */
coppice_status reserve_spare_values(coppice_matrix *matrix);

/* A set whose content nothing needs. */
matrix_values *spare_values(const coppice_matrix *matrix);

/* Collective. Before the present values are written: leave them to their holders, if any. */
void unshare_values(coppice_matrix *matrix, bool keeps_content);

/* Collective. Keep the present values, whose inspection has been submitted, and the matrix.
 * If it `conjugates`, every other column of a real form is negated. */
matrix_values *hold_values(coppice_matrix *matrix, bool conjugates);

/* Collective. For values that were held in that way, this undoes it. */
void conjugate_values(const matrix_values *held);

/* NULL is allowed. If that ends the matrix, no task may be left unsettled. */
void release_values(matrix_values *held);

static inline cmrs band_with(const matrix_values *values, const band *of)
{
    const coppice_matrix *matrix = values->matrix;
    cmrs rows = of->rows;
    rows.values = values->entries[matrix->first_band + (of - matrix->bands)];
    return rows;
}

/* By a band's `halo`. A failure shows in the status of the matrix's store. */
coppice_block **describe_halos(coppice_matrix *a, int32_t columns);

/* NULL if the band has none. */
static inline coppice_block *halo_of(const coppice_matrix *a, const band *of, int32_t columns)
{
    return of->rows.shape.columns.halo_count > 0 ? a->halos[columns][of->halo] : NULL;
}

/* Collective. Around the tasks that read the halos of x. */
void submit_halos(const coppice_matrix *a, slab x);
void discard_halos(const coppice_matrix *a, int32_t columns);

/* Make room for products with that many columns. */
coppice_status prepare_product(coppice_matrix *a, int32_t columns);

/* Collective. y = alpha A x + beta z, in the columns that the slabs share; z may be y. */

void submit_matrix_product(double alpha, const matrix_values *values, slab x, double beta, slab z,
                           slab y);

/* Collective. Unless that is known already, submit a stage which fails if the values of a square
 * matrix are not finite or not symmetric; for complex ones either kind of symmetry will do. It also
 * fills the row sums, roundings and diagonal. It may wait, and then return that failure itself,
 * except between coppice_begin and coppice_end. */
coppice_status submit_inspection(coppice_matrix *matrix);

/* Collective. The same stage without the test of symmetry. It never waits. */
coppice_status submit_measures(coppice_matrix *matrix);

/* Collective. Its tasks again, as a stage that the caller explains. */
void submit_test_of_finiteness(const coppice_matrix *matrix, stage_outcome *outcome, void *object);

/* Entry (i, j), with all that decides whether it is near enough to its mirror image. */
typedef struct mirror_pair {
    double value;
    double mirrored;
    double row_sums[2]; /* of magnitudes, at i and at j */
    double diagonal[2];
} mirror_pair;

/* By the rule of the inspection. */
bool pair_differs(mirror_pair pair);

/* Collective; waits for that stage. To the bit: as a real form, or else as a complex matrix. */
bool is_exactly_symmetric(const coppice_matrix *matrix, bool is_complex_symmetric);

/* The entries that join two rows. */
typedef struct matrix_links {
    uint64_t hash; /* of their places */
    /* They are of one sign, as a graph's edges are, and rounding may have cut some. Among both
     * signs a tiny entry is more likely what is left of a zero. */
    bool has_weak;
} matrix_links;

/* Collective; waits for that stage. */
matrix_links links_of(const coppice_matrix *matrix);

typedef struct diagonal_signs {
    int64_t positive;
    int64_t negative;
} diagonal_signs;

/* Collective; waits for that stage, so the matrix has values. A missing entry is a zero. */
diagonal_signs signs_of_diagonal(const coppice_matrix *matrix);

/* Collective; may wait. For an analysed matrix whose values the program's tasks write, do now what
 * the first inspection would wait for. */
coppice_status prepare_inspection(coppice_matrix *matrix);

#endif
