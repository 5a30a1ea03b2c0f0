dnl Sets have_cuda, NVCC, CUDA_CFLAGS, CUDA_LIBS and CUDA_ARCHITECTURES.
AC_DEFUN([COPPICE_CHECK_CUDA], [
  AC_ARG_WITH([cuda],
    [AS_HELP_STRING([--with-cuda=DIR], [the CUDA toolkit (default: that of nvcc, if found)])
AS_HELP_STRING([--without-cuda], [build for cores alone])], [], [with_cuda=auto])
  AC_ARG_WITH([cuda-arch],
    [AS_HELP_STRING([--with-cuda-arch=LIST],
                    [compute capabilities, the last also as PTX (default: 80,90)])],
    [], [with_cuda_arch=80,90])
  AC_ARG_VAR([NVCC], [the CUDA compiler])
  AC_ARG_VAR([NVCCFLAGS], [flags for the CUDA compiler (default: -O3 -lineinfo)])
  : ${NVCCFLAGS="-O3 -lineinfo"}

  AS_CASE([$with_cuda],
    [no], [NVCC=],
    [yes | auto], [AC_PATH_PROG([NVCC], [${NVCC:-nvcc}], [], [$PATH:/usr/local/cuda/bin])],
    [NVCC=$with_cuda/bin/nvcc])
  have_cuda=no
  cuda_summary=no
  AS_IF([test -x "$NVCC" && test $starpu_has_cuda = yes], [
    _COPPICE_CUDA_LIBRARIES
    _COPPICE_CUDA_ARCHITECTURES
    have_cuda=yes
    cuda_summary="$NVCC, for $with_cuda_arch"
  ], [test "$with_cuda" = no || test "$with_cuda" = auto], [
  ], [test -x "$NVCC"], [
    AC_MSG_ERROR([the StarPU in $starpu_prefix was built without CUDA.
  STARPU_PREFIX=DIR ./quickstart build builds one that has it in a new DIR.])
  ], [
    AC_MSG_ERROR([nvcc was not found.
  Install NVIDIA's CUDA toolkit, and put nvcc on the PATH or pass --with-cuda=DIR.])])
  AC_SUBST([have_cuda])
  COPPICE_FEATURE([HAVE_CUDA], [$have_cuda], [Built with CUDA.])])

dnl The runtime is linked shared, so that StarPU, we and the host program use one copy of it.
AC_DEFUN([_COPPICE_CUDA_LIBRARIES], [
  AC_ARG_VAR([CUDA_CFLAGS], [compiler flags for the CUDA runtime and cuBLAS])
  AC_ARG_VAR([CUDA_LIBS], [linker flags for the CUDA runtime, cuBLAS and libstdc++])
  toolkit=`AS_DIRNAME(["$NVCC"])`
  AS_IF([test ! -f "$toolkit/../include/cuda_runtime.h"],
        [toolkit=`readlink -f "$NVCC"`; toolkit=`AS_DIRNAME(["$toolkit"])`])
  toolkit=`AS_DIRNAME(["$toolkit"])`
  : ${CUDA_CFLAGS:=-I$toolkit/include}
  AS_IF([test -z "$CUDA_LIBS"], [
    for folder in "$toolkit/lib64" "$toolkit/lib"; do
      AS_IF([test -f "$folder/libcudart.so"], [CUDA_LIBS="-L$folder "; break])
    done
    CUDA_LIBS="$CUDA_LIBS-lcublas -lcudart -lstdc++"])
  AC_MSG_CHECKING([for the CUDA runtime and cuBLAS])
  COPPICE_IF_LINKS([$CUDA_CFLAGS], [$CUDA_LIBS], [[#include <cublas_v2.h>
#include <cuda_runtime_api.h>]], [cudaMalloc cublasDgemm])
  AC_MSG_RESULT([$coppice_links])
  AS_IF([test $coppice_links = no], [AC_MSG_ERROR([the CUDA runtime or cuBLAS was not found in $toolkit.
  Install the whole CUDA toolkit, set CUDA_CFLAGS and CUDA_LIBS, or pass --without-cuda.])])])

AC_DEFUN([_COPPICE_CUDA_ARCHITECTURES], [
  CUDA_ARCHITECTURES=
  for capability in `echo "$with_cuda_arch" | sed 's/sm_//g; s/,/ /g'`; do
    CUDA_ARCHITECTURES="$CUDA_ARCHITECTURES -gencode arch=compute_$capability,code=sm_$capability"
  done
  CUDA_ARCHITECTURES="$CUDA_ARCHITECTURES -gencode arch=compute_$capability,code=compute_$capability"
  AC_SUBST([CUDA_ARCHITECTURES])

  AC_MSG_CHECKING([whether nvcc compiles C++17 for $with_cuda_arch])
  echo '__global__ void kernel() {}' >conftest.cu
  AS_IF([$NVCC -std=c++17 $CUDA_ARCHITECTURES $NVCCFLAGS -c conftest.cu >&AS_MESSAGE_LOG_FD 2>&1],
    [AC_MSG_RESULT([yes])],
    [AC_MSG_RESULT([no])
     AC_MSG_ERROR([$NVCC cannot compile for $with_cuda_arch; config.log has the cause.
  Pass --with-cuda-arch=LIST, a host compiler in NVCCFLAGS="-O3 -ccbin g++-N", or --without-cuda.])])
  rm -f conftest.cu conftest.o])

dnl Comes last, where it is seen: such a build works, and silently leaves the GPUs idle.
AC_DEFUN([COPPICE_WARN_OF_UNUSED_CUDA], [
  AS_IF([test -x "$NVCC" && test $have_cuda = no], [AC_MSG_WARN([
  ******************************************************************************
  THIS BUILD WILL NOT USE GPUS. nvcc is installed, but the StarPU in
  $starpu_prefix was built without CUDA.
  Run STARPU_PREFIX=DIR ./quickstart build to build one with CUDA in a new DIR,
  or pass --without-cuda if cores are all you want.
  ******************************************************************************])])])
