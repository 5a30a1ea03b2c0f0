dnl Sets have_petsc, PETSC_CFLAGS and PETSC_LIBS, for the plug-in alone. Follows COPPICE_CHECK_MPI.
AC_DEFUN([COPPICE_CHECK_PETSC], [
  AC_ARG_WITH([petsc],
    [AS_HELP_STRING([--with-petsc@<:@=PREFIX@:>@],
                    [build the plug-in for the PETSc in PREFIX, or in PETSC_DIR/PETSC_ARCH (default: if found)])],
    [], [with_petsc=auto])
  have_petsc=no
  AS_IF([test "$with_petsc" != no], [
    AC_MSG_CHECKING([for PETSc])
    _COPPICE_FIND_PETSC
    AC_MSG_RESULT([$have_petsc${petsc_problem:+ ($petsc_problem)}])
    AS_IF([test $have_petsc = no && test "$with_petsc" != auto], [
      AC_MSG_ERROR([the PETSc plug-in cannot be built: $petsc_problem.
  On Debian or Ubuntu: apt-get install libpetsc-real-dev or libpetsc-complex-dev.
  Elsewhere: --with-petsc=PREFIX.])])])
  AS_IF([test $have_petsc = no], [PETSC_CFLAGS= PETSC_LIBS=])
  COPPICE_SYSTEM_HEADERS([PETSC_CFLAGS], [$PETSC_CFLAGS])
  COPPICE_RUN_PATHS([PETSC_RUN_PATHS], [$PETSC_LIBS])
  AC_SUBST([PETSC_LIBS])
  AC_SUBST([have_petsc])
  AM_CONDITIONAL([HAVE_PETSC], [test $have_petsc = yes])])

AC_DEFUN([_COPPICE_FIND_PETSC], [
  AS_CASE([$with_petsc],
    [yes | auto], [petsc_module=${PETSC_DIR:+$PETSC_DIR/$PETSC_ARCH/lib/pkgconfig/}PETSc${PETSC_DIR:+.pc}],
    [petsc_module=$with_petsc/lib/pkgconfig/PETSc.pc])
  AS_IF([test $have_mpi = no], [
    petsc_problem="it needs a build with MPI"
  ], [! $PKG_CONFIG --atleast-version=3.18 "$petsc_module"], [
    petsc_problem="pkg-config finds no $petsc_module of version 3.18 or later"
  ], [
    PETSC_CFLAGS=`$PKG_CONFIG --cflags-only-I "$petsc_module"`
    PETSC_LIBS=`$PKG_CONFIG --libs "$petsc_module"`
    COPPICE_IF_LINKS([$PETSC_CFLAGS $MPI_CFLAGS], [$PETSC_LIBS $MPI_LIBS], [[
      #include <petsc/private/matimpl.h>
      #if !defined PETSC_USE_REAL_DOUBLE || defined PETSC_HAVE_MPIUNI \
          || !defined PETSC_USE_SHARED_LIBRARIES
      #error unsuitable
      #endif]], [MatSolverTypeRegister],
      [have_petsc=yes petsc_problem=],
      [petsc_problem="it needs a shared PETSc in double precision, with the same MPI"])])])
