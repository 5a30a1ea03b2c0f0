if HAVE_OPENMP
check_PROGRAMS += tests/guest/openmp
tests_guest_openmp_SOURCES = tests/guest/openmp.c
tests_guest_openmp_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
tests_guest_openmp_CFLAGS = $(AM_CFLAGS) $(OPENMP_CFLAGS)
tests_guest_openmp_LDADD = $(cholesky_test_libraries)
endif
