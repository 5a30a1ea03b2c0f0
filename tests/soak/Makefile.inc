check_PROGRAMS += tests/soak/rounds
tests_soak_rounds_SOURCES = tests/soak/rounds.c
tests_soak_rounds_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
tests_soak_rounds_LDADD = tests/indefinite/libchecks.la $(cholesky_test_libraries)

EXTRA_DIST += tests/soak/soak.py
