/* The public calls on a forest, but for its edges. */
#include "algorithms/forest/forest.h"

#include "algorithms/caller/deliver.h"
#include "runtime/call.h"
#include "runtime/status.h"

#include <stdlib.h>

void coppice_forest_free(coppice_forest *forest)
{
    if (forest != NULL) {
        coppice_context *context = forest->home.context;
        store_recycle(&forest->home);
        free(forest);
        finish_freeing(context);
    }
}

coppice_status coppice_forest_get_info(const coppice_forest *forest, coppice_forest_info *info)
{
    if (forest == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the forest is NULL");
    }
    return write_sized(info, &forest->info, sizeof *info, "coppice_forest_info");
}

coppice_status coppice_forest_get_labels(coppice_forest *forest, const coppice_integers *labels)
{
    if (forest == NULL) {
        return FAIL(COPPICE_INVALID_ARGUMENT, "the forest is NULL");
    }
    coppice_context *context = forest->home.context;
    return finish_call(context, deliver_words(context, forest->labels, forest->graph->vertices,
                                              forest->graph->base, "labels", labels));
}
