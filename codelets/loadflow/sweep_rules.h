/* The steps of an iteration. It is included once for each width of number, with
 *   REAL         a double, or a vector with a lane for each of several scenarios
 *   WIDTH        its lanes
 *   BITS         the same of 64-bit integers
 *   LARGER(a, b) of two BITS
 *   PAIR         a complex number of REALs
 *   NAMED(name)  to tell the functions apart
 *   RULE         their qualifiers
 *   WAIT(set)    a barrier for the threads that share a scenario */

typedef struct NAMED(state) {
    PAIR *power; /* drawn */
    PAIR *voltage;
    PAIR *current; /* from the parent */
    PAIR *loop_current;
    PAIR *loop_gap;
    PAIR *held_voltage;
    phasor *regulations; /* one for each lane, in turn */
} NAMED(state);

RULE NAMED(state) NAMED(view_state)(const feeder_shape *shape, void *base)
{
    NAMED(state) at;
    at.power = (PAIR *)base;
    at.voltage = at.power + shape->supplied;
    at.current = at.voltage + shape->supplied;
    at.loop_current = at.current + shape->supplied;
    at.loop_gap = at.loop_current + shape->loops;
    at.held_voltage = at.loop_gap + shape->loops;
    at.regulations = (phasor *)(at.held_voltage + shape->held);
    return at;
}

RULE regulation NAMED(regulation_of)(const feeder *net, const NAMED(state) * at, int l)
{
    return view_regulation(net, at->regulations + l * regulation_phasors(net->shape));
}

/* Keep the widest squared change, as bits: they order as the numbers do, with NaN on top. */
RULE void NAMED(note_change)(BITS *widest, const REAL *square)
{
    BITS bits;
    memcpy(&bits, square, sizeof bits);
    bits &= INT64_MAX;
    *widest = LARGER(bits, *widest);
}

/* *sum += factor * value */
RULE void NAMED(add_product)(PAIR *sum, double factor_re, double factor_im, const PAIR *value)
{
    sum->re += factor_re * value->re - factor_im * value->im;
    sum->im += factor_re * value->im + factor_im * value->re;
}

/* What the bus itself draws at its present voltage. */
RULE void NAMED(draw_current)(const feeder *net, const NAMED(state) * at, int32_t p)
{
    PAIR voltage = at->voltage[p];
    PAIR power = at->power[p];
    phasor shunt = net->shunt[p];
    REAL inverse = 1.0 / (voltage.re * voltage.re + voltage.im * voltage.im);
    REAL conductance = power.re * inverse + shunt.re;
    REAL susceptance = shunt.im - power.im * inverse;
    PAIR drawn = {conductance * voltage.re - susceptance * voltage.im,
                  conductance * voltage.im + susceptance * voltage.re};
    at->current[p] = drawn;
}

/* The backward step. Gathering keeps the order of the sum the same everywhere. */
RULE void NAMED(collect_currents)(const feeder *net, const NAMED(state) * at, int32_t p)
{
    feeder_node node = net->nodes[p];
    PAIR sum = at->current[p];
    for (int32_t child = node.first_child; child < node.first_child + node.children; child++) {
        PAIR next = at->current[child];
        sum.re += next.re;
        sum.im += next.im;
    }
    at->current[p] = sum;
}

/* The forward step. */
RULE void NAMED(drop_voltage)(const feeder *net, const NAMED(state) * at, int32_t p, BITS *widest)
{
    PAIR next = at->voltage[net->nodes[p].parent];
    PAIR current = at->current[p];
    PAIR before = at->voltage[p];
    phasor impedance = net->impedance[p];
    NAMED(add_product)(&next, -impedance.re, -impedance.im, &current);
    REAL change = (next.re - before.re) * (next.re - before.re) +
                  (next.im - before.im) * (next.im - before.im);
    NAMED(note_change)(widest, &change);
    at->voltage[p] = next;
}

/* The voltage that a forward sweep would give one bus. */
RULE void NAMED(voltage_ahead)(const feeder *net, const NAMED(state) * at, int32_t p, PAIR *voltage)
{
    memset(voltage, 0, sizeof *voltage);
    for (; p >= net->shape.slacks; p = net->nodes[p].parent) {
        NAMED(add_product)(voltage, -net->impedance[p].re, -net->impedance[p].im, &at->current[p]);
    }
    NAMED(add_product)(voltage, 1, 0, &at->voltage[p]);
}

RULE void NAMED(draw_from_slack)(const feeder *net, const NAMED(state) * at, int32_t p,
                                 double factor_re, double factor_im, const PAIR *current)
{
    for (; p >= 0; p = net->nodes[p].parent) {
        NAMED(add_product)(&at->current[p], factor_re, factor_im, current);
    }
}

RULE void NAMED(measure_loop_gap)(const feeder *net, const NAMED(state) * at, int32_t l)
{
    const feeder_loop *loop = &net->loops[l];
    PAIR near;
    PAIR far;
    NAMED(voltage_ahead)(net, at, loop->from, &near);
    NAMED(voltage_ahead)(net, at, loop->to, &far);
    PAIR gap = {-far.re, -far.im};
    NAMED(add_product)(&gap, loop->ratio.re, loop->ratio.im, &near);
    NAMED(add_product)(&gap, -loop->impedance.re, -loop->impedance.im, &at->loop_current[l]);
    at->loop_gap[l] = gap;
}

RULE void NAMED(circulate)(const feeder *net, const NAMED(state) * at, int32_t l,
                           const PAIR *current)
{
    const feeder_loop *loop = &net->loops[l];
    NAMED(add_product)(&at->loop_current[l], 1, 0, current);
    NAMED(draw_from_slack)(net, at, loop->from, loop->ratio.re, -loop->ratio.im, current);
    NAMED(draw_from_slack)(net, at, loop->to, -1, 0, current);
}

/* The forest is linear, so this closes the loops exactly for the currents that are drawn now. */
RULE void NAMED(close_loops)(const feeder *net, const NAMED(state) * at, thread_set threads)
{
    int32_t loops = net->shape.loops;
    for (int32_t l = threads.member; l < loops; l += threads.size) {
        NAMED(measure_loop_gap)(net, at, l);
    }
    WAIT(threads);
    /* The loops' paths to the slacks overlap, so one thread adds all the currents, in a fixed
     * order. */
    for (int32_t l = 0; l < loops && threads.member == 0; l++) {
        PAIR current;
        memset(&current, 0, sizeof current);
        for (int32_t k = 0; k < loops; k++) {
            phasor factor = net->loop_inverse[l * loops + k];
            NAMED(add_product)(&current, factor.re, factor.im, &at->loop_gap[k]);
        }
        NAMED(circulate)(net, at, l, &current);
    }
    WAIT(threads);
}

/* One step on the reactive power of the held buses. Each lane has its own buses at a limit. */
RULE void NAMED(hold_voltages)(const feeder *net, const NAMED(state) * at, thread_set threads,
                               BITS *widest)
{
    int32_t held = net->shape.held;
    double by_lane[WIDTH];
    for (int32_t h = threads.member; h < held; h += threads.size) {
        PAIR voltage;
        NAMED(voltage_ahead)(net, at, net->held[h].position, &voltage);
        at->held_voltage[h] = voltage;
        double wanted = net->held[h].voltage;
        /* Close to the difference of the magnitudes, without a square root. */
        REAL gap =
            (wanted * wanted - voltage.re * voltage.re - voltage.im * voltage.im) / (2 * wanted);
        memcpy(by_lane, &gap, sizeof gap);
        for (int l = 0; l < WIDTH; l++) {
            NAMED(regulation_of)(net, at, l).buses[h].gap = by_lane[l];
        }
    }
    WAIT(threads);
    for (int l = 0; l < WIDTH; l++) {
        by_lane[l] = regulate(net, NAMED(regulation_of)(net, at, l), threads);
    }
    REAL open_gap;
    memcpy(&open_gap, by_lane, sizeof open_gap);
    NAMED(note_change)(widest, &open_gap);
    for (int32_t h = 0; h < held && threads.member == 0; h++) {
        for (int l = 0; l < WIDTH; l++) {
            by_lane[l] = NAMED(regulation_of)(net, at, l).buses[h].step;
        }
        REAL supplied;
        memcpy(&supplied, by_lane, sizeof supplied);
        PAIR voltage = at->held_voltage[h];
        REAL factor = supplied / (voltage.re * voltage.re + voltage.im * voltage.im);
        PAIR current = {factor * voltage.re, factor * voltage.im};
        at->power[net->held[h].position].im -= supplied;
        NAMED(draw_from_slack)(net, at, net->held[h].position, 0, 1, &current);
    }
    WAIT(threads);
}

/* Between the backward and the forward sweep. `has_held` lets a kernel be compiled without that
 * part, and the registers that it takes. */
RULE void NAMED(compensate)(const feeder *net, const NAMED(state) * at, thread_set threads,
                            bool has_held, BITS *widest)
{
    for (int32_t l = threads.member; l < net->shape.loops; l += threads.size) {
        memset(&at->loop_current[l], 0, sizeof(PAIR));
    }
    if (net->shape.loops > 0) {
        NAMED(close_loops)(net, at, threads);
    }
    if (has_held) {
        NAMED(hold_voltages)(net, at, threads, widest);
    }
    /* The held buses' new currents have opened the loops again. */
    if (net->shape.loops > 0 && has_held) {
        NAMED(close_loops)(net, at, threads);
    }
    /* A slack's own load moves no voltage, so only its current shows one that is not finite. */
    for (int32_t p = threads.member; p < net->shape.slacks; p += threads.size) {
        REAL zero_or_nan = 0 * (at->current[p].re + at->current[p].im);
        NAMED(note_change)(widest, &zero_or_nan);
    }
}

#undef REAL
#undef WIDTH
#undef BITS
#undef LARGER
#undef PAIR
#undef NAMED
