#include "tests/cholesky/structures.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct builder {
    dice *random;
    double spread;
    entry_list a;   /* starts with the diagonal; for a truss, then with each point's x-y entry */
    double *places; /* of a truss's points */
} builder;

static void add_member(builder *with, int i, int j)
{
    double stiffness = pow(with->spread, draw_between(with->random, 0, 1));
    int freedoms = with->places != NULL ? 2 : 1;
    double along[2] = {1, 0};
    for (int d = 0; d < 2 && with->places != NULL; d++) {
        along[d] = with->places[2 * i + d] - with->places[2 * j + d];
    }
    for (int r = 0; r < freedoms; r++) {
        for (int c = 0; c < freedoms; c++) {
            double value = stiffness * (along[r] * along[c]) / pow(hypot(along[0], along[1]), 2);
            add_entry(&with->a, freedoms * i + r, freedoms * j + c, -value);
            if (r >= c) {
                with->a.entries[r == c ? freedoms * i + r : with->a.rows + i].value += value;
                with->a.entries[r == c ? freedoms * j + r : with->a.rows + j].value += value;
            }
        }
    }
}

static void join_points(builder *with, structure kind, int side, int points)
{
    for (int i = 0; i < points; i++) {
        bool has_right = (i + 1) % side != 0;
        bool has_next_row = i / side % side + 1 < side && i + side < points;
        if (has_right) {
            add_member(with, kind == STAR ? 0 : i, i + 1);
        }
        if (has_next_row) {
            add_member(with, i, i + side);
        }
        if (kind == SOLID && i + side * side < points) {
            add_member(with, i, i + side * side);
        }
        if (kind >= TRIANGLES && has_right && has_next_row) {
            int flip = draw_below(with->random, 2);
            add_member(with, i + flip, i + side + 1 - flip);
        }
    }
}

entry_list draw_structure(dice *random, structure kind, int unknowns, double spread)
{
    int dimensions = kind <= STAR ? 1 : kind == SOLID ? 3 : 2;
    int freedoms = kind == TRUSS ? 2 : 1;
    int side = (int)fmax(2, pow((double)unknowns / freedoms, 1.0 / dimensions) + 1e-9);
    int points = (int)lround(pow(side, dimensions));
    builder with = {random, spread, empty_symmetric(points * freedoms), NULL};
    for (int i = 0; i < with.a.rows; i++) {
        add_entry(&with.a, i, i, 0);
    }
    if (kind == TRUSS) {
        with.places = draw_values(random, 2 * (size_t)points);
        for (int i = 0; i < points; i++) {
            add_entry(&with.a, 2 * i + 1, 2 * i, 0);
            div_t place = div(i, side);
            with.places[2L * i] += 5 * place.rem;
            with.places[2L * i + 1] += 5 * place.quot;
        }
    }
    join_points(&with, kind, side, points);
    free(with.places);
    return with.a;
}

void add_support(entry_list *a, structure kind)
{
    *value_at(a, 0, 0) += 1;
    const int more[] = {1, a->rows - 1};
    for (int k = 0; k < 2 && kind == TRUSS; k++) {
        *value_at(a, more[k], more[k]) += 1;
    }
}

void add_spring(entry_list *a, int i, int j, double stiffness)
{
    add_entry(a, i, j, -stiffness);
    a->entries[i].value += stiffness;
    a->entries[j].value += stiffness;
}

entry_list tied_grid(double stiffness, bool is_held, double *b, double *due)
{
    enum { ONE = 22, OTHER = 7 };
    entry_list a = empty_symmetric(TIED_ROWS);
    for (int i = 0; i < TIED_ROWS; i++) {
        add_entry(&a, i, i, i < TIED_SIDE);
        due[i] = 1 + i * i % 7 / 8.0;
        b[i] = i < TIED_SIDE ? due[i] : 0;
    }
    for (int i = 1; i < TIED_ROWS; i++) {
        int ends[3] = {i % TIED_SIDE > 0 ? i - 1 : -1, i - TIED_SIDE, i == ONE ? OTHER : -1};
        for (int e = 0; e < 3; e++) {
            if (ends[e] >= 0) {
                double spring = e == 2 ? stiffness : 1;
                add_spring(&a, i, ends[e], spring);
                b[i] += spring * (due[i] - due[ends[e]]);
                b[ends[e]] -= spring * (due[i] - due[ends[e]]);
            }
        }
    }
    a.entries[ONE].value += is_held ? stiffness : 0;
    b[ONE] += is_held ? stiffness * due[ONE] : 0;
    return a;
}

/* Of stiffness (x_i - w x_j)^2, with the load that keeps `due` the solution. */
static void add_relation(entry_list *a, entry at, double stiffness, double *b, const double *due)
{
    double w = at.value;
    double force = stiffness * (due[at.row] - w * due[at.column]);
    *value_at(a, at.row, at.row) += stiffness;
    *value_at(a, at.column, at.column) += stiffness * w * w;
    if (at.row == at.column + 1) {
        *value_at(a, at.row, at.column) -= stiffness * w;
    } else {
        add_entry(a, at.row, at.column, -stiffness * w);
    }
    b[at.row] += force;
    b[at.column] -= w * force;
}

entry_list draw_tied_grid(dice *random, double stiffness, double *b, double *due)
{
    entry_list a = tied_grid(0, false, b, due);
    bool has_steps = draw_one_in(random, 4);
    int ties = has_steps ? TIED_SIDE - 1 : 1 + draw_below(random, TIED_SIDE);
    entry at[TIED_SIDE];
    for (int t = 0; t < ties; t++) {
        double w = (double[]){1, -1, draw_between(random, -3, 3)}[draw_below(random, 3)];
        at[t] = has_steps ? (entry){2 * TIED_SIDE + t + 1, 2 * TIED_SIDE + t, 1}
                          : (entry){TIED_ROWS - 1 - t, TIED_SIDE + t, w};
        due[at[t].row] = at[t].value * due[at[t].column] + pow(1e-3, draw_below(random, 4));
    }
    double *load = product_of(&a, due, 1);
    memcpy(b, load, TIED_ROWS * sizeof *b);
    free(load);
    for (int t = 0; t < ties; t++) {
        add_relation(&a, at[t], pow(stiffness, has_steps ? 1 - abs(t - 2) / 3.0 : 1), b, due);
    }
    double unit = (double[]){1, 1, 1e-170, 1e170}[draw_below(random, 4)];
    scale_entries(&a, unit);
    for (int i = 0; i < TIED_ROWS; i++) {
        b[i] *= unit;
    }
    return a;
}

double error_of_tied_grid(const double *x, const double *due)
{
    double error = 0;
    double size = 0;
    for (int i = 0; i < TIED_ROWS; i++) {
        error = fabs(x[i] - due[i]) <= error ? error : fabs(x[i] - due[i]);
        size = fmax(size, fabs(due[i]));
    }
    return error / size;
}

void scale_entries(entry_list *a, double factor)
{
    for (int64_t e = 0; e < a->count; e++) {
        a->entries[e].value *= factor;
    }
}

void round_entries(entry_list *a, int digits)
{
    for (int64_t e = 0; e < a->count; e++) {
        char text[32];
        snprintf(text, sizeof text, "%.*g", digits, a->entries[e].value);
        a->entries[e].value = digits > 0 ? strtod(text, NULL) : (float)a->entries[e].value;
    }
}

entry_list cantilever(int elements, double length, double rigidity)
{
    double h = length / elements;
    double k = rigidity / (h * h * h);
    entry_list a = empty_symmetric(2 * elements);
    for (int i = 0; i < a.rows; i += 2) {
        double sides = i + 2 < a.rows ? 2 : 1;
        add_entry(&a, i, i, sides * 12 * k);
        add_entry(&a, i + 1, i, (sides - 2) * 6 * h * k);
        add_entry(&a, i + 1, i + 1, sides * 4 * h * h * k);
        for (int e = 0; e < 4 && i > 0; e++) {
            add_entry(&a, i + e / 2, i - 2 + e % 2,
                      (double[]){-12, -6 * h, 6 * h, 2 * h * h}[e] * k);
        }
    }
    return a;
}
