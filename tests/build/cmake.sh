#!/usr/bin/env bash
# A moved tree works, and so do its CMake package's versions, components and target for Fortran.
source "$(dirname "$0")/consumer.sh"

require_programs cmake
cp -a "$COPPICE_PREFIX" moved
LD_LIBRARY_PATH=${LD_LIBRARY_PATH#"$COPPICE_PREFIX/lib"}
version=$(pkg-config --modversion coppice)

ldd moved/bin/coppice >libraries
expect_in libraries "$scratch/moved/"
PKG_CONFIG_PATH=$scratch/moved/lib/pkgconfig pkg-config --define-prefix --cflags --libs coppice >flags
expect_in flags "-L$scratch/moved/lib"
expect_not_in flags "$COPPICE_PREFIX"

# configure STATUS LANGUAGES ARGUMENTS [LINE...]
configure() {
    rm -rf build
    printf '%s\n' "cmake_minimum_required(VERSION 3.19)" "project(user LANGUAGES $2)" \
        "find_package(Coppice $3 REQUIRED)" "find_package(Coppice REQUIRED)" "${@:4}" >CMakeLists.txt
    expect_status "$1" cmake -S . -B build "-DCMAKE_PREFIX_PATH=$scratch/moved"
}

configure 0 NONE "$version EXACT"
configure 0 NONE "0.0.1...$version"
configure 1 NONE "0.0.1...<$version"
configure 1 NONE 999
expect_in err "version: $version"
configure 1 NONE "COMPONENTS Fortran"
expect_in err "Enable the language Fortran"
if [[ -f moved/include/coppice/mpi.h ]]; then
    configure 0 NONE "COMPONENTS MPI"
else
    configure 1 NONE "COMPONENTS MPI"
    expect_in err "built without MPI"
fi

require_programs gfortran
configure 0 Fortran "COMPONENTS Fortran" \
    "add_executable(poisson \"$source_dir/examples/poisson.f90\")" \
    "target_link_libraries(poisson PRIVATE Coppice::fortran)"
expect_status 0 cmake --build build --verbose
expect_in out "$scratch/moved/include"
expect_not_in out "$COPPICE_PREFIX"
expect_status 0 build/poisson
