/* Options declared in tables, which give both their parsing and their help. */
#ifndef DRIVERS_OPTIONS_H
#define DRIVERS_OPTIONS_H

#include "drivers/report.h"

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
} option_spec;

enum { OPTION_TABLES = 4 };

/* Tables end with a zeroed element, or are NULL. Moves the operands to the end of `argv`,
 * and gives the position of the first. */
coppice_status parse_options(int argc, char **argv, const option_spec *const tables[OPTION_TABLES],
                             report *errors, int *first_operand);

void print_options(const option_spec *table);

#endif
