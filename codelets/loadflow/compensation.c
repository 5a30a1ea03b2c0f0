/* The matrices of the compensation, found by sending a unit current through each of its ports. */
#include "codelets/loadflow/sweeps.h"

#include "runtime/status.h"

#include <lapacke.h>
#include <math.h>

/* Only the ports' paths to their slacks carry current. */
static void clear_path(const feeder *net, const one_state *at, int32_t p)
{
    for (; p >= 0; p = net->nodes[p].parent) {
        at->current[p] = (phasor){0, 0};
    }
}

static void clear_loop(const feeder *net, const one_state *at, int32_t l)
{
    at->loop_current[l] = (phasor){0, 0};
    clear_path(net, at, net->loops[l].from);
    clear_path(net, at, net->loops[l].to);
}

/* The inverse of a transpose is the transposed inverse, so the layout does not matter. False if it
 * is singular beside `size`, that of the impedances which it is made from. */
static bool invert(int32_t n, const phasor *matrix, phasor *inverse, double size, arena *memory)
{
    phasor *factors = NEW(memory, phasor, (int64_t)n * n);
    lapack_int *pivots = NEW(memory, lapack_int, n);
    if (memory->failed) {
        return false;
    }
    memcpy(factors, matrix, (size_t)n * n * sizeof *matrix);
    for (int32_t e = 0; e < n * n; e++) {
        inverse[e] = (phasor){e % (n + 1) == 0, 0};
    }
    bool exists = LAPACKE_zgesv_work(LAPACK_COL_MAJOR, n, n, (lapack_complex_double *)factors, n,
                                     pivots, (lapack_complex_double *)inverse, n) == 0;
    for (int32_t e = 0; e < n * n; e++) {
        exists &= hypot(inverse[e].re, inverse[e].im) * size < 1e13;
    }
    return exists;
}

static bool invert_loops(const feeder *net, const one_state *at, arena *memory)
{
    int32_t loops = net->shape.loops;
    double size = 0;
    for (int32_t l = 0; l < loops; l++) {
        one_circulate(net, at, l, &(phasor){-1, 0});
        for (int32_t k = 0; k < loops; k++) {
            one_measure_loop_gap(net, at, k);
            net->loop_inverse[k * loops + l] = at->loop_gap[k];
            size = fmax(size, hypot(at->loop_gap[k].re, at->loop_gap[k].im));
        }
        clear_loop(net, at, l);
    }
    return loops == 0 || invert(loops, net->loop_inverse, net->loop_inverse, size, memory);
}

static bool invert_held(const feeder *net, const one_state *at, phasor *slopes, arena *memory)
{
    int32_t held = net->shape.held;
    double size = 0;
    for (int32_t h = 0; h < held; h++) {
        one_draw_from_slack(net, at, net->held[h].position, 0, 1, &(phasor){1, 0});
        one_close_loops(net, at, ALONE);
        for (int32_t k = 0; k < held; k++) {
            phasor rise;
            one_voltage_ahead(net, at, net->held[k].position, &rise);
            slopes[k * held + h] = (phasor){rise.re, 0};
            size = fmax(size, hypot(rise.re, rise.im));
        }
        clear_path(net, at, net->held[h].position);
        for (int32_t l = 0; l < net->shape.loops; l++) {
            clear_loop(net, at, l);
        }
    }
    bool exists = held == 0 || invert(held, slopes, slopes, size, memory);
    for (int32_t e = 0; e < held * held; e++) {
        net->held_inverse[e] = slopes[e].re * net->held[e / held].voltage;
    }
    return exists;
}

coppice_status prepare_compensation(const feeder *net)
{
    if (net->shape.loops + net->shape.held == 0) {
        return COPPICE_OK;
    }
    arena memory = {0};
    phasor *space = NEW(&memory, phasor, state_phasors(net->shape));
    phasor *slopes = NEW(&memory, phasor, (int64_t)net->shape.held * net->shape.held);
    const char *fault = NULL;
    if (!memory.failed) {
        one_state at = one_view_state(&net->shape, space);
        fault = !invert_loops(net, &at, &memory)
                    ? "a closed loop has no impedance, so its current is not defined"
                : !invert_held(net, &at, slopes, &memory)
                    ? "a voltage-controlled bus has no reactance between it and a slack or another "
                      "such bus"
                    : NULL;
    }
    bool lacks_memory = memory.failed;
    arena_release(&memory);
    return lacks_memory    ? COPPICE_OUT_OF_MEMORY
           : fault != NULL ? FAIL(COPPICE_UNSUPPORTED, "%s", fault)
                           : COPPICE_OK;
}
