#include "algorithms/matrix/ties.h"

#include "algorithms/distribution/results.h"
#include "algorithms/matrix/magnitudes.h"
#include "algorithms/vector/algebra.h"
#include "codelets/verdict/ties.h"
#include "runtime/call.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

/* Of the first error. It is far under a harmful one, as a random x may hardly move the tie. */
static const double NEGLIGIBLE = 1e-7;

/* In units of rounding: a push along the motion, lest the rounding of b be kind by chance. */
static const double PUSH = 4;

/* A slack that tells nothing of the tie's true stiffness. */
static const double LOST = 0.03;

/* That may then be so far under the soft rows' energy, as where signs cancel. */
static const double SOFTENING = 0.01;

/* Of the rows. With more that are stiff, the matrix is singular in its own right, as in the late
 * steps of an interior-point method, which must be solved. Stiff materials do not count: their rows
 * sum to zero. */
static const double MOST_RELATIONS = 0.75;

void submit_couplings(const matrix_values *a, slab v, slab spare, coppice_block *sizes,
                      coppice_block *least_pivot)
{
    coppice_context *context = a->matrix->home.context;
    submit_slab_map(context, spare, MAP_RANDOM, spare, NULL);
    submit_matrix_product(1, a, spare, 0, v, v);
    for (int p = 0; p < v.parts->count; p++) {
        coupling_blocks blocks = {v.blocks[p], a->row_sums[p], spare.blocks[p], sizes, least_pivot};
        if (blocks.v != NULL) {
            submit_coupling(context, &blocks, part_size(v.parts, p));
        }
    }
}

/* Waits. */
static solution_sizes sizes_of(const matrix_values *a, slab v, coppice_block *const *results)
{
    solution_sizes sizes;
    measure_solution(&(solved_system){a, v, v, v, .components = ONE_COMPONENT}, NULL, results,
                     &sizes);
    return sizes;
}

static double contrast_of(solution_sizes sizes)
{
    return sizes.of[LARGEST_X] * sizes.of[SOFTEST_ROW];
}

static coppice_status compare_rows(const matrix_values *a, store *home, bool *has_any)
{
    const partition *parts = &a->matrix->row_parts;
    coppice_block **results = describe_results(home, parts, sizeof(solution_sizes)).parts;
    slab v = describe_slab(home, parts, 1);
    slab spare = describe_slab(home, parts, 1);
    TRY(agree(home->context, store_status(home)));
    *has_any =
        contrast_of(sizes_of(a, (slab){parts, a->row_sums, .columns = 1}, results)) >= TIE_CONTRAST;
    if (*has_any) {
        TRY(agree(home->context, prepare_product(a->matrix, 1)));
        submit_couplings(a, v, spare, NULL, NULL);
        *has_any = contrast_of(sizes_of(a, v, results)) >= TIE_CONTRAST;
    }
    return settle(home->context);
}

coppice_status find_stiff_rows(const matrix_values *a, bool *has_any)
{
    store home = {.context = a->matrix->home.context};
    coppice_status status = compare_rows(a, &home, has_any);
    store_release(&home);
    return status;
}

/* Of A or of its transpose. */
typedef struct motion {
    const tie_search *search;
    const matrix_values *a;
    coppice_block *const *results; /* for measure_solution */
    slab z;
    slab v;
    slab terms;
    slab forces;
} motion;

static coppice_context *context_of(const motion *of)
{
    return of->search->home->context;
}

/* Waits. z becomes the error of a solve whose solution is v, over its largest element. If that is
 * not finite, nothing can be told from it. The load is off by `push` roundings of the forces. */
static coppice_status find_error(const motion *of, double push, double *size)
{
    const tie_search *search = of->search;
    slab b = of->forces;
    submit_matrix_product(-1, of->a, of->v, push * DBL_EPSILON, b, b);
    TRY(search->solve(search->object, of->a != search->a, b, of->z));
    submit_slab_sum(context_of(of), of->z, GATHER_ADD, of->v);
    double largest = sizes_of(of->a, of->z, of->results).of[LARGEST_X];
    *size = isfinite(largest) ? largest : 0;
    submit_slab_fill(context_of(of), of->terms, *size > 0 ? *size : 1);
    submit_slab_map(context_of(of), of->z, MAP_OVER, of->z, of->terms.blocks);
    return settle(context_of(of));
}

static void submit_weights(const motion *of, slab y, row_weight weight, double stiffest)
{
    for (int p = 0; p < y.parts->count; p++) {
        motion_blocks blocks = {of->v.blocks[p], of->a->row_sums[p],  of->z.blocks[p],
                                y.blocks[p],     of->terms.blocks[p], of->forces.blocks[p]};
        if (blocks.v != NULL) {
            submit_weighing(context_of(of), &blocks,
                            (motion_arguments){part_size(y.parts, p), weight, stiffest});
        }
    }
}

/* Waits. v becomes their work. The largest is given as zero if no row is far softer. */
static coppice_status weigh_ties(const motion *of, slab y, double *work)
{
    submit_slab_map(context_of(of), of->v, MAP_MAGNITUDE, of->z, NULL);
    TRY(submit_magnitude_product(of->a, of->v, of->terms));
    submit_matrix_product(1, of->a, of->z, 0, of->forces, of->forces);
    submit_weights(of, y, WORK_OF_TIES, 0);
    solution_sizes sizes = sizes_of(of->a, of->v, of->results);
    *work = contrast_of(sizes) >= sqrt(TIE_CONTRAST) ? sizes.of[LARGEST_X] : 0;
    return settle(context_of(of));
}

/* From the work in v. The solution is sure to move the stiffest rows of the first error, and is
 * zero in the soft ones. So those move only if the tie moves them, not by a null vector of their
 * own. */
static void submit_second_solution(const motion *of, double work)
{
    coppice_context *context = context_of(of);
    submit_slab_map(context, of->forces, MAP_SIGNED, of->terms, of->z.blocks);
    submit_slab_fill(context, of->terms, work);
    submit_slab_map(context, of->v, MAP_BALANCE, of->v, of->terms.blocks);
    submit_slab_map(context, of->v, MAP_TIMES, of->v, of->z.blocks);
    /* It also stretches the tie, or an iterative solver could not reach its tolerance. */
    submit_slab_map(context, of->terms, MAP_RANDOM, of->terms, NULL);
    submit_slab_map(context, of->terms, MAP_TIMES, of->terms, of->v.blocks);
    submit_slab_sum(context, of->terms, GATHER_ADD, of->v);
    submit_slab_sum(context, of->v, GATHER_ADD, of->terms);
}

/* Waits. */
static coppice_status find_motion(const motion *of, double *slack)
{
    coppice_context *context = context_of(of);
    double size = 0;
    double work = 0;
    submit_slab_map(context, of->v, MAP_RANDOM, of->v, NULL);
    TRY(find_error(of, 0, &size));
    TRY(size > NEGLIGIBLE ? weigh_ties(of, of->z, &work) : COPPICE_OK);
    size = 0;
    if (work > 0) {
        submit_second_solution(of, work);
        TRY(find_error(of, PUSH, &size));
    }
    *slack = size / PUSH;
    return COPPICE_OK;
}

/* Waits. Zero unless they make the tie a loose one. */
static coppice_status weigh_soft_rows(const motion *of, slab y, double work, double *energy)
{
    store *home = of->search->home;
    slab spare = describe_slab(home, y.parts, 1);
    part_results sums = describe_results(home, y.parts, sizeof(double));
    TRY(agree(home->context, store_status(home)));
    submit_slab_fill(home->context, spare, 1);
    submit_matrix_product(1, of->a, spare, 0, of->v, of->v);
    submit_weights(of, y, STIFF_RELATIONS, sizes_of(of->a, spare, of->results).of[LARGEST_ROW]);
    double relations = pow(slab_norm(&sums, of->v), 2);
    submit_slab_map(home->context, spare, MAP_TIMES, of->z, of->z.blocks);
    submit_matrix_product(1, of->a, spare, 0, of->v, of->v);
    submit_weights(of, y, ENERGY_OF_SOFT_ROWS, work);
    *energy = relations <= MOST_RELATIONS * (double)of->a->matrix->shape.rows
                  ? sizes_of(of->a, of->v, of->results).of[LARGEST_X]
                  : 0;
    return settle(home->context);
}

static coppice_status find_stiffness(const motion *of, double slack, loose_tie *tie)
{
    double work = 0;
    double energy = 0;
    TRY(weigh_ties(of, tie->weights, &work));
    TRY(work > 0 ? weigh_soft_rows(of, tie->weights, work, &energy) : COPPICE_OK);
    /* Where the solver has lost the motion, it meets only the stiffness of rounding. */
    double met = DBL_EPSILON * work / fmin(slack, 1);
    tie->stiffness = slack < LOST && energy > 0 ? met : fmin(met, SOFTENING * energy);
    return COPPICE_OK;
}

coppice_status find_loose_tie(const tie_search *search, loose_tie *found)
{
    store *home = search->home;
    const partition *parts = &search->a->matrix->row_parts;
    motion right = {search, search->a,
                    .results = describe_results(home, parts, sizeof(solution_sizes)).parts};
    slab *slabs[] = {&right.z, &right.v, &right.terms, &right.forces};
    for (size_t s = 0; s < sizeof slabs / sizeof(slab *); s++) {
        *slabs[s] = describe_slab(home, parts, 1);
    }
    *found = (loose_tie){0, search->transpose != NULL ? describe_slab(home, parts, 1) : right.z};
    TRY(agree(home->context, store_status(home)));
    double slack = 0;
    TRY(find_motion(&right, &slack));
    double of_left = slack;
    if (slack > search->harmless_slack && search->transpose != NULL) {
        motion left = right;
        left.a = search->transpose;
        left.z = found->weights;
        TRY(find_motion(&left, &of_left));
    }
    return slack > search->harmless_slack && of_left > 0 ? find_stiffness(&right, slack, found)
                                                         : COPPICE_OK;
}

coppice_status submit_tie_forces(const loose_tie *tie, const solved_system *system, slab spare,
                                 solved_system *on_tie)
{
    coppice_context *context = system->a->matrix->home.context;
    submit_slab_map(context, system->residual, MAP_MAGNITUDE, system->x, NULL);
    TRY(submit_magnitude_product(system->a, system->residual, spare));
    submit_slab_map(context, spare, MAP_TIMES, spare, tie->weights.blocks);
    submit_residual(system);
    submit_slab_map(context, system->residual, MAP_TIMES, system->residual, tie->weights.blocks);
    *on_tie =
        (solved_system){system->a, spare, system->x, system->residual, .components = ONE_COMPONENT};
    return COPPICE_OK;
}

coppice_status refuse_loose_tie(void)
{
    return FAIL(
        COPPICE_SINGULAR,
        "the matrix is singular to working precision: some unknowns are tied so stiffly that "
        "rounding has lost what joins them to the rest. Use a smaller penalty or contrast, or "
        "Lagrange multipliers");
}
