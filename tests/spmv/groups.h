#ifndef TESTS_SPMV_GROUPS_H
#define TESTS_SPMV_GROUPS_H

#include "tests/spmv/rows.h"

extern const test_group products_group, conversion_group, public_group, wide_group, summers_group;

#endif
