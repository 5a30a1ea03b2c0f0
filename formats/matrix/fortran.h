/* Runs of numbers that are laid out by a Fortran format, such as (16I5) or (1P,4D20.12). Fields
 * may touch, so they cannot always be found by the blanks between them. */
#ifndef FORMATS_MATRIX_FORTRAN_H
#define FORMATS_MATRIX_FORTRAN_H

#include "formats/text/source.h"

enum { WIDEST_FIELD = 120 };

typedef struct fortran_format {
    int per_line;
    int margin;   /* columns before the first field */
    int width;    /* of a field, with any blanks that the format puts around it */
    int decimals; /* implied in a field that has no point */
    int scale;    /* the P factor, for a field that has no exponent */
} fortran_format;

/* Parse the next parenthesised format of the current line. */
coppice_status take_fortran_format(const source *input, const char **cursor, const char *what,
                                   fortran_format *format);

/* Start it with the first four fields. A run begins on a new line. */
typedef struct fortran_run {
    source *input;
    fortran_format format;
    const char *what; /* a plural, for messages */
    int64_t total;

    int64_t taken;
    int left_on_line;
    bool by_blanks; /* the line's fields are set apart by blanks, so columns need not be counted */
    const char *cursor;
    char field[WIDEST_FIELD + 1];
} fortran_run;

/* Put the next field, without its blanks, in `field`. */
coppice_status fortran_next_field(fortran_run *run);

/* The next field as a finite number, by Fortran's rules for input. */
coppice_status fortran_next_value(fortran_run *run, double *value);

#endif
