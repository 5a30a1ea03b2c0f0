check_LTLIBRARIES += tests/formats/libsupport.la
tests_formats_libsupport_la_SOURCES = tests/formats/support.c tests/formats/support.h
tests_formats_libsupport_la_CFLAGS = $(formats_test_flags)
formats_test_flags = $(AM_CFLAGS) $(CMOCKA_CFLAGS)
formats_test_libraries = tests/formats/libsupport.la libcore.la $(CMOCKA_LIBS)

EXTRA_DIST += tests/formats/comma-locale.sh

check_PROGRAMS += tests/formats/boeing
tests_formats_boeing_CFLAGS = $(formats_test_flags)
tests_formats_boeing_LDADD = $(formats_test_libraries)

check_PROGRAMS += tests/formats/checker
tests_formats_checker_CFLAGS = $(formats_test_flags)
tests_formats_checker_LDADD = $(formats_test_libraries)

check_PROGRAMS += tests/formats/complex
tests_formats_complex_CFLAGS = $(formats_test_flags)
tests_formats_complex_LDADD = $(formats_test_libraries)

check_PROGRAMS += tests/formats/generate
tests_formats_generate_CFLAGS = $(formats_test_flags)
tests_formats_generate_LDADD = $(formats_test_libraries)

check_PROGRAMS += tests/formats/host_locale
tests_formats_host_locale_CFLAGS = $(formats_test_flags)
tests_formats_host_locale_LDADD = $(formats_test_libraries)

check_PROGRAMS += tests/formats/lookalikes
tests_formats_lookalikes_CFLAGS = $(formats_test_flags)
tests_formats_lookalikes_LDADD = $(formats_test_libraries)

check_PROGRAMS += tests/formats/market
tests_formats_market_CFLAGS = $(formats_test_flags)
tests_formats_market_LDADD = $(formats_test_libraries)

check_PROGRAMS += tests/formats/numbers
tests_formats_numbers_CFLAGS = $(formats_test_flags)
tests_formats_numbers_LDADD = $(formats_test_libraries)

check_PROGRAMS += tests/formats/petsc
tests_formats_petsc_CFLAGS = $(formats_test_flags)
tests_formats_petsc_LDADD = $(formats_test_libraries)

check_PROGRAMS += tests/formats/public_data
tests_formats_public_data_CFLAGS = $(formats_test_flags)
tests_formats_public_data_LDADD = $(formats_test_libraries)

check_PROGRAMS += tests/formats/rmat
tests_formats_rmat_CFLAGS = $(formats_test_flags)
tests_formats_rmat_LDADD = $(formats_test_libraries)

check_PROGRAMS += tests/formats/signatures
tests_formats_signatures_CFLAGS = $(formats_test_flags)
tests_formats_signatures_LDADD = $(formats_test_libraries)

check_PROGRAMS += tests/formats/source
tests_formats_source_CFLAGS = $(formats_test_flags)
tests_formats_source_LDADD = $(formats_test_libraries)

check_PROGRAMS += tests/formats/triplet_table
tests_formats_triplet_table_CFLAGS = $(formats_test_flags)
tests_formats_triplet_table_LDADD = $(formats_test_libraries)

check_PROGRAMS += tests/formats/vectors
tests_formats_vectors_CFLAGS = $(formats_test_flags)
tests_formats_vectors_LDADD = $(formats_test_libraries)

check_PROGRAMS += tests/formats/write
tests_formats_write_CFLAGS = $(formats_test_flags)
tests_formats_write_LDADD = $(formats_test_libraries)
