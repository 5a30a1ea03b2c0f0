/* Numbers in the cells of a table, where a comma or point may mark decimals or group thousands.
 * Cells that fit both are settled by other cells, or the file is refused. The cell that settles
 * them may come last, so no value can be trusted before check_decimal_marks. Pieces of a file
 * may be read apart, and their marks merged in the file's order. */
#ifndef FORMATS_TEXT_MARKS_H
#define FORMATS_TEXT_MARKS_H

#include "formats/text/fields.h"

/* The first place where something was seen; line 0 if it was not. */
typedef struct sighting {
    int64_t line;
    excerpt shown;
} sighting;

void note_sighting(sighting *first, const source *input, const char *text, size_t length);
void merge_sightings(sighting *first, const sighting *later);

typedef struct decimal_marks {
    sighting maybe_grouped; /* 1,234: about one or about a thousand */
    sighting decimal_comma; /* settles it */
    sighting point;
    bool point_is_decimal; /* unlike 1.234 between semicolons */
} decimal_marks;

/* The finite number in a cell of a row that `separator` parts. */
coppice_status take_cell_value(const source *input, char *text, size_t length, char separator,
                               decimal_marks *marks, double *value);

void merge_decimal_marks(decimal_marks *marks, const decimal_marks *later);

/* At the end of the file. */
coppice_status check_decimal_marks(const decimal_marks *marks, source *input);

#endif
