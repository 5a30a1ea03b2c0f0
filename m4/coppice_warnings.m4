dnl Sets WARNING_CFLAGS to those of our warnings that the compiler knows, and WARNING_CXXFLAGS
dnl and WARNING_NVCCFLAGS.
AC_DEFUN([COPPICE_CHECK_WARNINGS], [
  AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
  AC_MSG_CHECKING([for warning options])
  WARNING_CFLAGS=
  coppice_saved_cflags=$CFLAGS
  for flag in -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
      -Wold-style-definition -Wformat=2 -Wundef -Wvla -Wpointer-arith -Wwrite-strings \
      -Wduplicated-cond -Wlogical-op -Werror=implicit-function-declaration; do
    CFLAGS="-Werror $flag"
    AC_COMPILE_IFELSE([AC_LANG_SOURCE([[int main(void) { return 0; }]])],
                      [WARNING_CFLAGS="$WARNING_CFLAGS $flag"])
  done
  CFLAGS=$coppice_saved_cflags
  WARNING_CXXFLAGS="-Wall -Wextra -Wshadow"
  WARNING_NVCCFLAGS="--compiler-options=-Wall,-Wextra,-Wshadow"
  AS_IF([test "$enable_werror" = yes], [
    WARNING_CFLAGS="$WARNING_CFLAGS -Werror"
    WARNING_CXXFLAGS="$WARNING_CXXFLAGS -Werror"
    WARNING_NVCCFLAGS="$WARNING_NVCCFLAGS,-Werror -Werror all-warnings"])
  AC_MSG_RESULT([$WARNING_CFLAGS])
  AC_SUBST([WARNING_CFLAGS])
  AC_SUBST([WARNING_CXXFLAGS])
  AC_SUBST([WARNING_NVCCFLAGS])])
