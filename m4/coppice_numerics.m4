dnl The numerical libraries under the library: BLAS and the orderings.

dnl Sets BLAS_CFLAGS and BLAS_LIBS for CBLAS with LAPACKE, unless the user has.
AC_DEFUN([COPPICE_REQUIRE_BLAS], [
  AC_ARG_VAR([BLAS_CFLAGS], [compiler flags for cblas.h and lapacke.h])
  AC_ARG_VAR([BLAS_LIBS], [linker flags for CBLAS and LAPACKE (default: OpenBLAS)])
  AC_MSG_CHECKING([for CBLAS and LAPACKE])
  AS_IF([test -n "$BLAS_LIBS"], [set x "$BLAS_LIBS"], [
    openblas=`$PKG_CONFIG --libs openblas 2>/dev/null` || openblas=-lopenblas
    : ${BLAS_CFLAGS:=`$PKG_CONFIG --cflags openblas 2>/dev/null`}
    set x "$openblas" "$openblas -llapacke" "-llapacke -lcblas" "-llapacke -lblas"])
  shift
  for BLAS_LIBS; do
    COPPICE_IF_LINKS([$BLAS_CFLAGS], [$BLAS_LIBS], [[#include <cblas.h>
#include <lapacke.h>]], [cblas_dgemm LAPACKE_dpotrf_work], [break])
  done
  AC_MSG_RESULT([$coppice_links])
  AS_IF([test $coppice_links = no], [COPPICE_MISSING([CBLAS with LAPACKE],
    [libopenblas-dev liblapacke-dev], [BLAS_CFLAGS and BLAS_LIBS])])

  AC_MSG_CHECKING([whether BLAS has OpenBLAS's thread control])
  COPPICE_IF_LINKS([$BLAS_CFLAGS], [$BLAS_LIBS], [[#include <cblas.h>]],
    [openblas_set_num_threads openblas_get_num_threads],
    [AC_DEFINE([HAVE_OPENBLAS_THREADS], [1], [BLAS has openblas_set_num_threads.])])
  AC_MSG_RESULT([$coppice_links])])

AC_DEFUN([COPPICE_REQUIRE_METIS], [
  AC_ARG_VAR([METIS_CFLAGS], [compiler flags for metis.h])
  AC_ARG_VAR([METIS_LIBS], [linker flags for METIS 5 (default: -lmetis)])
  : ${METIS_LIBS:=-lmetis}
  AC_MSG_CHECKING([for METIS])
  COPPICE_IF_LINKS([$METIS_CFLAGS], [$METIS_LIBS], [[#include <metis.h>]],
                   [METIS_NodeNDP METIS_SetDefaultOptions])
  AC_MSG_RESULT([$coppice_links])
  AS_IF([test $coppice_links = no],
        [COPPICE_MISSING([METIS 5], [libmetis-dev], [METIS_CFLAGS and METIS_LIBS])])])

dnl COPPICE_FIND_SUITESPARSE(PREFIX, LIBRARY, FUNCTION)
dnl SuiteSparse has pkg-config files from version 7 on; before, its headers may be in a subfolder.
AC_DEFUN([COPPICE_FIND_SUITESPARSE], [
  AC_ARG_VAR([$1_CFLAGS], [compiler flags for $2.h])
  AC_ARG_VAR([$1_LIBS], [linker flags for SuiteSparse's $1 (default: -l$2)])
  AC_MSG_CHECKING([for SuiteSparse's $1])
  AS_IF([test -z "$$1_LIBS"], [$1_LIBS=`$PKG_CONFIG --libs $1 2>/dev/null` || $1_LIBS=-l$2])
  : ${$1_CFLAGS:=`$PKG_CONFIG --cflags $1 2>/dev/null`}
  for $1_CFLAGS in "$$1_CFLAGS" -I/usr/include/suitesparse -I/usr/local/include/suitesparse; do
    COPPICE_IF_LINKS([$$1_CFLAGS], [$$1_LIBS], [[#include <$2.h>]], [$3], [break])
  done
  AC_MSG_RESULT([$coppice_links])])

AC_DEFUN([COPPICE_REQUIRE_AMD], [
  COPPICE_FIND_SUITESPARSE([AMD], [amd], [amd_order])
  AS_IF([test $coppice_links = no],
        [COPPICE_MISSING([SuiteSparse AMD], [libsuitesparse-dev], [AMD_CFLAGS and AMD_LIBS])])])
