dnl Sets have_mpi, MPI_CFLAGS, MPI_LIBS and MPIEXEC, and adds StarPU-MPI to STARPU_LIBS.
dnl The flags are read from mpicc, which is not used as the compiler: nvcc needs them too.
AC_DEFUN([COPPICE_CHECK_MPI], [
  AC_ARG_WITH([mpi], [AS_HELP_STRING([--without-mpi], [build for one process (default: use MPI if found)])],
              [], [with_mpi=auto])
  AC_ARG_VAR([MPICC], [MPI's C compiler wrapper, asked for its flags])
  AC_ARG_VAR([MPI_CFLAGS], [compiler flags for MPI, overriding those of MPICC])
  AC_ARG_VAR([MPI_LIBS], [linker flags for MPI, overriding those of MPICC])
  AC_ARG_VAR([MPIEXEC], [MPI's launcher, for the tests])
  AS_CASE([$with_mpi], [yes | no | auto], [],
          [AC_MSG_ERROR([--with-mpi takes no folder; set MPICC=$with_mpi/bin/mpicc])])
  have_mpi=no
  AS_IF([test "$with_mpi" != no], [_COPPICE_FIND_MPI])
  AS_IF([test $have_mpi = no], [MPI_CFLAGS= MPI_LIBS= MPIEXEC=])
  AC_SUBST([have_mpi])
  COPPICE_FEATURE([HAVE_MPI], [$have_mpi], [Built with MPI and StarPU-MPI.])])

AC_DEFUN([_COPPICE_FIND_MPI], [
  AC_CHECK_PROGS([MPICC], [mpicc])
  AC_CHECK_PROGS([MPIEXEC], [mpirun mpiexec])
  AS_IF([test -n "$MPICC" && test -z "$MPI_LIBS"], [
    wrapper_cflags=
    for flag in `$MPICC -show 2>/dev/null | tr -d '"'`; do
      AS_CASE([$flag],
        [-I* | -D*], [wrapper_cflags="$wrapper_cflags $flag"],
        [-L* | -l* | -pthread], [MPI_LIBS="$MPI_LIBS $flag"])
    done
    : ${MPI_CFLAGS:=$wrapper_cflags}])

  AC_MSG_CHECKING([for MPI])
  COPPICE_IF_LINKS([$MPI_CFLAGS], [$MPI_LIBS], [[#include <mpi.h>]], [MPI_Init_thread])
  AC_MSG_RESULT([$coppice_links])
  AS_IF([test $coppice_links = no], [
    AS_IF([test "$with_mpi" = yes], [COPPICE_MISSING([MPI], [libopenmpi-dev openmpi-bin], [MPICC])])
  ], [$PKG_CONFIG --exists starpumpi-1.4], [
    have_mpi=yes
    STARPU_LIBS=`$PKG_CONFIG --libs starpumpi-1.4`
  ], [test "$with_mpi" = yes], [
    AC_MSG_ERROR([StarPU-MPI was not found: the StarPU in $starpu_prefix was built without MPI.
  STARPU_PREFIX=DIR ./quickstart build builds one that has it in a new DIR.])
  ], [
    AC_MSG_WARN([building without MPI, because the StarPU in $starpu_prefix lacks StarPU-MPI])])])
