/* Structures of springs and bars, whose matrices are singular until they are supported. */
#ifndef TESTS_CHOLESKY_STRUCTURES_H
#define TESTS_CHOLESKY_STRUCTURES_H

#include "tests/support/draw.h"
#include "tests/support/entries.h"

typedef enum structure { CHAIN, STAR, PLANE, SOLID, TRIANGLES, TRUSS, STRUCTURES } structure;

/* With 2 to about `unknowns` rows, and stiffnesses between 1 and `spread` that are uniform in their
 * logarithm. It is assembled member by member, with the rounding that this brings. */
entry_list draw_structure(dice *random, structure kind, int unknowns, double spread);

/* Ties the first point to the ground with a stiffness of 1. A truss could turn about one point, so
 * its last gets a roller too. */
void add_support(entry_list *a, structure kind);

/* Between unknowns i > j of a list that starts with its whole diagonal, in order. */
void add_spring(entry_list *a, int i, int j, double stiffness);

enum { TIED_SIDE = 6, TIED_ROWS = TIED_SIDE * TIED_SIDE };

/* A supported grid of unit springs, with a tie of that stiffness which holds two points apart. If
 * it `is_held`, as stiff a spring fixes one of them. `b` gets the load whose solution is `due`. */
entry_list tied_grid(double stiffness, bool is_held, double *b, double *due);

/* The same with loose ties of other kinds: penalties for x_i = w x_j + gap, with any w and gaps of
 * any size; or a row of springs that stiffen in steps. All is then given a drawn unit. */
entry_list draw_tied_grid(dice *random, double stiffness, double *b, double *due);

/* Relative, in the infinity norm. */
double error_of_tied_grid(const double *x, const double *due);

/* A beam with a deflection and a slope at each free node, from the clamped end on. */
entry_list cantilever(int elements, double length, double rigidity);

void scale_entries(entry_list *a, double factor);

/* To that many decimal digits, or to single precision for 0. */
void round_entries(entry_list *a, int digits);

#endif
