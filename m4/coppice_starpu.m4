dnl Sets STARPU_CFLAGS, STARPU_LIBS, starpu_version, starpu_prefix and starpu_has_cuda.
AC_DEFUN([COPPICE_REQUIRE_STARPU], [
  PKG_CHECK_MODULES([STARPU], [starpu-1.4], [], [AC_MSG_ERROR([StarPU 1.4 was not found.
  ./quickstart builds it, also without root or network (docs/building.md).
  If it is installed, add the folder of starpu-1.4.pc to PKG_CONFIG_PATH.])])
  starpu_version=`$PKG_CONFIG --modversion starpu-1.4`
  starpu_prefix=`$PKG_CONFIG --variable=prefix starpu-1.4`
  AC_SUBST([starpu_pcfiledir], [`$PKG_CONFIG --variable=pcfiledir starpu-1.4`])
  AS_IF([$PKG_CONFIG --exists 'starpu-1.4 < 1.4.9'],
    [AC_MSG_WARN([StarPU $starpu_version has crashes that 1.4.9 fixed; prefer a later 1.4 release])])

  AC_MSG_CHECKING([whether StarPU links])
  COPPICE_IF_LINKS([$STARPU_CFLAGS], [$STARPU_LIBS], [[#include <starpu.h>]], [starpu_init])
  AC_MSG_RESULT([$coppice_links])
  AS_IF([test $coppice_links = no], [AC_MSG_ERROR([the StarPU in $starpu_prefix does not link.
  config.log has the cause; a library that it was built with may not be loaded.])])

  AC_MSG_CHECKING([whether StarPU has CUDA])
  COPPICE_IF_LINKS([$STARPU_CFLAGS], [$STARPU_LIBS], [[#include <starpu.h>
#ifndef STARPU_USE_CUDA
#error no CUDA
#endif]], [starpu_init])
  starpu_has_cuda=$coppice_links
  AC_MSG_RESULT([$starpu_has_cuda])])
