dnl The library's one file of C++, which reads numbers.

dnl One who sets CFLAGS alone means the whole library, but C++ does not take all of C's flags.
AC_DEFUN([COPPICE_DEFAULT_CXXFLAGS], [
  AS_IF([test -z "${CXXFLAGS+set}"], [
    CXXFLAGS=
    for flag in $CFLAGS; do
      AS_CASE([$flag], [-O* | -g* | -m* | -f*sanitize* | --coverage], [CXXFLAGS="$CXXFLAGS $flag"])
    done])])

dnl Before LT_INIT, which would stop at a missing compiler without naming the package.
AC_DEFUN([COPPICE_REQUIRE_FAST_FLOAT], [
  AC_ARG_VAR([FAST_FLOAT_CFLAGS], [compiler flags for fast_float/fast_float.h])
  AC_LANG_PUSH([C++])
  AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[#include <algorithm>]])], [],
                    [COPPICE_MISSING([A C++ compiler], [g++], [CXX and CXXFLAGS])])
  coppice_saved_cppflags=$CPPFLAGS
  CPPFLAGS="-std=c++11 $FAST_FLOAT_CFLAGS $CPPFLAGS"
  AC_CHECK_HEADER([fast_float/fast_float.h], [],
                  [COPPICE_MISSING([fast_float], [libfast-float-dev], [FAST_FLOAT_CFLAGS])], [ ])
  CPPFLAGS=$coppice_saved_cppflags
  AC_LANG_POP([C++])])
