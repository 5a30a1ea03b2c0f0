/* Options declared in tables, which give both their parsing and their help. */
#ifndef DRIVERS_OPTIONS_H
#define DRIVERS_OPTIONS_H

#include "drivers/report.h"

typedef enum input_file { OPERAND_FILE, SECOND_FILE, INPUT_FILES } input_file;

/* Exactly one of the seven targets is set. */
typedef struct option_spec {
    const char *name;
    char letter;
    const char *value; /* as help shows it; for a choice, the choices with | between them */
    const char *help;

    bool *flag;
    const char **text;
    int *choice;    /* the position among the choices, from 0 */
    int64_t *count; /* 1 .. 2^31 - 1 */
    int64_t *bytes; /* such as 512M or 1.5GiB */
    double *positive;
    uint64_t *seed; /* 0 .. 2^64 - 1 */

    bool names_second_file;
    /* The text, choice or count is an array by input_file, and the option sets the element of the
     * file that it follows, or else the operand's. */
    bool is_per_file;
} option_spec;

enum { OPTION_TABLES = 5 };

/* Tables end with a zeroed element, or are NULL. Gathers the operands in `argv`, from element 1. */
coppice_status parse_options(int argc, char **argv, const option_spec *const tables[OPTION_TABLES],
                             report *errors, int *operand_count);

void print_options(const option_spec *table);

#endif
