/* Samples are matrices that between them take every path of the kernels. They are compared between
 * policies, and between cores and a GPU. A list grows from one small front to tiles and
 * corrections, so the first test that fails points to the kernel at fault. */
#ifndef TESTS_INDEFINITE_COMPARISON_H
#define TESTS_INDEFINITE_COMPARISON_H

#include "tests/indefinite/solved.h"

typedef enum kind {
    IN_ORDER_DENSE, /* of either sign, and every pivot passes */
    IN_ORDER_MESH,
    PIVOTED_DENSE, /* weak diagonals */
    PIVOTED_MESH,
    PERTURBED,
    SINGULAR
} kind;

typedef struct answer {
    int n;
    coppice_inertia inertia;
    int count;
    double
        *x; /* of one right-hand side, then of several together; and perhaps so for A^T and A^H */
} answer;

typedef struct sample {
    kind is;
    int size;
    int tile_size;
    int64_t subtree_bytes;
    complex_kind values;
    bool is_definite;
    answer reference;
} sample;

#define NAMED_SAMPLE(text, ...)                                                                    \
    {                                                                                              \
        .name = (text), .test_func = compare_with_cores, .initial_state = &(sample)                \
        {                                                                                          \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }
#define SAMPLE(is, size, tile, subtree)                                                            \
    NAMED_SAMPLE(#is "_" #size "_tile_" #tile, is, size, tile, .subtree_bytes = (subtree))

/* Real matrices for a sample. These also set the options that choose the method. */
entry_list symmetric_sample(const sample *chosen, coppice_solver_options *options);
entry_list unsymmetric_sample(const sample *chosen, coppice_solver_options *options);

/* The test and the `prepare` of the group cpu_against_cuda. */
void compare_with_cores(void **state);
const char *compute_on_cores(void);

/* Each suite defines these. */
extern const struct CMUnitTest samples[];
extern const size_t sample_count;
entry_list matrix_of(const sample *chosen, coppice_solver_options *options);

#endif
