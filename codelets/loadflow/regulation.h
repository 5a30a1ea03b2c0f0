/* The reactive power of one scenario's held buses. A step asks the linear model of the unloaded
 * network for outputs at which each bus meets its set point, or falls short of it at a limit. An
 * active-set method finds them: a bus stops at the first limit that it meets, and leaves it when
 * its voltage would pass the set point. It needs RULE and WAIT, as sweep_rules.h does. */
#ifndef CODELETS_LOADFLOW_REGULATION_H
#define CODELETS_LOADFLOW_REGULATION_H

/* Rounding alone must not take a bus off its limit, to which it would return at once. */
#define LEAST_OVERSHOOT_PU 1e-13

enum { MOST_SWITCHES_PER_BUS = 8 };

typedef struct regulation {
    regulation_notes *notes;
    regulator *buses;
    /* By rows. It takes the rise in voltage of each free bus and the step of each at a limit, and
     * gives the step of the first kind and the rise of the second. */
    double *tableau;
} regulation;

RULE regulation view_regulation(const feeder *net, phasor *base)
{
    regulation at;
    at.notes = (regulation_notes *)base;
    at.buses = (regulator *)(at.notes + 1);
    /* Pivots change the tableau, so a scenario needs its own copy only if some bus has a limit. */
    at.tableau = net->shape.has_limits ? (double *)(at.buses + net->shape.held) : net->held_inverse;
    return at;
}

RULE void start_regulation(const feeder *net, regulation at, thread_set threads)
{
    int32_t held = net->shape.held;
    if (held > 0 && threads.member == 0) {
        regulation_notes fresh = {1, 0, 0, -1};
        *at.notes = fresh;
    }
    for (int32_t h = threads.member; h < held; h += threads.size) {
        regulator idle = {0, 0, 0, 0, 0, 0};
        idle.trial = within(0, net->held[h].output);
        at.buses[h] = idle;
    }
    for (int32_t e = threads.member; e < held * held && net->shape.has_limits; e += threads.size) {
        at.tableau[e] = net->held_inverse[e];
    }
}

/* A loaded network can answer several times as strongly as the model. Full steps would then swing
 * ever wider, and could come to rest at the wrong limit. So a step that overshot sets the gain to
 * the slope that it met, and one that fell short raises it again. */
RULE void adapt_gain(const feeder *net, regulation at)
{
    regulation_notes *notes = at.notes;
    double left = 0;
    for (int32_t h = 0; h < net->shape.held; h++) {
        left += at.buses[h].step * at.buses[h].gap;
    }
    double fitting = notes->expected / (notes->wanted - left);
    if (notes->wanted > 0 && left < -0.6 * notes->wanted) {
        interval lower = {notes->gain / 8, notes->gain};
        notes->gain = within(fitting, lower);
    } else if (notes->wanted > 0 && left > 0) {
        interval higher = {notes->gain, fmin(4 * notes->gain, 1.0)};
        notes->gain = left < notes->wanted ? within(fitting, higher) : higher.highest;
    }
}

RULE void find_responses(const feeder *net, regulation at, thread_set threads)
{
    int32_t held = net->shape.held;
    double gain = at.notes->gain;
    for (int32_t h = threads.member; h < held; h += threads.size) {
        double sum = 0;
        for (int32_t k = 0; k < held; k++) {
            const regulator *other = &at.buses[k];
            sum += at.tableau[h * held + k] *
                   (other->side != 0 ? other->trial - other->output : gain * other->gap);
        }
        at.buses[h].response = sum;
    }
}

/* Move the free buses towards their responses until one meets a limit. Returns that one, or -1. */
RULE int32_t advance_to_limit(const feeder *net, regulation at)
{
    int32_t stopped = -1;
    double reach = 1;
    for (int32_t h = 0; h < net->shape.held; h++) {
        const regulator *bus = &at.buses[h];
        double target = bus->output + bus->response;
        if (bus->side == 0 && side_beyond(target, net->held[h].output) != 0) {
            double part =
                (within(target, net->held[h].output) - bus->trial) / (target - bus->trial);
            stopped = stopped < 0 || part < reach ? h : stopped;
            reach = stopped == h ? part : reach;
        }
    }
    for (int32_t h = 0; h < net->shape.held; h++) {
        regulator *bus = &at.buses[h];
        double target = bus->output + bus->response;
        if (h == stopped) {
            bus->side = side_beyond(target, net->held[h].output);
            bus->trial = within(target, net->held[h].output);
        } else if (bus->side == 0) {
            bus->trial = within(bus->trial + reach * (target - bus->trial), net->held[h].output);
        }
    }
    return stopped;
}

/* Free the bus that its limit would take furthest past its set point. Returns that one, or -1.
 * Behind a series capacitor more output can lower the voltage, and such a bus would return at once.
 * It goes to its other limit, and the result is the number of buses. */
RULE int32_t leave_limit(const feeder *net, regulation at)
{
    int32_t freed = -1;
    double furthest = LEAST_OVERSHOOT_PU * at.notes->gain;
    for (int32_t h = 0; h < net->shape.held; h++) {
        const regulator *bus = &at.buses[h];
        double overshoot = bus->side * (bus->response - at.notes->gain * bus->gap);
        freed = overshoot > furthest ? h : freed;
        furthest = freed == h ? overshoot : furthest;
    }
    if (freed < 0) {
        return -1;
    }
    regulator *bus = &at.buses[freed];
    double other = within(-bus->side * (double)INFINITY, net->held[freed].output);
    if (at.tableau[freed * net->shape.held + freed] < 0 && isfinite(other)) {
        bus->side = -bus->side;
        bus->trial = other;
        return net->shape.held;
    }
    bus->side = 0;
    return freed;
}

/* Exchange what the tableau takes and gives for bus p: a step of Gauss and Jordan. */
RULE void pivot_on(const feeder *net, regulation at, thread_set threads, int32_t p)
{
    int32_t held = net->shape.held;
    double *pivot_row = at.tableau + (int64_t)p * held;
    double inverse = 1 / pivot_row[p];
    for (int32_t h = 0; h < held; h++) {
        double *row = at.tableau + (int64_t)h * held;
        for (int32_t k = threads.member; k < held && h != p; k += threads.size) {
            if (k != p) {
                row[k] -= row[p] * inverse * pivot_row[k];
            }
        }
    }
    WAIT(threads);
    for (int32_t h = threads.member; h < held; h += threads.size) {
        if (h == p) {
            pivot_row[p] = inverse;
        } else {
            at.tableau[h * held + p] *= inverse;
            pivot_row[h] *= -inverse;
        }
    }
    WAIT(threads);
}

/* Returns the square of the widest gap that no limit accounts for. */
RULE double take_steps(const feeder *net, regulation at)
{
    regulation_notes *notes = at.notes;
    double widest = 0;
    notes->wanted = notes->expected = 0;
    for (int32_t h = 0; h < net->shape.held; h++) {
        regulator *bus = &at.buses[h];
        bus->step = bus->trial - bus->output;
        bus->output = bus->trial;
        notes->wanted += bus->step * bus->gap;
        notes->expected += bus->step * (bus->side != 0 ? bus->response : notes->gain * bus->gap);
        double open = bus->side * bus->gap > 0 ? 0 : bus->gap * bus->gap;
        widest = open > widest ? open : widest;
    }
    return widest;
}

/* From the buses' gaps to their steps. The first member gets the result of take_steps, or infinity
 * if the search must go on in the next iteration; it alone may read the steps before a barrier. */
RULE double regulate(const feeder *net, regulation at, thread_set threads)
{
    if (threads.member == 0) {
        adapt_gain(net, at);
    }
    WAIT(threads);
    int32_t switched = 0;
    for (int32_t turn = 0; switched >= 0 && turn < MOST_SWITCHES_PER_BUS * net->shape.held;
         turn++) {
        find_responses(net, at, threads);
        WAIT(threads);
        if (threads.member == 0) {
            int32_t stopped = advance_to_limit(net, at);
            at.notes->switched = stopped >= 0 ? stopped : leave_limit(net, at);
        }
        WAIT(threads);
        switched = at.notes->switched;
        if (switched >= 0 && switched < net->shape.held) {
            pivot_on(net, at, threads, switched);
        }
    }
    double widest = threads.member == 0 ? take_steps(net, at) : 0;
    return switched >= 0 ? INFINITY : widest;
}

#endif
