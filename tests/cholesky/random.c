/* Drawn matrices, inputs and options against the dense checker. `--seed S --draws 1` repeats one.
 */
#include "tests/cholesky/groups.h"
#include "tests/cholesky/reference.h"

#include <stdlib.h>

/* Sizes that give many tiles and subtrees, yet few enough tasks for oversubscribed ranks. */
typedef struct scale {
    int tile_size;
    int64_t subtree_bytes;
    int most_rows_if_dense;
    int most_rows;
} scale;

/* Their number has no factor in common with that of the shapes, so seeds run through all pairs. */
static const scale scales[] = {
    {8, 4096, 50, 90}, {24, 32768, 150, 300},   {100, 262144, 450, 1200}, {0, 0, 600, 3000},
    {0, 0, 12, 40},    {37, 1 << 20, 250, 900}, {0, 65536, 300, 600},
};

typedef struct drawn_case {
    dice random;
    entry_list a;
    input_style style;
    coppice_cholesky_options options;
    int *ordering; /* given or natural, from 0; else NULL */
    void *given;   /* as the options state it */
    int sides;
    bool in_place;
} drawn_case;

static void draw_ordering(drawn_case *drawn)
{
    int n = drawn->a.rows;
    coppice_cholesky_options *options = &drawn->options;
    options->ordering =
        (coppice_ordering)draw_below(&drawn->random, COPPICE_ORDERING_DISSECTION + 1);
    if (options->ordering != COPPICE_ORDERING_NATURAL &&
        options->ordering != COPPICE_ORDERING_GIVEN) {
        return;
    }
    drawn->ordering = draw_permutation(&drawn->random, n);
    for (int k = 0; k < n; k++) {
        if (options->ordering == COPPICE_ORDERING_NATURAL) {
            drawn->ordering[k] = k;
        } else if (n > 1000) {
            drawn->ordering[k] = n - 1 - k; /* a random order would keep the checker for long */
        }
    }
    if (options->ordering == COPPICE_ORDERING_GIVEN) {
        options->permutation_bits = 32 * draw_below(&drawn->random, 3);
        options->permutation = drawn->given = job_allocate(n, sizeof(int64_t));
        for (int k = 0; k < n; k++) {
            store_index(drawn->given, options->permutation_bits, k,
                        drawn->ordering[k] + drawn->style.index_base);
        }
    }
}

static drawn_case draw_case(int seed, shape kind, const scale *sizes, int n)
{
    static const int side_counts[] = {1, 1, 2, 3, 40};
    drawn_case drawn = {.random = {~(uint64_t)seed},
                        .options = {.size = sizeof drawn.options,
                                    .tile_size = sizes->tile_size,
                                    .subtree_bytes = sizes->subtree_bytes}};
    drawn.a = draw_spd(&drawn.random, kind, n);
    drawn.style = draw_style(&drawn.random);
    draw_ordering(&drawn);
    drawn.options.max_refinements = draw_one_in(&drawn.random, 3) ? 0 : COPPICE_NONE;
    drawn.sides = side_counts[draw_below(&drawn.random, COUNT_OF(side_counts))];
    drawn.in_place = draw_one_in(&drawn.random, 3);
    describe_case("seed %d: %s, n %d; %s; ordering %d, tile_size %d, subtree_bytes %lld, "
                  "max_refinements %d; %d right-hand sides%s",
                  seed, shape_name(kind), n, style_text(&drawn.style), drawn.options.ordering,
                  sizes->tile_size, (long long)sizes->subtree_bytes, drawn.options.max_refinements,
                  drawn.sides, drawn.in_place ? " in place" : "");
    return drawn;
}

static void expect_solution(const factored *system, drawn_case *drawn)
{
    const entry_list *a = &drawn->a;
    double *b = draw_values(&drawn->random, (size_t)a->rows * drawn->sides);
    /* The error of a zero column is 0/0 to a careless solver. */
    for (int i = 0; drawn->sides > 1 && i < a->rows; i++) {
        b[a->rows + i] = 0;
    }
    double *x = solution_of(system, b, drawn->sides, drawn->in_place);
    bool refines = drawn->options.max_refinements != COPPICE_NONE;
    expect_backward_error(a, b, x, drawn->sides, refines ? REFINED_ERROR : UNREFINED_ERROR);
    coppice_cholesky_info info = info_of(system);
    if (a->rows > 0) {
        EXPECT_NEAR(info.backward_error, backward_error_of(a, b, x, drawn->sides), 2e-15);
    }
    EXPECT(info.refinements <= (refines ? 4 : 0), "it refined %d times", info.refinements);
    free(b);
    free(x);
}

static void expect_ordering_is_followed(const factored *system, const drawn_case *drawn)
{
    coppice_cholesky_info info = info_of(system);
    if (drawn->options.ordering != COPPICE_ORDERING_AUTO && drawn->a.count > drawn->a.rows) {
        EXPECT_NEAR(info.ordering, drawn->options.ordering, 0);
    }
    if (drawn->ordering != NULL && job_rank() == 0) {
        int64_t entries = factor_entries_under(&drawn->a, drawn->ordering);
        EXPECT(info.factor_entries <= entries,
               "L has %lld entries, but %lld in the order asked for",
               (long long)info.factor_entries, (long long)entries);
    }
}

/* New values, by coppice_matrix_set_values or in another matrix of another style. */
static void factor_again(factored *system, drawn_case *drawn)
{
    draw_spd_values(&drawn->random, &drawn->a);
    if (draw_one_in(&drawn->random, 2)) {
        EXPECT_OK(refactor(system, &drawn->a));
        return;
    }
    input_style other = draw_style(&drawn->random);
    other.index_base = drawn->style.index_base;
    coppice_matrix_free(system->matrix);
    system->matrix = create_matrix(system->context, &drawn->a, &other);
    EXPECT_OK(coppice_cholesky_factor(system->cholesky, system->matrix));
}

static void check_case(drawn_case drawn)
{
    factored system = factored_in(shared_context(), &drawn.a, &drawn.style, &drawn.options);
    EXPECT_NEAR(coppice_matrix_entries(system.matrix), 2.0 * drawn.a.count - drawn.a.rows, 0);
    expect_ordering_is_followed(&system, &drawn);
    expect_factor_of(&system, &drawn.a);
    expect_solution(&system, &drawn);
    if (draw_one_in(&drawn.random, 2)) {
        factor_again(&system, &drawn);
        expect_factor_of(&system, &drawn.a);
        expect_solution(&system, &drawn);
    }
    free_factored(&system);
    free_entries(&drawn.a);
    free(drawn.ordering);
    free(drawn.given);
}

static void smallest_orders(void **state)
{
    (void)state;
    for (int n = 0; n <= 3; n++) {
        int seed = test_run()->first_seed + n;
        check_case(draw_case(seed, DENSE, &scales[seed % COUNT_OF(scales)], n));
    }
}

static void drawn_matrices(void **state)
{
    (void)state;
    for (int draw = 0; draw < test_run()->draws; draw++) {
        int seed = test_run()->first_seed + draw;
        shape kind = (shape)(seed % SHAPES);
        const scale *sizes = &scales[seed % COUNT_OF(scales)];
        int most = kind == ARROW || kind == DENSE ? sizes->most_rows_if_dense : sizes->most_rows;
        /* Without locality the fill is great under any ordering. */
        most = kind == SCATTERED ? (most + 2 * sizes->most_rows_if_dense) / 4 : most;
        int n = most - draw_below(&(dice){seed}, most * 3 / 4);
        check_case(draw_case(seed, kind, sizes, n));
    }
}

/* Else the options above might change nothing, and every draw be one subtree. */
static void small_pieces_give_tiles_and_subtrees(void **state)
{
    (void)state;
    entry_list a = generated_spd("poisson3d:8");
    factored system = analysed_plainly(&a, OPTIONS(SMALL_PIECES));
    coppice_cholesky_info info = info_of(&system);
    EXPECT(info.subtrees > 1 && info.tiled_fronts > 0, "%lld subtrees and %lld tiled fronts",
           (long long)info.subtrees, (long long)info.tiled_fronts);
    free_factored(&system);
    free_entries(&a);
}

static const struct CMUnitTest tests[] = {
    cmocka_unit_test(smallest_orders),
    cmocka_unit_test(small_pieces_give_tiles_and_subtrees),
    cmocka_unit_test(drawn_matrices),
};

const test_group random_group = {"random", tests, COUNT_OF(tests), NULL};
