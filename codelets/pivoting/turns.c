#include "codelets/pivoting/turns.h"

void turn_on_core(turn_arguments given, const column_turn *turns, scalar *x)
{
    for (int32_t c = 0; c < given.columns; c++, x += given.stride) {
        if (given.step == APPLY_SIGNS) {
            for (int32_t k = 0; k < given.rows; k++) {
                x[k] *= sign_of(&turns[k]);
            }
        } else {
            for (int32_t k = 0; k < given.rows; k += turns[k].width) {
                turn_window(turns + k, (sweep)given.step, ALONG_COLUMN, x + k, 1);
            }
        }
    }
}

#ifndef COMPUTES_IN_FLOAT /* vectors never are */
static void turn_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const turn_task *given = arguments;
    turn_on_core(given->vectors, (const column_turn *)data[1] + given->first_turn, data[0]);
}

const coppice_codelet turn_codelet = {"turn", turn_cpu, IF_CUDA(turn_cuda), .urgent = true};
#endif
