/* Numbers in cells, where a comma or a point may mark decimals or thousands. A cell that fits
 * both is read with the likely mark, or else as a decimal, and another cell must bear that out.
 * That cell may come last, so no value can be trusted before check_decimal_marks. Pieces of a file
 * may be read apart, and their marks merged in the file's order. */
#ifndef FORMATS_TABLE_NUMBERS_H
#define FORMATS_TABLE_NUMBERS_H

#include "formats/table/cells.h"
#include "formats/text/fields.h"

typedef struct cell_number {
    double value; /* NaN if the cell is no number */
    char mark;    /* of decimals, as far as it shows that; else 0 */
    bool is_grouped;
} cell_number;

/* `decimal` is the mark if it is known, and else 0. The text is changed meanwhile. */
cell_number number_in(cell content, char decimal);

/* Whether a number can have no other decimal mark, unlike 1,234. */
bool shows_mark(cell content, char mark);

/* The first place where something was seen; line 0 if it was not. */
typedef struct sighting {
    int64_t line;
    excerpt shown;
} sighting;

void note_sighting(sighting *first, int64_t line, const char *text, size_t length);

typedef struct decimal_marks {
    char known, likely; /* as stated, and as the first rows suggest; or 0 */
    sighting seen[2];   /* a point, a comma */
    bool is_borne_out[2];
} decimal_marks;

/* The finite number in a cell of a row that `separator` parts. */
coppice_status take_cell_value(const source *input, cell content, char separator,
                               decimal_marks *marks, double *value);

void merge_decimal_marks(decimal_marks *marks, const decimal_marks *later);
coppice_status check_decimal_marks(const decimal_marks *marks, source *input);

#endif
