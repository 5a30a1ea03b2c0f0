check_PROGRAMS += tests/spmv/suite
tests_spmv_suite_SOURCES = \
    tests/spmv/conversion.c \
    tests/spmv/groups.h \
    tests/spmv/products.c \
    tests/spmv/public_matrices.c \
    tests/spmv/rows.c tests/spmv/rows.h \
    tests/spmv/suite.c \
    tests/spmv/summers.c \
    tests/spmv/wide.c
tests_spmv_suite_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
tests_spmv_suite_LDADD = tests/cholesky/libchecks.la libcore.la $(CMOCKA_LIBS)

check_PROGRAMS += tests/spmv/large
tests_spmv_large_CFLAGS = $(AM_CFLAGS) $(OPENMP_CFLAGS)
tests_spmv_large_LDADD = libcoppice.la
