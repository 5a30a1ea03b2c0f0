check_PROGRAMS += tests/cg/suite
tests_cg_suite_SOURCES = \
    tests/cg/suite.c \
    tests/cg/cg.c \
    tests/cg/complex.c \
    tests/cg/functions.c \
    tests/cg/gmres.c \
    tests/cg/runs.c tests/cg/runs.h \
    tests/cg/systems.c
tests_cg_suite_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
tests_cg_suite_LDADD = $(cholesky_test_libraries)

check_PROGRAMS += tests/cg/faults
tests_cg_faults_SOURCES = \
    tests/cg/faults.c \
    tests/cg/runs.c \
    tests/faults/countdown.c \
    tests/support/parts.c
tests_cg_faults_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
tests_cg_faults_LDFLAGS = $(tests_faults_suite_LDFLAGS)
tests_cg_faults_LDADD = tests/cholesky/libchecks.la libcore.la $(CMOCKA_LIBS)
