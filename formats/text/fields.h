/* Taking numbers from a line, with a message for each way in which that fails.
 *
 * Each `take_` call advances `*cursor` past one field of the input's current line. `what` names
 * the field in messages. */
#ifndef FORMATS_TEXT_FIELDS_H
#define FORMATS_TEXT_FIELDS_H

#include "formats/text/source.h"

/* A whole number that is not negative; 12.0 and 1.2e1 are 12. */
coppice_status take_count(const source *input, const char **cursor, const char *what,
                          int64_t *count);

/* A count that can number rows, columns or vertices. */
coppice_status take_dimension(const source *input, const char **cursor, const char *what,
                              int64_t *dimension);

/* A whole number in 1..`last`. */
coppice_status take_index(const source *input, const char **cursor, const char *what, int64_t last,
                          int32_t *index);

/* A finite number. */
coppice_status take_value(const source *input, const char **cursor, double *value);

/* A finite number that ends the line, where a comma after its digits can only be a decimal one. */
coppice_status take_last_value(const source *input, const char **cursor, double *value);

/* To follow an excerpt that looks right on the screen, but has a character outside ASCII; or "". */
const char *character_hint(const char *field, size_t length);

/* Whether only separators or a comment remain. */
bool at_line_end(const char *cursor);
coppice_status expect_line_end(const source *input, const char *cursor, const char *expected);

/* Whether the first field is meant as a number, finite or not, rather than as a title. */
bool starts_with_number(const char *text);

/* In any case of its letters. The words are in lower case, and end with NULL. */
bool is_one_of(const char *text, size_t length, const char *const *words);

/* A usual way of saying that a number is missing. */
bool is_missing_value(const char *text, size_t length);

enum { MOST_TITLE_LINES = 100 };

/* Advance to the first record that starts with a number. It is an error if none comes soon. */
coppice_status skip_titles(source *input);

/* Say why the `length` bytes at `field` are not a finite number. */
coppice_status refuse_value(const source *input, const char *field, size_t length);

/* The start of a piece of input, safe to show in a message. */
typedef struct excerpt {
    char text[48];
} excerpt;

excerpt excerpt_of(const char *text, size_t length);
excerpt excerpt_of_all(const char *text);

#endif
