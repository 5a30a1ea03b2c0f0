/* The two ends of a scenario: from the caller's rows to a state, and from that to the results. */
#ifndef CODELETS_LOADFLOW_ENDS_H
#define CODELETS_LOADFLOW_ENDS_H

#include "codelets/loadflow/scenarios.h"
#include "codelets/loadflow/sweeps.h"

#include <math.h>

/* One scenario in a state that has several side by side. */
typedef struct lane {
    double *start;
    int width;
    int64_t scenario;
} lane;

RULE phasor read_lane(lane at, int64_t index)
{
    phasor value = {at.start[2 * index * at.width], at.start[(2 * index + 1) * at.width]};
    return value;
}

RULE void write_lane(lane at, int64_t index, phasor value)
{
    at.start[2 * index * at.width] = value.re;
    at.start[(2 * index + 1) * at.width] = value.im;
}

RULE double *row_of(const flow_job *job, int array, int64_t scenario)
{
    return (double *)(job->rows[array] + scenario * job->batch.arrays[array].row_bytes);
}

RULE phasor times(phasor a, phasor b)
{
    phasor product = {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
    return product;
}

RULE double squared(phasor a)
{
    return a.re * a.re + a.im * a.im;
}

RULE int32_t column_of(const flow_job *job, int array, int32_t p)
{
    return job->rows[array] == NULL ? -1
           : job->columns != NULL   ? job->columns[2 * p + array]
                                    : job->net.nodes[p].bus;
}

RULE phasor load_at(const flow_job *job, int64_t scenario, int32_t p)
{
    phasor base = job->net.load[p];
    /* A negative load is generation, which the scale leaves alone. */
    double scale = job->rows[SCALES] != NULL && base.re >= 0 ? *row_of(job, SCALES, scenario) : 1;
    phasor load = {scale * base.re, scale * base.im};
    double per_kw = 1 / job->net.shape.base_kw;
    int32_t active = column_of(job, LOADS_KW, p);
    int32_t reactive = column_of(job, LOADS_KVAR, p);
    if (active >= 0) {
        load.re = row_of(job, LOADS_KW, scenario)[active] * per_kw;
    }
    if (reactive >= 0) {
        load.im = row_of(job, LOADS_KVAR, scenario)[reactive] * per_kw;
    } else if (active >= 0) {
        /* With kW alone the bus keeps its power factor. */
        load.im = base.re != 0 ? load.re * base.im / base.re : base.im;
    }
    return load;
}

RULE void start_bus(const flow_job *job, lane at, int32_t p)
{
    const feeder *net = &job->net;
    bool is_slack = p < net->shape.slacks;
    phasor load = load_at(job, at.scenario, p);
    phasor power = {load.re - net->generation[p].re, load.im - net->generation[p].im};
    phasor voltage = {job->rows[SLACK_VOLTAGES] != NULL ? *row_of(job, SLACK_VOLTAGES, at.scenario)
                                                        : net->slacks[is_slack ? p : 0].voltage,
                      0};
    if (job->rows[START_VOLTAGES] != NULL && !is_slack) {
        const double *given = row_of(job, START_VOLTAGES, at.scenario) + 2L * net->nodes[p].bus;
        phasor ratio = net->ratio[p];
        phasor inverse = {ratio.re / squared(ratio), -ratio.im / squared(ratio)};
        phasor warm = {given[0], given[1]};
        /* What an earlier failure or an outage left is no start. */
        voltage = squared(warm) > 0.01 && squared(warm) < 100 ? times(warm, inverse) : voltage;
    }
    write_lane(at, p, power);
    write_lane(at, net->shape.supplied + p, voltage);
}

/* A summary whose voltages and loading are still squared, and whose powers are in pu. */
typedef coppice_flow_summary flow_tally;

RULE flow_tally empty_tally(void)
{
    flow_tally none = {COPPICE_OK, 0, -1, -1, 0, 0, INFINITY, -1, 0, -1, 0, 0};
    return none;
}

/* A tie goes to the lowest bus, so tallies merge to the same in any order. */
RULE void note_voltages(flow_tally *tally, double lowest, int32_t lowest_bus, double highest,
                        int32_t highest_bus)
{
    if (lowest < tally->lowest_pu ||
        (lowest == tally->lowest_pu && lowest_bus < tally->lowest_bus)) {
        tally->lowest_pu = lowest;
        tally->lowest_bus = lowest_bus;
    }
    if (highest > tally->highest_pu ||
        (highest == tally->highest_pu && highest_bus < tally->highest_bus)) {
        tally->highest_pu = highest;
        tally->highest_bus = highest_bus;
    }
}

RULE double higher(double a, double b)
{
    return a > b ? a : b;
}

RULE flow_tally merged_tallies(flow_tally a, flow_tally b)
{
    note_voltages(&a, b.lowest_pu, b.lowest_bus, b.highest_pu, b.highest_bus);
    a.buses_outside += b.buses_outside;
    a.branches_overloaded += b.branches_overloaded;
    a.loss_kw += b.loss_kw;
    a.loading_percent = higher(a.loading_percent, b.loading_percent);
    a.supply_kw += b.supply_kw;
    a.supply_kvar += b.supply_kvar;
    return a;
}

/* On a GPU the scenarios share the block, and a plain read spares those that set no record an
 * atomic. On cores no two tasks write one element at once. */
RULE void note_extreme(extreme_bits *so_far, double square, bool is_outside)
{
    unsigned long long bits = 0;
    memcpy(&bits, &square, sizeof bits);
#ifdef __CUDACC__
    if (~bits > so_far->lowest) {
        atomicMax(&so_far->lowest, ~bits);
    }
    if (bits > so_far->highest) {
        atomicMax(&so_far->highest, bits);
    }
    if (is_outside) {
        atomicAdd(&so_far->outside, 1ULL);
    }
#else
    so_far->lowest = ~bits > so_far->lowest ? ~bits : so_far->lowest;
    so_far->highest = bits > so_far->highest ? bits : so_far->highest;
    so_far->outside += is_outside;
#endif
}

RULE void report_bus(const flow_job *job, lane at, bool converged, int32_t p, flow_tally *tally)
{
    const feeder *net = &job->net;
    int32_t bus = net->nodes[p].bus;
    phasor voltage = {converged ? 0 : NAN, converged ? 0 : NAN};
    bool is_outside = false;
    if (converged && p < net->shape.supplied) {
        phasor scaled = read_lane(at, net->shape.supplied + p);
        voltage = times(scaled, net->ratio[p]);
        double square = squared(voltage);
        is_outside = (square < net->limits[p].lowest) | (square > net->limits[p].highest);
        tally->buses_outside += is_outside;
        note_voltages(tally, square, bus, square, bus);
        if (p < net->shape.slacks) {
            phasor current = read_lane(at, 2L * net->shape.supplied + p);
            tally->supply_kw += scaled.re * current.re;
            tally->supply_kvar -= scaled.re * current.im;
        }
    }
    if (job->rows[VOLTAGES] != NULL) {
        double *result = row_of(job, VOLTAGES, at.scenario) + 2L * bus;
        result[0] = voltage.re;
        result[1] = voltage.im;
    }
    if (job->extremes != NULL && converged) {
        note_extreme(&job->extremes[p], squared(voltage), is_outside);
    }
}

/* The square of the real current at a line's end, where `charging` is drawn besides. */
RULE double end_current(const feeder *net, lane at, int32_t p, phasor through, double charging,
                        phasor ratio)
{
    phasor voltage = times(read_lane(at, net->shape.supplied + p), ratio);
    through.re -= charging * voltage.im;
    through.im += charging * voltage.re;
    return squared(through) * squared(ratio) / squared(net->ratio[p]);
}

/* The same for the busier end of the line that feeds position p, or of a loop's behind those. */
RULE double line_current(const feeder *net, lane at, int32_t p, phasor through, double charging)
{
    int32_t l = p - net->shape.supplied;
    phasor one = {1, 0};
    return higher(end_current(net, at, l < 0 ? net->nodes[p].parent : net->loops[l].from, through,
                              charging, l < 0 ? one : net->loops[l].ratio),
                  end_current(net, at, l < 0 ? p : net->loops[l].to, through, -charging, one));
}

RULE void report_line(const flow_job *job, lane at, bool converged, int32_t k, flow_tally *tally)
{
    const feeder *net = &job->net;
    feeder_line line = net->lines[k];
    int32_t p = k + net->shape.slacks;
    int32_t l = p - net->shape.supplied;
    double square = converged ? 0 : NAN;
    double loss = square;
    if (converged && l < net->shape.loops) {
        phasor through = read_lane(at, 2L * net->shape.supplied + p); /* the loops' come next */
        bool is_wanted =
            line.per_rating > 0 || job->rows[CURRENTS] != NULL || job->extremes != NULL;
        square = is_wanted && line.charging != 0 ? line_current(net, at, p, through, line.charging)
                                                 : squared(through) * line.per_through;
        loss = (l < 0 ? net->impedance[p].re : net->loops[l].impedance.re) * squared(through);
        tally->loss_kw += loss;
        tally->branches_overloaded += square * line.per_rating > 1;
        tally->loading_percent =
            higher(tally->loading_percent, line.per_rating > 0 ? square * line.per_rating : -1);
    }
    if (job->rows[CURRENTS] != NULL) {
        row_of(job, CURRENTS, at.scenario)[line.branch] = sqrt(square);
    }
    if (job->rows[LOSSES] != NULL) {
        row_of(job, LOSSES, at.scenario)[line.branch] = loss * net->shape.base_kw;
    }
    if (job->extremes != NULL && converged) {
        note_extreme(&job->extremes[net->shape.buses + k], square, square * line.per_rating > 1);
    }
}

RULE void report_generator(const flow_job *job, lane at, regulation held, bool converged, int32_t g)
{
    const feeder *net = &job->net;
    const feeder_generator *own = &net->generators[g];
    int32_t side = own->side;
    double of_bus = 0;
    if (own->source >= net->shape.slacks) {
        side = held.buses[own->source - net->shape.slacks].side;
        of_bus = held.buses[own->source - net->shape.slacks].output;
    } else if (own->source >= 0) {
        of_bus = -read_lane(at, net->shape.supplied + own->source).re *
                 read_lane(at, 2L * net->shape.supplied + own->source).im;
    }
    double beyond = of_bus * net->shape.base_kw - own->rest_of_bus;
    double kvar = side > 0   ? own->limits.highest
                  : side < 0 ? own->limits.lowest
                             : own->rest + beyond * (beyond > 0 ? own->share_up : own->share_down);
    if (job->rows[GENERATOR_KVAR] != NULL) {
        row_of(job, GENERATOR_KVAR, at.scenario)[g] = converged ? within(kvar, own->limits) : NAN;
    }
    if (job->rows[GENERATOR_SIDES] != NULL) {
        ((int32_t *)job->rows[GENERATOR_SIDES])[at.scenario * net->shape.generators + g] =
            converged ? side : 0;
    }
}

RULE void write_summary(const flow_job *job, int64_t scenario, flow_tally all, bool converged,
                        int32_t iterations)
{
    double to_kw = converged ? job->net.shape.base_kw : NAN;
    all.status = converged ? COPPICE_OK : COPPICE_NO_CONVERGENCE;
    all.iterations = iterations;
    all.lowest_pu = converged ? sqrt(all.lowest_pu) : NAN;
    all.highest_pu = converged ? sqrt(all.highest_pu) : NAN;
    all.loading_percent = all.loading_percent >= 0 ? 100 * sqrt(all.loading_percent) : NAN;
    all.loss_kw *= to_kw;
    all.supply_kw *= to_kw;
    all.supply_kvar *= to_kw;
    *(flow_tally *)row_of(job, SUMMARIES, scenario) = all;
}

#endif
