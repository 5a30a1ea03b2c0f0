#include "codelets/pivoting/turns.h"

void turn_on_core(turn_arguments given, const column_turn *turns, double *x)
{
    for (int32_t c = 0; c < given.columns; c++, x += given.stride) {
        if (given.step == APPLY_SIGNS) {
            for (int32_t k = 0; k < given.rows; k++) {
                x[k] *= sign_of(&turns[k]);
            }
        } else {
            for (int32_t k = 0; k < given.rows; k += turns[k].width) {
                turn_window(turns + k, (sweep)given.step, x + k, 1);
            }
        }
    }
}

static void turn_cpu(const coppice_worker *self, void *const *data, const void *arguments)
{
    (void)self;
    const turn_task *given = arguments;
    turn_on_core(given->vectors, (const column_turn *)data[1] + given->first_turn, data[0]);
}

static const coppice_codelet turn_codelet = {"turn", turn_cpu, IF_CUDA(turn_cuda), .urgent = true};

void submit_turn(coppice_context *context, turn_step step, coppice_block *turns, int plane, array x,
                 coppice_order order)
{
    turn_task given = {{step, x.rows, x.columns, x.rows}, plane * x.rows};
    if (turns != NULL) {
        submit_task(context, &(coppice_task){&turn_codelet,
                                             {{x.data, COPPICE_READ_WRITE}, {turns, COPPICE_READ}},
                                             COPPICE_ARGUMENTS(given),
                                             .cost = {.bytes = (56.0 + 16 * x.columns) * x.rows},
                                             .order = order});
    }
}
