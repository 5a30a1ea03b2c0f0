check_PROGRAMS += tests/chain/suite
tests_chain_suite_SOURCES = \
    tests/chain/suite.c \
    tests/chain/chains.c tests/chain/chains.h \
    tests/chain/cpu_against_cuda.c \
    tests/chain/interface.c \
    tests/chain/random.c \
    tests/chain/texts.c
tests_chain_suite_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
tests_chain_suite_LDADD = $(cholesky_test_libraries)
