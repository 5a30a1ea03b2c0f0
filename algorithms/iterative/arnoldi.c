#include "algorithms/iterative/arnoldi.h"

#include "algorithms/vector/algebra.h"
#include "codelets/integers.h"
#include "runtime/ranks/collective.h"
#include "runtime/status.h"

#include <complex.h>
#include <float.h>
#include <string.h>

/* The error of a product and of its parts along the basis, relative to its length. */
static const double NOISE = 32 * DBL_EPSILON;

/* Column k has k + 2 elements. */
static int64_t start_of_column(int k)
{
    return (int64_t)k * (k + 3) / 2;
}

static slab *describe_columns(arnoldi *made, const partition *parts)
{
    slab *slabs = NEW(&made->home.memory, slab, divide_up(made->most_steps, made->width));
    for (int first = 0; first < made->most_steps && slabs != NULL; first += made->width) {
        slabs[first / made->width] = describe_slab(
            &made->home, parts, (int32_t)smaller(made->width, made->most_steps - first));
    }
    return slabs;
}

coppice_status start_arnoldi(coppice_context *context, const partition *parts, int most_steps,
                             arnoldi_system system, arnoldi *made)
{
    int64_t rows = parts->starts[parts->count];
    *made = (arnoldi){{.context = context}, system, most_steps, .width = slab_width(rows)};
    double columns = (double)rows * (2.0 * most_steps + 3) / coppice_context_ranks(context);
    TRY(require_memory(context, "GMRES",
                       sizeof(double) * (columns + 2.0 * (double)start_of_column(most_steps))));
    store *home = &made->home;
    made->residual = describe_slab(home, parts, 1);
    made->correction = describe_slab(home, parts, 1);
    made->spare = describe_slab(home, parts, 1);
    made->basis = describe_columns(made, parts);
    made->directions = describe_columns(made, parts);
    made->coefficients = describe_coefficients(home, parts);
    made->triangle = NEW(&home->memory, double complex, start_of_column(most_steps));
    made->remainder = NEW(&home->memory, double complex, most_steps + 1L);
    made->cosines = NEW(&home->memory, double complex, most_steps);
    made->sines = NEW(&home->memory, double, most_steps);
    made->lengths = NEW(&home->memory, double, most_steps);
    made->shares = NEW(&home->memory, double complex, most_steps);
    return agree(context, store_status(home));
}

void end_arnoldi(arnoldi *made)
{
    store_release(&made->home);
}

/* The slab that starts with column `first`, without the columns from `end` on. */
static slab columns_before(const arnoldi *with, const slab *slabs, int first, int end)
{
    slab used = slabs[first / with->width];
    used.columns = (int32_t)smaller(used.columns, end - first);
    return used;
}

static void append(const arnoldi *with, const slab *slabs, int k, slab vector)
{
    int32_t column = k % with->width;
    submit_column(with->home.context, slabs[k / with->width], column,
                  column == 0 ? GATHER_REPLACE : GATHER_OVERWRITE, vector, 0);
}

/* Gram and Schmidt's classical process, which is sound when it is done twice. The products are
 * real, so they find only the real parts of a complex vector's coefficients. Such a vector is
 * multiplied by i after each pass, which brings up the other parts, and four passes restore it. */
static void orthogonalise(const arnoldi *with, int count, double complex *column)
{
    static const double complex turns_back[] = {1, -I, -1, I};
    bool is_complex = with->system.is_complex;
    slab copies[] = {with->residual, with->spare};
    memset(column, 0, count * sizeof *column);
    for (int pass = 0; pass < (is_complex ? 4 : 2); pass++) {
        int turns = is_complex ? pass : 0;
        for (int first = 0; first < count; first += with->width) {
            slab basis = columns_before(with, with->basis, first, count);
            double parts[SLAB_WIDTH];
            submit_removal(&with->coefficients, copies[turns % 2], basis, basis);
            read_coefficients(&with->coefficients, parts, basis.columns);
            for (int i = 0; i < basis.columns; i++) {
                column[first + i] += parts[i] * turns_back[turns];
            }
        }
        if (is_complex) {
            submit_slab_map(with->home.context, copies[1 - turns % 2], MAP_TIMES_I,
                            copies[turns % 2], NULL);
        }
    }
    column[count] = slab_norm(&with->coefficients, with->residual);
}

/* Step k. `residual`, of that length, joins the basis, and then becomes the next to join. */
static coppice_status extend_basis(const arnoldi *with, int k, double length)
{
    const arnoldi_system *system = &with->system;
    write_coefficients(&with->coefficients, (double[]){1 / length}, 1);
    submit_slab_combination(&with->coefficients, 0, with->spare, 1, with->residual);
    append(with, with->basis, k, with->spare);
    TRY(system->precondition(system->object, with->spare, with->correction));
    append(with, with->directions, k, with->correction);
    system->submit_product(system->object, with->correction, with->residual);
    orthogonalise(with, k + 1, with->triangle + start_of_column(k));
    return COPPICE_OK;
}

/* Leaves the element below the diagonal as it is, or zero if it is noise. */
static void rotate_column(const arnoldi *with, int k)
{
    double complex *column = with->triangle + start_of_column(k);
    with->lengths[k] = 0;
    for (int i = 0; i <= k + 1; i++) {
        with->lengths[k] = hypot(with->lengths[k], cabs(column[i]));
    }
    for (int i = 0; i < k; i++) {
        double complex upper = column[i];
        column[i] = conj(with->cosines[i]) * upper + with->sines[i] * column[i + 1];
        column[i + 1] = with->cosines[i] * column[i + 1] - with->sines[i] * upper;
    }
    double below = creal(column[k + 1]);
    double length = hypot(cabs(column[k]), below);
    with->cosines[k] = column[k] / length;
    with->sines[k] = below / length;
    column[k] = length;
    column[k + 1] = below > DBL_EPSILON * with->lengths[k] ? below : 0;
    with->remainder[k + 1] = -with->sines[k] * with->remainder[k];
    with->remainder[k] *= conj(with->cosines[k]);
}

/* Of the first `count` directions. Returns what rounding may add to the residual that they leave.
 */
static double find_shares(const arnoldi *with, int count)
{
    double complex *y = memcpy(with->shares, with->remainder, count * sizeof *y);
    double terms = 0;
    for (int j = count - 1; j >= 0; j--) {
        const double complex *column = with->triangle + start_of_column(j);
        y[j] /= creal(column[j]);
        for (int i = 0; i < j; i++) {
            y[i] -= column[i] * y[j];
        }
        terms += cabs(y[j]) * with->lengths[j];
    }
    return NOISE * terms;
}

/* The sum gains the directions times the real parts of their shares, or the imaginary ones. */
static void add_directions(const arnoldi *with, int count, bool are_imaginary, slab sum)
{
    for (int first = 0; first < count; first += with->width) {
        slab directions = columns_before(with, with->directions, first, count);
        double parts[SLAB_WIDTH];
        for (int i = 0; i < directions.columns; i++) {
            double complex share = with->shares[first + i];
            parts[i] = are_imaginary ? cimag(share) : creal(share);
        }
        write_coefficients(&with->coefficients, parts, directions.columns);
        submit_slab_combination(&with->coefficients, 1, sum, 1, directions);
    }
}

static void submit_correction(const arnoldi *with, int count)
{
    coppice_context *context = with->home.context;
    (void)find_shares(with, count);
    if (with->system.is_complex) {
        submit_slab_fill(context, with->spare, 0);
        add_directions(with, count, true, with->spare);
        submit_slab_map(context, with->correction, MAP_TIMES_I, with->spare, NULL);
    } else {
        submit_slab_fill(context, with->correction, 0);
    }
    add_directions(with, count, false, with->correction);
}

/* In a singular system the recurrence goes on gaining by ever larger shares, whose rounding loses
 * more. So the correction is that of the step which is best with its rounding counted. */
coppice_status run_cycle(arnoldi *with, cycle_goal goal, cycle_outcome *outcome)
{
    double length = slab_norm(&with->coefficients, with->residual);
    with->remainder[0] = length;
    double aim = fmax(goal.residual, goal.reduction * length);
    *outcome = (cycle_outcome){.first_residual = length, .last_residual = length};
    int best_count = 0;
    double best = length;
    for (int k = 0; k < smaller(goal.steps, with->most_steps) && isnormal(length) &&
                    cabs(with->remainder[k]) > aim && outcome->breakdown == NO_BREAKDOWN;
         k++) {
        TRY(extend_basis(with, k, length));
        outcome->steps++;
        rotate_column(with, k);
        length = creal(with->triangle[start_of_column(k) + k + 1]);
        double left = cabs(with->remainder[k + 1]);
        double noise = find_shares(with, k + 1);
        if (!(noise <= best)) {
            outcome->breakdown =
                isfinite(with->lengths[k]) ? DIRECTION_IS_NULL : DIRECTION_IS_NOT_FINITE;
        } else if (left + noise <= best) {
            best = left + noise;
            best_count = k + 1;
            outcome->last_residual = left;
        }
    }
    submit_correction(with, best_count);
    return COPPICE_OK;
}
