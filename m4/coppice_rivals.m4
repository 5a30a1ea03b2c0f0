dnl The solvers that the benchmarks compare with. The library links neither.

AC_DEFUN([COPPICE_CHECK_CHOLMOD], [
  AC_ARG_WITH([cholmod],
    [AS_HELP_STRING([--without-cholmod], [leave CHOLMOD out of the benchmarks (default: use if found)])],
    [], [with_cholmod=auto])
  have_cholmod=no
  AS_IF([test "$with_cholmod" != no], [
    COPPICE_FIND_SUITESPARSE([CHOLMOD], [cholmod], [cholmod_l_factorize])
    have_cholmod=$coppice_links])
  AS_IF([test $have_cholmod = yes], [
    COPPICE_SYSTEM_HEADERS([CHOLMOD_CFLAGS], [$CHOLMOD_CFLAGS])
  ], [test "$with_cholmod" = yes], [
    COPPICE_MISSING([CHOLMOD], [libsuitesparse-dev], [CHOLMOD_CFLAGS and CHOLMOD_LIBS])
  ], [CHOLMOD_CFLAGS= CHOLMOD_LIBS=])
  COPPICE_FEATURE([HAVE_CHOLMOD], [$have_cholmod], [The benchmarks can run CHOLMOD.])])

AC_DEFUN([COPPICE_CHECK_MUMPS], [
  AC_ARG_WITH([mumps],
    [AS_HELP_STRING([--without-mumps], [leave MUMPS out of the benchmarks (default: use if found)])],
    [], [with_mumps=auto])
  AC_ARG_VAR([MUMPS_CFLAGS], [compiler flags for dmumps_c.h])
  AC_ARG_VAR([MUMPS_LIBS], [linker flags for sequential MUMPS (default: -ldmumps_seq -lzmumps_seq)])
  have_mumps=no
  AS_IF([test "$with_mumps" != no], [
    : ${MUMPS_LIBS:=-ldmumps_seq -lzmumps_seq}
    AC_MSG_CHECKING([for MUMPS])
    COPPICE_IF_LINKS([$MUMPS_CFLAGS], [$MUMPS_LIBS], [[#include <dmumps_c.h>]], [dmumps_c])
    AS_IF([test $coppice_links = yes],
      [COPPICE_IF_LINKS([$MUMPS_CFLAGS], [$MUMPS_LIBS], [[#include <zmumps_c.h>]], [zmumps_c])])
    have_mumps=$coppice_links
    AC_MSG_RESULT([$have_mumps])])
  AS_IF([test $have_mumps = yes], [
    COPPICE_SYSTEM_HEADERS([MUMPS_CFLAGS], [$MUMPS_CFLAGS])
  ], [test "$with_mumps" = yes], [
    COPPICE_MISSING([MUMPS], [libmumps-seq-dev], [MUMPS_CFLAGS and MUMPS_LIBS])
  ], [MUMPS_CFLAGS= MUMPS_LIBS=])
  COPPICE_FEATURE([HAVE_MUMPS], [$have_mumps], [The benchmarks can run MUMPS.])])

AC_DEFUN([COPPICE_CHECK_CUDSS], [
  AC_ARG_WITH([cudss],
    [AS_HELP_STRING([--with-cudss=PREFIX], [add NVIDIA's cuDSS to the benchmarks])],
    [], [with_cudss=no])
  have_cudss=no
  AS_IF([test "$with_cudss" != no], [
    AS_IF([test $have_cuda = no], [AC_MSG_ERROR([--with-cudss needs a build with CUDA])])
    CUDSS_LIBS=-lcudss
    AS_IF([test "$with_cudss" != yes], [
      CUDSS_CFLAGS="-isystem $with_cudss/include"
      CUDSS_LIBS="-L$with_cudss/lib -Wl,-rpath,$with_cudss/lib -lcudss"])
    AC_MSG_CHECKING([for cuDSS])
    COPPICE_IF_LINKS([$CUDSS_CFLAGS $CUDA_CFLAGS], [$CUDSS_LIBS $CUDA_LIBS],
                     [[#include <cudss.h>]], [cudssExecute])
    have_cudss=$coppice_links
    AC_MSG_RESULT([$have_cudss])
    AS_IF([test $have_cudss = no], [AC_MSG_ERROR([cuDSS was not found.
  Get it from NVIDIA, and pass --with-cudss=PREFIX with include/cudss.h and lib/libcudss.so in PREFIX.])])])
  AC_SUBST([CUDSS_CFLAGS])
  AC_SUBST([CUDSS_LIBS])
  COPPICE_FEATURE([HAVE_CUDSS], [$have_cudss], [The benchmarks can run cuDSS.])])

dnl Part of a whole CUDA toolkit, but not of a minimal one.
AC_DEFUN([COPPICE_CHECK_CUSPARSE], [
  have_cusparse=no
  AS_IF([test $have_cuda = yes], [
    AC_MSG_CHECKING([for cuSPARSE])
    COPPICE_IF_LINKS([$CUDA_CFLAGS], [$CUDA_LIBS -lcusparse], [[#include <cusparse.h>]],
                     [cusparseSpMV_preprocess cusparseCreateSlicedEll])
    have_cusparse=$coppice_links
    AC_MSG_RESULT([$have_cusparse])])
  AS_IF([test $have_cusparse = yes], [CUSPARSE_LIBS=-lcusparse])
  AC_SUBST([CUSPARSE_LIBS])
  COPPICE_FEATURE([HAVE_CUSPARSE], [$have_cusparse], [The benchmarks can run cuSPARSE.])])
