AC_PREREQ([2.69])
AC_INIT([Coppice], m4_esyscmd_s([awk '/define COPPICE_VERSION_/ {printf "%s%s", dot, $3; dot = "."}' \
                                 include/coppice/status.h]), [], [coppice])
AC_CONFIG_SRCDIR([include/coppice.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.15 foreign nostdinc subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])
m4_pattern_forbid([^COPPICE_(CHECK|REQUIRE)_])
m4_ifndef([PKG_PROG_PKG_CONFIG], [m4_fatal([pkg-config is missing (Debian, Ubuntu: pkg-config)])])

: ${CFLAGS="-O3 -g"}
AC_PROG_CC
COPPICE_DEFAULT_CXXFLAGS
AC_PROG_CXX
COPPICE_REQUIRE_FAST_FLOAT
LT_INIT([disable-static])
PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"], [COPPICE_MISSING([pkg-config], [pkg-config], [PKG_CONFIG])])
AC_SEARCH_LIBS([sqrt], [m])
COPPICE_CHECK_WARNINGS

dnl C's care for infinite operands keeps loops of complex products from being vectorised.
coppice_saved_cflags=$CFLAGS
CFLAGS="-Werror -fcx-fortran-rules"
AC_COMPILE_IFELSE([AC_LANG_PROGRAM()], [COMPLEX_CFLAGS=-fcx-fortran-rules])
CFLAGS=$coppice_saved_cflags
AC_SUBST([COMPLEX_CFLAGS])


COPPICE_REQUIRE_MODULE([HWLOC], [hwloc >= 2.0], [libhwloc-dev])
COPPICE_REQUIRE_MODULE([ZLIB], [zlib], [zlib1g-dev])
COPPICE_REQUIRE_MODULE([JANSSON], [jansson], [libjansson-dev])
COPPICE_REQUIRE_MODULE([UTF8PROC], [libutf8proc], [libutf8proc-dev])
COPPICE_REQUIRE_BLAS
COPPICE_REQUIRE_METIS
COPPICE_REQUIRE_AMD
COPPICE_REQUIRE_STARPU
COPPICE_CHECK_MPI
COPPICE_CHECK_PETSC
COPPICE_CHECK_CUDA

dnl For tests and benchmarks alone.
AC_PATH_PROG([CTEST], [ctest])
PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes], [have_cmocka=no])
AM_CONDITIONAL([CAN_TEST], [test -n "$CTEST" && test "$have_cmocka" = yes])
COPPICE_CHECK_CHOLMOD
COPPICE_CHECK_MUMPS
COPPICE_CHECK_CUDSS
COPPICE_CHECK_CUSPARSE
AC_OPENMP
AM_CONDITIONAL([HAVE_OPENMP], [test -n "$OPENMP_CFLAGS"])

COPPICE_SYSTEM_HEADERS([DEPENDENCY_CFLAGS], [$STARPU_CFLAGS $HWLOC_CFLAGS $MPI_CFLAGS $CUDA_CFLAGS dnl
$BLAS_CFLAGS $METIS_CFLAGS $AMD_CFLAGS $ZLIB_CFLAGS $JANSSON_CFLAGS $UTF8PROC_CFLAGS dnl
$FAST_FLOAT_CFLAGS])
COPPICE_SYSTEM_HEADERS([CMOCKA_CFLAGS], [$CMOCKA_CFLAGS])
COPPICE_RUN_PATHS([DEPENDENCY_RUN_PATHS], [$STARPU_LIBS $HWLOC_LIBS $MPI_LIBS $CUDA_LIBS dnl
$BLAS_LIBS $METIS_LIBS $AMD_LIBS $ZLIB_LIBS $JANSSON_LIBS $UTF8PROC_LIBS $CMOCKA_LIBS])

AC_CONFIG_FILES([Makefile CTestTestfile.cmake:tests/CTestTestfile.cmake.in])
AC_OUTPUT

AC_MSG_NOTICE([Coppice $PACKAGE_VERSION
  StarPU      $starpu_version in $starpu_prefix
  CUDA        $cuda_summary
  MPI         $have_mpi
  PETSc       $have_petsc
  BLAS        $BLAS_LIBS
  benchmarks  CHOLMOD $have_cholmod, MUMPS $have_mumps, cuDSS $have_cudss, cuSPARSE $have_cusparse])
COPPICE_WARN_OF_UNUSED_CUDA
