dnl What the checks for dependencies share.

dnl COPPICE_MISSING(WHAT, DEBIAN-PACKAGES, VARIABLES-THAT-LOCATE-IT)
AC_DEFUN([COPPICE_MISSING], [AC_MSG_ERROR([$1 was not found.
  On Debian or Ubuntu: apt-get install $2 (./quickstart does so).
  If it is installed elsewhere, set $3.])])

dnl COPPICE_REQUIRE_MODULE(PREFIX, PKG-CONFIG-MODULE, DEBIAN-PACKAGE)
AC_DEFUN([COPPICE_REQUIRE_MODULE],
  [PKG_CHECK_MODULES([$1], [$2], [], [COPPICE_MISSING([$2], [$3], [PKG_CONFIG_PATH])])])

dnl COPPICE_IF_LINKS(CFLAGS, LIBS, INCLUDES, FUNCTIONS, IF-SO, IF-NOT)
dnl Do the headers declare, and the libraries define, each of the blank-separated functions?
AC_DEFUN([COPPICE_IF_LINKS], [
  coppice_saved_cppflags=$CPPFLAGS
  coppice_saved_libs=$LIBS
  CPPFLAGS="$1 $CPPFLAGS"
  LIBS="$2 $LIBS"
  AC_LINK_IFELSE([AC_LANG_PROGRAM([$3], [void (*volatile address)(void);
                    m4_foreach_w([name], [$4], [address = (void (*)(void))name;])
                    return address == 0;])],
                 [coppice_links=yes], [coppice_links=no])
  CPPFLAGS=$coppice_saved_cppflags
  LIBS=$coppice_saved_libs
  AS_IF([test $coppice_links = yes], [$5], [$6])])

dnl COPPICE_SYSTEM_HEADERS(VARIABLE, CFLAGS)
dnl Our warnings are not for other people's headers. Naming /usr/include would break #include_next.
AC_DEFUN([COPPICE_SYSTEM_HEADERS], [
  coppice_flags=
  for flag in $2; do
    AS_CASE([$flag],
      [-I/usr/include], [continue],
      [-I?*], [flag="-isystem ${flag@%:@-I}"])
    AS_CASE(["$coppice_flags "], [*" $flag "*], [], [coppice_flags="$coppice_flags $flag"])
  done
  AC_SUBST([$1], [$coppice_flags])])

dnl COPPICE_RUN_PATHS(VARIABLE, LIBS)
dnl Binaries load the libraries they were linked with, without LD_LIBRARY_PATH.
AC_DEFUN([COPPICE_RUN_PATHS], [
  coppice_flags=
  for flag in $2; do
    AS_CASE([$flag],
      [-L/usr/lib | -L/usr/lib64 | -L/usr/lib/*-linux-gnu* | -L*/stubs], [continue],
      [-L/*], [flag="-Wl,-rpath,${flag@%:@-L}"],
      [continue])
    AS_CASE(["$coppice_flags "], [*" $flag "*], [], [coppice_flags="$coppice_flags $flag"])
  done
  AC_SUBST([$1], [$coppice_flags])])

dnl COPPICE_FEATURE(MACRO, YES-OR-NO, DESCRIPTION)
dnl One name serves as Automake conditional and as macro of config.h.
AC_DEFUN([COPPICE_FEATURE], [
  AM_CONDITIONAL([$1], [test "$2" = yes])
  AS_IF([test "$2" = yes], [AC_DEFINE([$1], [1], [$3])])])
