#include "tests/loadflow/newton.h"

#include <math.h>
#include <string.h>

enum { N = MOST_NEWTON_BUSES, MOST_STEPS = 30, MOST_SWITCHES = 1000 };

/* In pu. */
typedef struct model {
    const coppice_network *net;
    double complex admittance[N][N];
    double complex injected[N];
    double lowest[N];
    double highest[N];
} model;

static void add_generators(model *grid, double base_kw)
{
    const coppice_network *net = grid->net;
    bool is_listed[N] = {false};
    for (int g = 0; g < net->generators; g++) {
        int bus = net->generator_bus[g];
        double lowest = net->generator_is_off[g] ? 0 : net->generator_lowest_kvar[g] / base_kw;
        double highest = net->generator_is_off[g] ? 0 : net->generator_highest_kvar[g] / base_kw;
        double part = net->generator_part_kvar[g] / base_kw;
        is_listed[bus] = true;
        grid->lowest[bus] += lowest;
        grid->highest[bus] += highest;
        if (net->kind[bus] == COPPICE_LOAD_BUS) {
            grid->injected[bus] += I * (fmin(fmax(part, lowest), highest) - part);
        }
    }
    for (int bus = 0; bus < net->buses; bus++) {
        grid->lowest[bus] = is_listed[bus] ? grid->lowest[bus] : -INFINITY;
        grid->highest[bus] = is_listed[bus] ? grid->highest[bus] : INFINITY;
    }
}

static void build_model(model *grid)
{
    const coppice_network *net = grid->net;
    double base_kw = 1000 * net->base_mva;
    for (int k = 0; k < net->branches; k++) {
        int from = net->from[k];
        int to = net->to[k];
        double tap = net->tap[k] != 0 ? net->tap[k] : 1;
        double complex turns = tap * cexp(I * net->shift_degrees[k] * M_PI / 180);
        double complex series = 1 / (net->r_pu[k] + I * net->x_pu[k]);
        double complex own = series + I * net->charging_pu[k] / 2;
        grid->admittance[from][from] += own / (tap * tap);
        grid->admittance[from][to] -= series / conj(turns);
        grid->admittance[to][from] -= series / turns;
        grid->admittance[to][to] += own;
    }
    for (int bus = 0; bus < net->buses; bus++) {
        grid->admittance[bus][bus] += (net->shunt_kw[bus] - I * net->shunt_kvar[bus]) / base_kw;
        grid->injected[bus] = (net->generation_kw[bus] - net->load_kw[bus] +
                               I * (net->generation_kvar[bus] - net->load_kvar[bus])) /
                              base_kw;
    }
    add_generators(grid, base_kw);
}

static double complex current_into(const model *grid, const double complex *voltage, int bus)
{
    double complex sum = 0;
    for (int k = 0; k < grid->net->buses; k++) {
        sum += grid->admittance[bus][k] * voltage[k];
    }
    return sum;
}

/* A bus's two equations: their slopes by each voltage's two parts, and then their mismatch. */
static void linearise(const model *grid, newton_answer *at, int bus, double *first, double *second)
{
    const coppice_network *net = grid->net;
    int n = 2 * (int)net->buses;
    double complex own = at->voltage[bus];
    double complex current = current_into(grid, at->voltage, bus);
    double complex extra = own * conj(current) - grid->injected[bus];
    at->kvar[bus] = 1000 * net->base_mva * cimag(extra);
    bool is_slack = net->kind[bus] == COPPICE_SLACK_BUS;
    bool holds = net->kind[bus] == COPPICE_VOLTAGE_BUS && at->side[bus] == 0;
    for (int c = 0; c < n; c++) {
        double complex unit = c % 2 == 0 ? 1 : I;
        double complex moved = c / 2 == bus ? unit : 0;
        double complex slope =
            is_slack ? moved
                     : moved * conj(current) + own * conj(grid->admittance[bus][c / 2] * unit);
        first[c] = creal(slope);
        second[c] = holds ? 2 * creal(moved * conj(own)) : cimag(slope);
    }
    double limit = at->side[bus] > 0   ? grid->highest[bus]
                   : at->side[bus] < 0 ? grid->lowest[bus]
                                       : 0;
    first[n] = is_slack ? 0 : creal(extra);
    second[n] = is_slack ? 0
                : holds  ? pow(cabs(own), 2) - pow(net->voltage_pu[bus], 2)
                         : cimag(extra) - limit;
}

/* Leaves the solution in column n. */
static void eliminate(int n, double rows[][2 * N + 1])
{
    for (int c = 0; c < n; c++) {
        int best = c;
        for (int r = c; r < n; r++) {
            best = fabs(rows[r][c]) > fabs(rows[best][c]) ? r : best;
        }
        for (int k = n; k >= c; k--) {
            double scaled = rows[best][k] / rows[best][c];
            rows[best][k] = rows[c][k];
            rows[c][k] = scaled;
        }
        for (int r = 0; r < n; r++) {
            for (int k = n; k >= c && r != c; k--) {
                rows[r][k] -= rows[r][c] * rows[c][k];
            }
        }
    }
}

static bool converge(const model *grid, newton_answer *at)
{
    static double rows[2 * N][2 * N + 1];
    int n = 2 * (int)grid->net->buses;
    for (int step = 0; step < MOST_STEPS; step++) {
        for (int r = 0; r < n; r += 2) {
            linearise(grid, at, r / 2, rows[r], rows[r + 1]);
        }
        eliminate(n, rows);
        double moved = 0;
        for (int r = 0; r < n; r += 2) {
            at->voltage[r / 2] -= rows[r][n] + I * rows[r + 1][n];
            moved += hypot(rows[r][n], rows[r + 1][n]);
        }
        if (moved < 1e-11) {
            return true;
        }
    }
    return false;
}

/* Only the first that is wrong, which rules out going round in circles. */
static bool switch_a_bus(const model *grid, newton_answer *at)
{
    const coppice_network *net = grid->net;
    for (int bus = 0; bus < net->buses; bus++) {
        double given = at->kvar[bus] / (1000 * net->base_mva);
        int before = at->side[bus];
        if (net->kind[bus] == COPPICE_VOLTAGE_BUS && before == 0) {
            at->side[bus] = (given > grid->highest[bus]) - (given < grid->lowest[bus]);
        } else if (before * (cabs(at->voltage[bus]) - net->voltage_pu[bus]) > 0) {
            at->side[bus] = 0;
            at->returns++;
        }
        if (at->side[bus] != before) {
            return true;
        }
    }
    return false;
}

bool solve_by_newton(const coppice_network *net, newton_answer *answer)
{
    model grid = {.net = net};
    build_model(&grid);
    memset(answer, 0, sizeof *answer);
    for (int bus = 0; bus < net->buses; bus++) {
        answer->voltage[bus] =
            net->voltage_pu[bus] * cexp(I * net->angle_degrees[bus] * M_PI / 180);
    }
    for (int turn = 0; turn < MOST_SWITCHES && converge(&grid, answer); turn++) {
        if (!switch_a_bus(&grid, answer)) {
            return true;
        }
    }
    return false;
}
