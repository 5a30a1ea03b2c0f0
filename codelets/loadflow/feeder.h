/* loadflow/ solves load-flow scenarios by backward and forward sweeps. sweep_rules.h has the steps,
 * once for cores and GPUs; scenarios.h and levels.h make tasks of them.
 *
 * A network as the sweeps see it: a forest whose buses lie level by level, each bus's children side
 * by side. Taps and shifts are taken out, by dividing each bus's voltage by a `ratio`, the product
 * of those between it and its slack; powers stay the same. All is in pu. */
#ifndef CODELETS_LOADFLOW_FEEDER_H
#define CODELETS_LOADFLOW_FEEDER_H

#include "runtime/tasks/task.h"

enum { MOST_BUSES = 10000000, MOST_LOOPS = 256, MOST_HELD_BUSES = 256 };

typedef struct __attribute__((aligned(16))) phasor {
    double re;
    double im;
} phasor;

typedef struct interval {
    double lowest;
    double highest;
} interval;

/* 1 above it, -1 below it, and otherwise 0. */
ON_HOST_AND_DEVICE static inline int32_t side_beyond(double value, interval range)
{
    return (value > range.highest) - (value < range.lowest);
}

ON_HOST_AND_DEVICE static inline double within(double value, interval range)
{
    return value > range.highest ? range.highest : value < range.lowest ? range.lowest : value;
}

typedef struct feeder_shape {
    int32_t buses;
    int32_t branches;
    int32_t supplied; /* the first positions */
    int32_t slacks;   /* the first of those */
    int32_t levels;
    int32_t loops;
    int32_t held;
    int32_t generators;
    bool has_limits; /* on the reactive power of some held bus */
    double base_kw;
} feeder_shape;

typedef struct __attribute__((aligned(16))) feeder_node {
    int32_t parent;
    int32_t first_child;
    int32_t children;
    int32_t bus; /* in the network */
} feeder_node;

/* The branches that feed the buses come first, in their order, then the loops', then the idle. */
typedef struct feeder_line {
    int32_t branch;
    double per_rating;  /* squared; 0 for none */
    double charging;    /* at one end */
    double per_through; /* squared: without charging, its real current over that of the sweeps */
} feeder_line;

/* A branch outside the forest: ratio U[from] - U[to] = impedance I. */
typedef struct feeder_loop {
    phasor impedance;
    phasor ratio;
    int32_t from;
    int32_t to;
} feeder_loop;

/* A slack, or a bus that holds its voltage. */
typedef struct set_point {
    double voltage;
    int32_t position;
    interval output; /* the reactive power that a held bus can give */
} set_point;

/* In kvar. It gives `rest`, and its share of what its source gives beyond `rest_of_bus`. */
typedef struct feeder_generator {
    interval limits;
    double rest;
    double rest_of_bus;
    double share_up;
    double share_down;
    int32_t source; /* the slacks count first, then the held buses; or -1 */
    int32_t side;   /* without a source: the limit that holds it back */
} feeder_generator;

typedef struct feeder {
    feeder_shape shape;
    feeder_node *nodes;
    phasor *impedance; /* to the parent */
    phasor *shunt;
    phasor *ratio;
    phasor *load;
    phasor *generation;
    interval *limits; /* of the voltage, squared */
    feeder_line *lines;
    feeder_loop *loops;
    set_point *slacks;
    set_point *held;
    feeder_generator *generators;
    phasor *loop_inverse; /* by rows: from the loops' voltage gaps to their currents */
    double *held_inverse; /* from the held buses' gaps to their reactive powers */
    int32_t *level_starts;
    int64_t bytes;
} feeder;

/* The next array of a block. With a NULL block only `used` has a meaning. */
static inline void *carve(char *base, int64_t *used, int64_t count, size_t size)
{
    void *start = (void *)((uintptr_t)base + (uintptr_t)*used);
    *used += (count * (int64_t)size + 31) / 32 * 32;
    return start;
}

#define CARVE(base, used, type, count) ((type *)carve((char *)(base), used, count, sizeof(type)))

static inline feeder view_feeder(feeder_shape shape, void *base)
{
    feeder net;
    net.shape = shape;
    net.bytes = 0;
    net.nodes = CARVE(base, &net.bytes, feeder_node, shape.buses);
    net.impedance = CARVE(base, &net.bytes, phasor, shape.supplied);
    net.shunt = CARVE(base, &net.bytes, phasor, shape.supplied);
    net.ratio = CARVE(base, &net.bytes, phasor, shape.supplied);
    net.load = CARVE(base, &net.bytes, phasor, shape.supplied);
    net.generation = CARVE(base, &net.bytes, phasor, shape.supplied);
    net.limits = CARVE(base, &net.bytes, interval, shape.supplied);
    net.lines = CARVE(base, &net.bytes, feeder_line, shape.branches);
    net.loops = CARVE(base, &net.bytes, feeder_loop, shape.loops);
    net.slacks = CARVE(base, &net.bytes, set_point, shape.slacks);
    net.held = CARVE(base, &net.bytes, set_point, shape.held);
    net.generators = CARVE(base, &net.bytes, feeder_generator, shape.generators);
    net.loop_inverse = CARVE(base, &net.bytes, phasor, (int64_t)shape.loops * shape.loops);
    net.held_inverse = CARVE(base, &net.bytes, double, (int64_t)shape.held *shape.held);
    net.level_starts = CARVE(base, &net.bytes, int32_t, shape.levels + 1);
    return net;
}

/* A held bus in one scenario; see regulation.h. */
typedef struct regulator {
    double output;   /* its reactive power */
    double step;     /* the latest change in that */
    double trial;    /* the output that the search has reached */
    double gap;      /* from its voltage up to the set point */
    double response; /* its row of the tableau's product */
    int32_t side;    /* 1 at its highest output, -1 at its lowest, and 0 while it is free */
} regulator;

typedef struct regulation_notes {
    double gain;      /* the part of each gap that a step aims to close */
    double wanted;    /* the latest steps times the gaps before them, in sum */
    double expected;  /* the same for the rises that the model foresaw */
    int32_t switched; /* the result of the last advance_to_limit or leave_limit */
} regulation_notes;

ON_HOST_AND_DEVICE static inline int64_t regulation_phasors(feeder_shape shape)
{
    size_t held = (size_t)shape.held;
    size_t bytes = sizeof(regulation_notes) + held * sizeof(regulator) +
                   (shape.has_limits ? held * held * sizeof(double) : 0);
    return held > 0 ? (int64_t)((bytes + sizeof(phasor) - 1) / sizeof(phasor)) : 0;
}

/* The phasors of one scenario's state: for each bus its power, voltage and current, and what the
 * compensation needs. */
ON_HOST_AND_DEVICE static inline int64_t state_phasors(feeder_shape shape)
{
    return 3 * (int64_t)shape.supplied + 2 * (int64_t)shape.loops + shape.held +
           regulation_phasors(shape);
}

/* Fill in the two inverses, on the host. Refuses a network for which one does not exist. */
coppice_status prepare_compensation(const feeder *net);

#endif
