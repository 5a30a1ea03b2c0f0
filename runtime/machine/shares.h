/* From the owners' speeds to their shares of the work. */
#ifndef RUNTIME_MACHINE_SHARES_H
#define RUNTIME_MACHINE_SHARES_H

#include "runtime/machine/owners.h"

/* On entry each has the speeds that its rank measured: of a core, and of its GPU. `first_owner`
 * goes by rank. With `are_equal` the shares are so, whatever the speeds. */
void share_out(owner_info *owners, int count, const int *first_owner, bool are_equal);

/* share_among_few, for one of the `count` owners of a rank. */
double share_of_fastest(const owner_info *first, int count, const owner_info *owner, gpu_need gpus);

#endif
