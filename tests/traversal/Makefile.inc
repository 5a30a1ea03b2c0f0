check_PROGRAMS += tests/traversal/suite
tests_traversal_suite_SOURCES = \
    tests/traversal/suite.c \
    tests/traversal/answers.c tests/traversal/answers.h \
    tests/traversal/cpu_against_cuda.c \
    tests/traversal/expected.c \
    tests/traversal/interface.c \
    tests/traversal/known.c \
    tests/traversal/random.c \
    tests/support/parts.c
tests_traversal_suite_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
tests_traversal_suite_LDFLAGS = $(AM_LDFLAGS) $(small_parts)
tests_traversal_suite_LDADD = tests/cholesky/libchecks.la libcore.la $(CMOCKA_LIBS)
