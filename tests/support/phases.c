#include "tests/support/phases.h"

#include "tests/support/job.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

double complex drawn_gaussian(dice *random)
{
    static const double complex quarters[] = {1, I, -1, -I};
    double complex value = 1 + (draw_below(random, 8) - 3) / 4.0 * I;
    return value * quarters[draw_below(random, 4)];
}

entry_list with_phases(dice *random, const entry_list *real, complex_kind kind, phasing how)
{
    double complex *rows = job_allocate((size_t)real->rows + real->columns, sizeof *rows);
    double complex *columns = rows + real->rows;
    for (int i = 0; i < real->rows; i++) {
        rows[i] = drawn_gaussian(random);
    }
    for (int j = 0; j < real->columns; j++) {
        columns[j] = kind == HERMITIAN_VALUES   ? conj(rows[j])
                     : kind == SYMMETRIC_VALUES ? rows[j]
                                                : drawn_gaussian(random);
    }
    entry_list listed = kind == GENERAL_VALUES ? general_form(real) : copy_entries(real);
    entry_list a = empty_complex(real->rows, real->columns, kind);
    for (const entry *e = listed.entries; e < listed.entries + listed.count; e++) {
        bool is_diagonal = e->row == e->column;
        double complex phase = 1;
        if (how == CONGRUENT) {
            phase = rows[e->row] * columns[e->column];
        } else if (!is_diagonal || kind != HERMITIAN_VALUES) {
            phase = how == FREE_PHASES ? cexp(draw_between(random, -M_PI, M_PI) * I)
                    : is_diagonal == (how == IMAGINARY_DIAGONAL) ? I
                                                                 : 1;
        }
        add_complex_entry(&a, e->row, e->column, e->value * phase);
    }
    free_entries(&listed);
    free(rows);
    return a;
}

void give_phases(dice *random, entry_list *a, complex_kind kind, phasing how)
{
    entry_list real = *a;
    *a = with_phases(random, &real, kind, how);
    free_entries(&real);
}
