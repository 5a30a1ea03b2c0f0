#include "tests/indefinite/scaling.h"

#include "tests/support/job.h"

#include <math.h>
#include <stdlib.h>

static scaling zero_scaling(int n)
{
    return (scaling){job_allocate(n, sizeof(double)), job_allocate(n, sizeof(double))};
}

void free_scaling(scaling *scales)
{
    free(scales->rows);
    free(scales->columns);
}

scaling draw_scaling(dice *random, const entry_list *a, double decades)
{
    scaling drawn = zero_scaling(a->rows);
    bool is_symmetric = a->symmetric || a->kind == SYMMETRIC_VALUES;
    for (int i = 0, width = value_width(a); i < a->rows; i += width) {
        double row = pow(10, draw_between(random, -decades, decades));
        double column = is_symmetric ? row : pow(10, draw_between(random, -decades, decades));
        drawn.rows[i] = drawn.rows[i + width - 1] = row;
        drawn.columns[i] = drawn.columns[i + width - 1] = column;
    }
    return drawn;
}

static double sum_of(double a, double b)
{
    return a + b;
}

/* Knight, Ruiz and Ucar's iteration, in the norm that `combine` gives. */
static scaling iterate(const entry_list *a, const scaling *drawn, int passes,
                       double (*combine)(double, double))
{
    scaling found = zero_scaling(a->rows);
    for (int i = 0; i < a->rows; i++) {
        found.rows[i] = drawn != NULL ? 1 / drawn->rows[i] : 1;
        found.columns[i] = drawn != NULL ? 1 / drawn->columns[i] : 1;
    }
    for (int pass = 0; pass < passes; pass++) {
        scaling norms = zero_scaling(a->rows);
        for (const entry *e = a->entries; e < a->entries + a->count; e++) {
            double size = fabs(e->value) * found.rows[e->row] * found.columns[e->column];
            norms.rows[e->row] = combine(norms.rows[e->row], size);
            norms.columns[e->column] = combine(norms.columns[e->column], size);
            if (a->symmetric && e->row != e->column) {
                norms.rows[e->column] = combine(norms.rows[e->column], size);
                norms.columns[e->row] = combine(norms.columns[e->row], size);
            }
        }
        for (int i = 0; i < a->rows; i++) {
            int first = i - i % value_width(a);
            found.rows[i] /= norms.rows[first] > 0 ? sqrt(norms.rows[first]) : 1;
            found.columns[i] /= norms.columns[first] > 0 ? sqrt(norms.columns[first]) : 1;
        }
        free_scaling(&norms);
    }
    return found;
}

scaling equilibration_of(const entry_list *a)
{
    return iterate(a, NULL, 12, fmax);
}

scaling balancing_of(const entry_list *a, const scaling *drawn)
{
    return iterate(a, drawn, 8, sum_of);
}

void apply_scaling(entry_list *a, scaling by)
{
    for (entry *e = a->entries; e < a->entries + a->count; e++) {
        e->value *= by.rows[e->row] * by.columns[e->column];
    }
}

double scaled_backward_error(const entry_list *a, scaling by, const double *b, const double *x,
                             int sides)
{
    /* Powers of two add no rounding. */
    scaling powers = zero_scaling(a->rows);
    for (int i = 0; i < a->rows; i++) {
        powers.rows[i] = exp2(round(log2(by.rows[i])));
        powers.columns[i] = exp2(round(log2(by.columns[i])));
    }
    entry_list scaled = copy_entries(a);
    apply_scaling(&scaled, powers);
    size_t count = (size_t)a->rows * sides;
    double *both = job_allocate(2 * count, sizeof *both);
    for (size_t e = 0; e < count; e++) {
        both[e] = b[e] * powers.rows[e % a->rows];
        both[count + e] = x[e] / powers.columns[e % a->rows];
    }
    double error = backward_error_of(&scaled, both, both + count, sides);
    free(both);
    free_scaling(&powers);
    free_entries(&scaled);
    return error;
}
