#include "runtime/tasks/pages.h"

#include "runtime/tasks/loop.h"

#include <sys/mman.h>

enum { MOST_ARRAYS = 32 };

static coppice_status claim_page(void *object, portion part)
{
    const huge_pages *array = object;
    int64_t page = part.first;
    for (; page >= array->count; array++) {
        page -= array->count;
    }
#ifdef MADV_POPULATE_WRITE
    /* It changes no content. Where it fails, the page comes when it is touched. */
    (void)madvise(array->first + page * HUGE_PAGE, HUGE_PAGE, MADV_POPULATE_WRITE);
#endif
    return COPPICE_OK;
}

coppice_status claim_pages(coppice_context *context, arena *const *arenas)
{
    static const host_loop claiming = HOST_LOOP("claim pages", claim_page);
    huge_pages arrays[MOST_ARRAYS];
    int count = 0;
    for (; *arenas != NULL; arenas++) {
        if ((*arenas)->failed) {
            return COPPICE_OUT_OF_MEMORY;
        }
        count += take_new_pages(*arenas, arrays + count, MOST_ARRAYS - count);
    }
    int64_t pages = 0;
    for (int k = 0; k < count; k++) {
        pages += arrays[k].count;
    }
    return loop_members(context) > 1 ? run_loop(context, &claiming, arrays, pages, 1) : COPPICE_OK;
}
