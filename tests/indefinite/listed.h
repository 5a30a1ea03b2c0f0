/* The public matrices of a folder of $COPPICE_TEST_DATA, and the answers in its expected.tsv. */
#ifndef TESTS_INDEFINITE_LISTED_H
#define TESTS_INDEFINITE_LISTED_H

#include "tests/indefinite/solved.h"

/* For complex values, the determinant's argument stands in the place of its sign. */
enum { FILE_NAME, LOG_DETERMINANT = 4, DETERMINANT_SIGN, NEGATIVE = 7, ZERO, CONDITION, FIELDS };

/* `check` returns how many matrices it has checked, and this the sum. */
int check_each_line(const char *folder, int (*check)(char *const *fields));

entry_list read_listed(const char *folder, const char *file);

/* Analysed in a drawn style, by default or with many tiles and subtrees. */
factored listed_system(const char *name, const entry_list *a, bool has_small_pieces);

#endif
