#include "algorithms/ties/search.h"

#include "algorithms/distribution/results.h"
#include "algorithms/matrix/magnitudes.h"
#include "algorithms/ties/stiff_rows.h"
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

/* The error of a solve, and its blocks of the same names in motion_blocks. */
typedef struct motion {
    slab z;
    slab y;
    slab terms;
    slab forces;
} motion;

typedef struct searcher {
    const tie_search *given;
    coppice_context *context;
    part_results results;
    part_results sums;
    slab v;
    slab spare;
    slab left;
    motion first; /* in which all loose ties and null vectors have a part */
    motion band;  /* of those that are about equally stiff */
} searcher;

static void submit_weights(const searcher *with, const motion *of, slab v, row_weight weight,
                           double level)
{
    for (int p = 0; p < v.parts->count; p++) {
        motion_blocks blocks = {v.blocks[p],
                                with->given->a->row_sums[p],
                                of->z.blocks[p],
                                of->y.blocks[p],
                                of->terms.blocks[p],
                                of->forces.blocks[p],
                                with->given->a->matrix->diagonal[p]};
        if (blocks.v != NULL) {
            submit_weighing(with->context, &blocks,
                            (motion_arguments){part_size(v.parts, p), weight, level,
                                               with->given->has_weak_links});
        }
    }
}

/* Waits. */
static solution_sizes sizes_of(const searcher *with, slab v)
{
    return measure_column(with->given->a, v, with->results.parts);
}

/* Waits. The largest work up to that level is that of x. */
static solution_sizes weigh_work(const searcher *with, const motion *of, double level)
{
    submit_weights(with, of, with->v, WORK_UP_TO_LEVEL, level);
    return sizes_of(with, with->v);
}

static double largest_work(const searcher *with, const motion *of)
{
    return weigh_work(with, of, DBL_MAX).of[LARGEST_X];
}

/* Waits. z becomes the error of a solve whose solution is v, over its largest element, `size`. The
 * load is off by `push` roundings of `spare`. An error that is not finite tells nothing. */
static coppice_status find_error(const searcher *with, const matrix_values *a, double push, slab z,
                                 double *size)
{
    const tie_search *given = with->given;
    submit_matrix_product(-1, a, with->v, push * DBL_EPSILON, with->spare, with->spare);
    TRY(given->solve(given->object, a != given->a, with->spare, z));
    submit_slab_sum(with->context, z, GATHER_ADD, with->v);
    double largest = sizes_of(with, z).of[LARGEST_X];
    *size = isfinite(largest) ? largest : 0;
    submit_slab_fill(with->context, with->spare, *size > 0 ? *size : 1);
    submit_slab_map(with->context, z, MAP_OVER, z, with->spare.blocks);
    return settle(with->context);
}

/* From its z, which also stands for y. */
static coppice_status complete_motion(const searcher *with, motion *of)
{
    of->y = of->z;
    submit_slab_map(with->context, with->spare, MAP_MAGNITUDE, of->z, NULL);
    submit_matrix_product(1, with->given->a, of->z, 0, of->forces, of->forces);
    return submit_magnitude_product(with->given->a, with->spare, 1, 0, of->terms);
}

/* Waits. The solution is sure to move the band, and is zero elsewhere. So soft rows move only if
 * the band moves them, and not by a null vector of their own. */
static coppice_status move_band(const searcher *with, const matrix_values *a, double level, slab z,
                                double *size)
{
    submit_slab_map(with->context, with->v, MAP_RANDOM, with->v, NULL);
    submit_weights(with, &with->first, with->v, BAND_AS_SOLUTION, level);
    submit_weights(with, &with->first, with->spare, BAND_AS_LOAD, level);
    return find_error(with, a, PUSH, z, size);
}

/* Waits. If all rows sum to zero, the whole is free, and its rotations would pass for strain. */
static bool may_be_regular(const searcher *with)
{
    const matrix_values *a = with->given->a;
    submit_couplings(a, with->band.terms, with->spare, NULL, NULL);
    submit_slab_fill(with->context, with->spare, 1);
    submit_matrix_product(1, a, with->spare, 0, with->v, with->v);
    solution_sizes sums = sizes_of(with, with->v);
    submit_weights(with, &with->band, with->v, VOTES, sums.of[LARGEST_ROW]);
    submit_slab_products(&with->sums, with->v, with->spare);
    double votes = 0;
    read_coefficients(&with->sums, &votes, 1);
    return sums.of[SCALED_B] > 1e-13 && votes <= 0;
}

/* Waits. Roughly the force that moves the band's motion by 1; or zero if that is a null vector. */
static double stiffness_of_band(const searcher *with, double slack)
{
    const motion *of = &with->band;
    double work = largest_work(with, of);
    submit_slab_map(with->context, with->spare, MAP_TIMES, of->z, of->z.blocks);
    submit_matrix_product(1, with->given->a, with->spare, 0, with->v, with->v);
    submit_weights(with, of, with->v, ENERGY_OF_SOFT_ROWS, work);
    double energy = sizes_of(with, with->v).of[LARGEST_X];
    if (!(energy > 0 && may_be_regular(with))) {
        return 0;
    }
    /* Where the solver has lost the motion, it meets only the stiffness of rounding. */
    double met = DBL_EPSILON * work / fmin(slack, 1);
    return slack < LOST ? met : fmin(met, SOFTENING * energy);
}

/* Waits. */
static coppice_status judge_band(searcher *with, double level, loose_ties *found)
{
    const tie_search *given = with->given;
    double size = 0;
    TRY(move_band(with, given->a, level, with->band.z, &size));
    TRY(complete_motion(with, &with->band));
    /* The roots compare the band's own motion in the error and in the solution. */
    double slack = size * sqrt(largest_work(with, &with->band) / level) / PUSH;
    /* LU's scales may give the band little weight in a null vector, so it takes the whole motion.
     */
    if (size > NEGLIGIBLE && given->transpose != NULL) {
        double lost = 0;
        submit_slab_sum(with->context, with->v, GATHER_REPLACE, with->band.z);
        TRY(find_error(with, given->a, 0, with->left, &lost));
        slack = fmax(slack, lost / PUSH);
    }
    if (slack > given->harmless_slack && given->transpose != NULL) {
        with->band.y = with->left;
        TRY(move_band(with, given->transpose, level, with->left, &size));
    }
    double stiffness =
        slack > given->harmless_slack && size > NEGLIGIBLE ? stiffness_of_band(with, slack) : 0;
    if (stiffness > 0) {
        found->are_any = true;
        submit_weights(with, &with->band, found->compliances, ADD_COMPLIANCE, stiffness);
        submit_weights(with, &with->band, found->reach, ADD_REACH, 0);
    }
    return settle(with->context);
}

static coppice_status start_search(const tie_search *given, searcher *made, loose_ties *found)
{
    store *home = given->home;
    const partition *parts = &given->a->matrix->row_parts;
    *made = (searcher){given, home->context, describe_results(home, parts, sizeof(solution_sizes)),
                       .sums = describe_results(home, parts, sizeof(double))};
    slab *slabs[] = {&made->v,           &made->spare,        &made->left,        &made->first.z,
                     &made->first.terms, &made->first.forces, &made->band.z,      &made->band.terms,
                     &made->band.forces, &found->reach,       &found->compliances};
    for (size_t s = 0; s < sizeof slabs / sizeof(slab *); s++) {
        *slabs[s] = describe_slab(home, parts, 1);
    }
    TRY(agree(home->context, store_status(home)));
    submit_slab_fill(home->context, found->reach, 0);
    submit_slab_fill(home->context, found->compliances, 0);
    return COPPICE_OK;
}

coppice_status find_loose_ties(const tie_search *given, loose_ties *found)
{
    searcher with;
    TRY(start_search(given, &with, found));
    double size = 0;
    submit_slab_map(with.context, with.v, MAP_RANDOM, with.v, NULL);
    TRY(find_error(&with, given->a, 0, with.first.z, &size));
    if (size <= NEGLIGIBLE) {
        return COPPICE_OK;
    }
    TRY(complete_motion(&with, &with.first));
    /* Band by band, as a harmless motion would hide a softer one that is not. They end where even
     * the softest row would hardly move. */
    double level = largest_work(&with, &with.first);
    while (level > 0) {
        TRY(judge_band(&with, level, found));
        solution_sizes next = weigh_work(&with, &with.first, level / BAND_WIDTH);
        level = contrast_of(next) >= 0.01 ? next.of[LARGEST_X] : 0;
    }
    return settle(with.context);
}

coppice_status submit_slips(const loose_ties *ties, const solved_system *system, slab spare,
                            solved_system *slips)
{
    coppice_context *context = system->a->matrix->home.context;
    slab forces = system->residual;
    submit_residual(system);
    submit_slab_map(context, forces, MAP_MAGNITUDE, forces, NULL);
    submit_slab_map(context, spare, MAP_MAGNITUDE, system->x, NULL);
    TRY(submit_magnitude_product(system->a, spare, DBL_EPSILON / 4, 1, forces));
    submit_slab_map(context, forces, MAP_TIMES, forces, ties->compliances.blocks);
    submit_slab_map(context, spare, MAP_TIMES, spare, ties->reach.blocks);
    *slips = (solved_system){system->a, spare, spare, forces, .components = ONE_COMPONENT};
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
