/* A script's tokens (script_tokens.c) and expressions (script_expressions.c). No call returns a
 * status. The first failure is kept in the script, which from then on seems to be at its end, so
 * every loop over tokens stops. */
#ifndef FORMATS_NETWORK_SCRIPT_TEXT_H
#define FORMATS_NETWORK_SCRIPT_TEXT_H

#include "formats/network/script.h"

typedef struct script_name {
    char text[128];
} script_name;

/* Keep the first failure; the message is set already. */
void stop_script(script *text, coppice_status status);

#define REFUSE(text, ...)                                                                          \
    ((text)->status == COPPICE_OK ? stop_script(text, MALFORMED((text)->input, __VA_ARGS__))       \
                                  : (void)0)

/* Say that the text here is not understood. */
void refuse_here(script *text);

void next_script_line(script *text);

/* The next character after blanks, comments and continuations: '\n' at a line's end, and '\0' at
 * the file's. */
char peek(script *text);

/* Pass over it if it is next. */
bool take(script *text, char mark);
void expect(script *text, char mark);

/* With its fields, such as mpc.bus; empty if none is next. */
script_name take_name(script *text);

double take_literal(script *text);
void skip_string(script *text);

static inline value single_value(double number)
{
    return (value){1, 1, .single = number};
}

static inline void set_cell(value *matrix, int64_t index, double number)
{
    *(matrix->cells != NULL ? &matrix->cells[index] : &matrix->single) = number;
}

/* Of the cell that element `row` of one subscript and element `column` of another name. */
static inline int64_t place_in(const value *whole, const value *rows, int64_t row,
                               const value *columns, int64_t column)
{
    return ((int64_t)cell_of(rows, row) - 1) * whole->columns + (int64_t)cell_of(columns, column) -
           1;
}

/* So that a short file cannot take long, or much memory. */
void spend_allowance(script *text, int64_t rows, int64_t columns);

/* It lasts for the statement. */
value own_copy(script *text, value given);

value take_expression(script *text);

/* A list of whole numbers within the extent, or a colon for all. */
value take_subscript(script *text, int64_t extent);

#endif
