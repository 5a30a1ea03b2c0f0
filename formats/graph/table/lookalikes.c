#include "formats/graph/table/lookalikes.h"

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

/* In UTF-8: a Latin letter with its accent, and a letter followed by a combining accent. */
static bool is_accent_in_two_forms(const unsigned char *joined, const unsigned char *apart)
{
    return *joined >= 0xC3 && *joined <= 0xC5 && joined[1] != '\0' && ascii_lower(*apart) >= 'a' &&
           ascii_lower(*apart) <= 'z' && apart[1] == 0xCC && apart[2] != '\0';
}

static bool look_alike(const char *first, const char *second)
{
    const unsigned char *a = (const unsigned char *)first;
    const unsigned char *b = (const unsigned char *)second;
    while (*a != '\0') {
        int longer_a = is_accent_in_two_forms(b, a);
        int longer_b = is_accent_in_two_forms(a, b);
        if (longer_a || longer_b) {
            a += 2 + longer_a;
            b += 2 + longer_b;
        } else if (ascii_lower(*a++) != ascii_lower(*b++)) {
            return false;
        }
    }
    return *b == '\0';
}

/* Only a small table is typed. In a large one, such as of words, both spellings are meant. */
static void warn_of_spellings(const graph_file *file)
{
    for (int64_t later = 2; later <= file->vertices; later++) {
        const char *name = coppice_names_get(file->names, later);
        for (int64_t vertex = 1; vertex < later && name[1] != '\0'; vertex++) {
            const char *earlier = coppice_names_get(file->names, vertex);
            if (look_alike(earlier, name)) {
                bool by_case = strlen(earlier) == strlen(name);
                warn_of_pair(file, earlier, name,
                             by_case ? "" : "; an accent is encoded in two ways");
                return;
            }
        }
    }
}

void warn_of_lookalikes(const graph_file *file)
{
    if (file->table.has_numbers) {
        warn_of_odd_numbers(file);
    } else if (file->vertices <= SEARCHED_VERTICES) {
        warn_of_spellings(file);
    }
}
