#include "formats/graph/lookalikes.h"

#include "formats/text/lookalikes.h"
#include "runtime/call.h"

#include <stdio.h>

enum { SEARCHED_VERTICES = 1000 };

static void warn_of_pair(const graph_file *file, const char *a, const char *b, const char *hint)
{
    log_warning(file->context, "%s: names are text, so %s and %s are two vertices%s",
                file->input.name, excerpt_of_all(a).text, excerpt_of_all(b).text, hint);
}

/* A gap in a column of numbers is often spelt out, and makes pandas write the others as 5.0. */
static void warn_of_odd_numbers(const graph_file *file)
{
    static const char *const gaps[] = {"NaN",  "nan", "NA",   "N/A",   "n/a",     "NULL",   "null",
                                       "None", "inf", "#N/A", "#REF!", "#VALUE!", "#DIV/0!"};
    for (size_t k = 0; k < sizeof gaps / sizeof *gaps; k++) {
        if (vertex_named(file->names, gaps[k]) != 0) {
            log_warning(file->context, "%s: among numbers, \"%s\" was taken for a vertex's name",
                        file->input.name, gaps[k]);
        }
    }
    for (int64_t vertex = 1; vertex <= file->vertices && vertex <= SEARCHED_VERTICES; vertex++) {
        const char *name = coppice_names_get(file->names, vertex);
        char whole[24];
        int digits = (int)strspn(name, "0123456789");
        snprintf(whole, sizeof whole, "%.*s", digits, name);
        if (digits > 0 && strcmp(name + digits, ".0") == 0 &&
            vertex_named(file->names, whole) != 0) {
            warn_of_pair(file, name, whole, "");
            return;
        }
    }
}

static const char *name_from_zero(const void *names, int64_t k)
{
    return coppice_names_get(names, k + 1);
}

coppice_status warn_of_lookalikes(const graph_file *file)
{
    int64_t pair[2] = {-1, -1};
    if (file->table.has_numbers) {
        warn_of_odd_numbers(file);
    } else if (file->vertices <= SEARCHED_VERTICES) {
        /* Only a small table is typed. In a large one, such as of words, both spellings are meant.
         */
        TRY(find_lookalikes(name_from_zero, file->names, file->vertices, pair));
    }
    if (pair[0] >= 0) {
        const char *earlier = name_from_zero(file->names, pair[0]);
        const char *later = name_from_zero(file->names, pair[1]);
        warn_of_pair(file, earlier, later, lookalike_hint(earlier, later));
    }
    return COPPICE_OK;
}
