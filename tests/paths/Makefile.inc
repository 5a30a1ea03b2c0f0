check_PROGRAMS += tests/paths/suite
tests_paths_suite_SOURCES = \
    tests/paths/suite.c \
    tests/paths/answers.c tests/paths/answers.h \
    tests/paths/cpu_against_cuda.c \
    tests/paths/expected.c \
    tests/paths/interface.c \
    tests/paths/known.c \
    tests/paths/random.c \
    tests/support/parts.c
tests_paths_suite_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
tests_paths_suite_LDFLAGS = $(AM_LDFLAGS) $(small_parts)
tests_paths_suite_LDADD = tests/cholesky/libchecks.la libcore.la $(CMOCKA_LIBS)
