EXTRA_DIST += tests/manual/pages.py

check_PROGRAMS += tests/manual/calls
tests_manual_calls_SOURCES = tests/manual/calls.c
tests_manual_calls_LDADD = libcoppice.la -lm
