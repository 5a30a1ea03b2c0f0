# One Makefile for the whole tree. Each folder's Makefile.inc appends to the lists below.
ACLOCAL_AMFLAGS = -I m4

bin_PROGRAMS =
check_PROGRAMS =
noinst_PROGRAMS =
check_LTLIBRARIES =
EXTRA_DIST = ruff.toml CHANGELOG.md LICENSE README.md quickstart setup docs build-aux/nvcc-for-libtool.sh tests/build \
    tests/released tests/support/known_leaks.txt $(wildcard $(srcdir)/tests/*/*.cmake)

AM_CPPFLAGS = -D_GNU_SOURCE -include $(top_builddir)/config.h \
    -I$(top_srcdir) -I$(top_srcdir)/include $(DEPENDENCY_CFLAGS)
AM_CFLAGS = -std=c11 -pthread $(WARNING_CFLAGS)
cxx_dialect = -std=c++11 -fno-exceptions -fno-rtti
AM_CXXFLAGS = $(cxx_dialect) -fvisibility=hidden $(WARNING_CXXFLAGS)

# Programs are real executables, not libtool's scripts, and find the library relative to
# themselves: debuggers run them as they are, and a build folder can be moved to another machine.
AM_LDFLAGS = -no-install -Wl,-rpath,'$$ORIGIN/.libs:$$ORIGIN/../.libs:$$ORIGIN/../../.libs' \
    $(DEPENDENCY_RUN_PATHS)

## The library

# All of its code, for tests of internals to link. Having flags of its own also gives the objects
# of NAME.c and NAME.cu different names.
noinst_LTLIBRARIES = libcore.la
libcore_la_SOURCES =
libcore_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden
# As C, so that the one file of C++ does not bring in libstdc++.
libcore_la_LINK = $(LIBTOOL) $(AM_V_lt) --tag=CC --mode=link $(CCLD) $(CFLAGS) $(LDFLAGS) -o $@
libcore_la_LIBADD = $(dependency_libraries)
dependency_libraries = $(STARPU_LIBS) $(HWLOC_LIBS) $(MPI_LIBS) $(CUDA_LIBS) $(BLAS_LIBS) \
    $(METIS_LIBS) $(AMD_LIBS) $(ZLIB_LIBS) $(JANSSON_LIBS) $(UTF8PROC_LIBS)

# -version-info follows the binary interface, not the release number.
lib_LTLIBRARIES = libcoppice.la
libcoppice_la_SOURCES =
libcoppice_la_LIBADD = libcore.la
libcoppice_la_LDFLAGS = -version-info 0:0:0 -export-symbols-regex '^coppice_' \
    $(DEPENDENCY_RUN_PATHS)

include_HEADERS = include/coppice.h
public_headers = $(wildcard $(srcdir)/include/coppice/*.h)
pkginclude_HEADERS = $(filter-out %/mpi.h,$(public_headers))
if HAVE_MPI
pkginclude_HEADERS += include/coppice/mpi.h
endif

## Installed programs

# Those of the build folder load its library, so each is linked once more for installation.
# It looks beside itself too, since the installed tree may be moved.
installable_programs = $(bin_PROGRAMS:%=installable/%)
all-local: $(installable_programs)

installable/%: % Makefile
	@$(MKDIR_P) installable
	$(AM_V_CCLD)$(LIBTOOL) $(AM_V_lt) --tag=CC --mode=link $(CCLD) $(AM_CFLAGS) $(CFLAGS) \
	    -Wl,-rpath,'$$ORIGIN/../$(notdir $(libdir)):$$ORIGIN/../lib' $(DEPENDENCY_RUN_PATHS) \
	    $(LDFLAGS) -o $@ $($*_OBJECTS) $($*_LDADD) $(LIBS)

install-exec-hook: $(installable_programs)
	for program in $(installable_programs); do \
	    $(LIBTOOL) --mode=install $(INSTALL_PROGRAM) $$program "$(DESTDIR)$(bindir)" || exit; \
	done
	@case "$(STARPU_LIBS)" in */coppice/starpu*) \
	    echo "Note: this installation loads StarPU from quickstart's cache, which must stay." \
	        "./quickstart install PREFIX makes one that does not." >&2;; \
	esac

## CUDA

# The short form of --compiler-options, -Xcompiler, is one that libtool would consume.
SUFFIXES = .cu
AM_NVCCFLAGS = -std=c++17 $(CUDA_ARCHITECTURES) --compiler-options=-fvisibility=hidden \
    $(WARNING_NVCCFLAGS) -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX
announce_nvcc = $(announce_nvcc_@AM_V@)
announce_nvcc_ = $(announce_nvcc_@AM_DEFAULT_V@)
announce_nvcc_0 = @echo "  NVCC    " $@;

compile_cuda = $(announce_nvcc)$(LIBTOOL) $(AM_V_lt) --tag=CC --mode=compile \
    $(top_srcdir)/build-aux/nvcc-for-libtool.sh $(NVCC) $(AM_CPPFLAGS) $(CPPFLAGS) \
    $(AM_NVCCFLAGS) $(NVCCFLAGS) -MMD -MP -MT $@ -MF $(@:.lo=.cu.d) -c -o $@ $<

.cu.lo:
	$(compile_cuda)

cuda_dependency_files = $(wildcard */*.cu.d */*/*.cu.d */*/*/*.cu.d)
-include $(cuda_dependency_files)
CLEANFILES = $(cuda_dependency_files)

## Tests

noinst_DATA = CTestTestfile.cmake

if CAN_TEST
check-local: $(check_LTLIBRARIES) $(check_PROGRAMS)
	$(CTEST) --output-on-failure --no-tests=error $(CTESTFLAGS)
else
check-local:
	@echo "The tests need CTest and cmocka (Debian, Ubuntu: cmake libcmocka-dev)." >&2; exit 1
endif

# Everything that CTest runs, without running it.
.PHONY: test-programs
test-programs: all-am $(check_LTLIBRARIES) $(check_PROGRAMS)

# For .ci/lint.
.PHONY: print-lint-flags print-sources
print-lint-flags:
	@echo $(AM_CPPFLAGS) $(CPPFLAGS) $(CMOCKA_CFLAGS) $(CHOLMOD_CFLAGS) $(CUDSS_CFLAGS) \
	    $(MUMPS_CFLAGS) $(PETSC_CFLAGS)
print-sources:
	@printf '%s\n' $(SOURCES)

clean-local:
	rm -rf Testing installable fuzzers

include runtime/Makefile.inc
include codelets/Makefile.inc
include algorithms/Makefile.inc
include formats/Makefile.inc
include drivers/Makefile.inc
include bench/Makefile.inc
include bench/spmv/Makefile.inc
include packaging/Makefile.inc
include bindings/fortran/Makefile.inc
include bindings/python/Makefile.inc
include bindings/petsc/Makefile.inc
include bindings/mpi_init/Makefile.inc
include examples/Makefile.inc
include tests/runtime/Makefile.inc
include tests/formats/Makefile.inc
include tests/graph_files/Makefile.inc
include tests/tables/Makefile.inc
include tests/command/Makefile.inc
include tests/cholesky/Makefile.inc
include tests/indefinite/Makefile.inc
include tests/unsymmetric/Makefile.inc
include tests/complex/Makefile.inc
include tests/mixed/Makefile.inc
include tests/spmv/Makefile.inc
include tests/cg/Makefile.inc
include tests/graph/Makefile.inc
include tests/traversal/Makefile.inc
include tests/dissection/Makefile.inc
include tests/forest/Makefile.inc
include tests/chain/Makefile.inc
include tests/loadflow/Makefile.inc
include tests/paths/Makefile.inc
include tests/tasks/Makefile.inc
include tests/guest/Makefile.inc
include tests/manual/Makefile.inc
include tests/fuzz/Makefile.inc
include tests/soak/Makefile.inc
include tests/faults/Makefile.inc
