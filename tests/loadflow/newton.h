/* A reference that shares nothing with the sweeps: Newton's method on the dense admittance matrix,
 * run again each time that one bus is put at a limit or taken off it. */
#ifndef TESTS_LOADFLOW_NEWTON_H
#define TESTS_LOADFLOW_NEWTON_H

#include <coppice.h>

#include <complex.h>
#include <stdbool.h>

enum { MOST_NEWTON_BUSES = 40 };

typedef struct newton_answer {
    double complex voltage[MOST_NEWTON_BUSES];
    double kvar[MOST_NEWTON_BUSES]; /* of a slack's or a voltage bus's generators */
    int side[MOST_NEWTON_BUSES];    /* as in generator_at_limit */
    int returns;                    /* how often a bus left a limit */
} newton_answer;

/* For a network with all its arrays, whose branches are closed and have impedance. */
bool solve_by_newton(const coppice_network *net, newton_answer *answer);

#endif
