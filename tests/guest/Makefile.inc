if HAVE_OPENMP
check_PROGRAMS += tests/guest/openmp
tests_guest_openmp_SOURCES = tests/guest/openmp.c
tests_guest_openmp_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
tests_guest_openmp_CFLAGS = $(AM_CFLAGS) $(OPENMP_CFLAGS)
tests_guest_openmp_LDADD = $(cholesky_test_libraries)
endif

if HAVE_CUDA
check_PROGRAMS += tests/guest/mock_cuda
tests_guest_mock_cuda_SOURCES = tests/guest/mock_cuda.c tests/support/driver_calls.h
tests_guest_mock_cuda_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
tests_guest_mock_cuda_LDADD = $(cholesky_test_libraries)
endif
