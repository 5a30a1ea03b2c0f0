#!/usr/bin/env bash
# Usage: configure.sh BUILD-FOLDER
# configure names what is missing and how to get it, and does not drop the GPUs silently.
source "$(dirname "$0")/common.sh"

require_build_tools "$1"
command -v cc >/dev/null || skip "no compiler"

# Every case starts from the settings that the build itself was configured with.
eval "settings=($("$1/config.status" --config))"
variables=()
# shellcheck disable=SC2154  # set by eval
for setting in "${settings[@]}"; do
    if [[ $setting == [A-Z]*=* ]]; then variables+=("$setting"); fi
done

configure() {
    "$source_dir/configure" --without-cholmod "${variables[@]}" "$@"
}

# expect_refusal NAME REMEDY OPTION...
expect_refusal() {
    expect_status 1 configure "${@:3}"
    expect_in err "$1"
    expect_in err "$2"
}

mkdir nothing
expect_refusal "hwloc" libhwloc-dev "PKG_CONFIG_LIBDIR=$scratch/nothing" PKG_CONFIG_PATH=
expect_refusal "C++ compiler" "install g++" CXX=absent-compiler
mkdir -p broken/fast_float
echo '#error' >broken/fast_float/fast_float.h
expect_refusal "fast_float" libfast-float-dev "FAST_FLOAT_CFLAGS=-I$scratch/broken"
expect_refusal "CBLAS" libopenblas-dev BLAS_LIBS=-lm
expect_refusal "METIS" libmetis-dev METIS_LIBS=-lm
expect_refusal "MPI was not found" libopenmpi-dev --with-mpi MPICC=false "MPI_LIBS=-labsent"
expect_refusal "nvcc was not found" "CUDA toolkit" --without-mpi "--with-cuda=$scratch/nothing"

# A StarPU without CUDA, beside an nvcc.
mkdir plain
echo 'static inline int starpu_init(void) { return 0; }' >plain/starpu.h
plain_starpu=(--without-mpi "STARPU_CFLAGS=-I$scratch/plain" STARPU_LIBS=-lm "NVCC=$(type -P true)")
expect_refusal "built without CUDA" STARPU_PREFIX "${plain_starpu[@]}" --with-cuda
expect_status 0 configure "${plain_starpu[@]}" "CFLAGS=-Og -std=gnu11"
if [[ -z ${CXXFLAGS+set} && ${variables[*]} != *CXXFLAGS=* ]]; then
    grep -qx 'CXXFLAGS = *-Og' Makefile || fail "CXXFLAGS does not follow CFLAGS"
fi
expect_in err "THIS BUILD WILL NOT USE GPUS"
expect_not_in config.h "define HAVE_CUDA"
expect_not_in config.h "define HAVE_MPI"
