if HAVE_PETSC
lib_LTLIBRARIES += libcoppice_petsc.la
libcoppice_petsc_la_SOURCES = \
    bindings/petsc/contexts.c bindings/petsc/contexts.h \
    bindings/petsc/factor.c bindings/petsc/factor.h \
    bindings/petsc/options.c \
    bindings/petsc/register.c \
    bindings/petsc/rows.c bindings/petsc/rows.h \
    bindings/petsc/shift.c \
    bindings/petsc/solve.c \
    bindings/petsc/status.h \
    bindings/petsc/view.c
libcoppice_petsc_la_CPPFLAGS = $(AM_CPPFLAGS) $(PETSC_CFLAGS)
libcoppice_petsc_la_LIBADD = $(PETSC_LIBS) $(MPI_LIBS) -ldl
libcoppice_petsc_la_DEPENDENCIES = libcoppice.la

# It loads the library that lies beside it, built or installed, so libtool need not link it again.
# PetscFinalize closes its plug-ins, and StarPU and CUDA are not made to be unloaded.
libcoppice_petsc_la_LDFLAGS = -module -avoid-version -Wl,.libs/libcoppice.so \
    -Wl,-rpath,'$$ORIGIN' -Wl,-z,nodelete \
    -export-symbols-regex '^PetscDLLibraryRegister_' $(DEPENDENCY_RUN_PATHS) $(PETSC_RUN_PATHS)

# These know nothing of Coppice.
petsc_test_common = tests/petsc/common.c tests/petsc/common.h
check_PROGRAMS += tests/petsc/program
tests_petsc_program_SOURCES = tests/petsc/program.c $(petsc_test_common)
tests_petsc_program_CPPFLAGS = -I$(srcdir) $(DEPENDENCY_CFLAGS) $(PETSC_CFLAGS)
tests_petsc_program_LDADD = $(PETSC_LIBS) $(PETSC_RUN_PATHS) $(MPI_LIBS)

check_PROGRAMS += tests/petsc/indefinite
tests_petsc_indefinite_SOURCES = tests/petsc/indefinite.c $(petsc_test_common)
tests_petsc_indefinite_CPPFLAGS = $(tests_petsc_program_CPPFLAGS)
tests_petsc_indefinite_LDADD = $(tests_petsc_program_LDADD)

check_PROGRAMS += tests/petsc/unsymmetric
tests_petsc_unsymmetric_SOURCES = tests/petsc/unsymmetric.c $(petsc_test_common)
tests_petsc_unsymmetric_CPPFLAGS = $(tests_petsc_program_CPPFLAGS)
tests_petsc_unsymmetric_LDADD = $(tests_petsc_program_LDADD)

check_PROGRAMS += tests/petsc/complex
tests_petsc_complex_SOURCES = tests/petsc/complex.c $(petsc_test_common)
tests_petsc_complex_CPPFLAGS = $(tests_petsc_program_CPPFLAGS)
tests_petsc_complex_LDADD = $(tests_petsc_program_LDADD)

noinst_PROGRAMS += bench/bindings/in_petsc
bench_bindings_in_petsc_SOURCES = bench/bindings/in_petsc.c bench/bindings/phases.h
bench_bindings_in_petsc_CPPFLAGS = $(AM_CPPFLAGS) $(PETSC_CFLAGS)
bench_bindings_in_petsc_LDADD = $(tests_petsc_program_LDADD)
endif

EXTRA_DIST += tests/petsc/messages.sh
