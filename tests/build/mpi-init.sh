#!/usr/bin/env bash
# A program that asks MPI for no threads runs on two ranks, once it has libcoppice_mpi_init.
source "$(dirname "$0")/consumer.sh"

library=$COPPICE_PREFIX/lib/libcoppice_mpi_init.so
read -ra init_flags < <(pkg-config --cflags --libs coppice-mpi-init)

# The example, with each way to start MPI. It checks its own solution.
start='MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided)'
expect_in "$source_dir/examples/heat.c" "$start"
sed "s/$start/MPI_Init(\&argc, \&argv)/" "$source_dir/examples/heat.c" >plain.c
sed s/MPI_THREAD_SERIALIZED/MPI_THREAD_FUNNELED/ "$source_dir/examples/heat.c" >funneled.c

"${MPICC:-mpicc}" funneled.c "${coppice_flags[@]}" -lm -o funneled
if "$MPIEXEC" -n 2 ./funneled &>refusal; then fail "it ran without the library"; fi
expect_in refusal libcoppice_mpi_init
expect_status 0 "$MPIEXEC" -n 2 env "LD_PRELOAD=$library" ./funneled

"${MPICC:-mpicc}" -Wl,--as-needed plain.c "${init_flags[@]}" -lm -o plain
expect_status 0 "$MPIEXEC" -n 2 ./plain

# CMake's target comes first, wherever it is named.
require_programs cmake
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.19)
project(user LANGUAGES C)
find_package(MPI REQUIRED)
find_package(Coppice REQUIRED COMPONENTS MPI)
add_executable(plain plain.c)
target_link_libraries(plain PRIVATE MPI::MPI_C Coppice::mpi_init m)
END
expect_status 0 cmake -S . -B build "-DCMAKE_PREFIX_PATH=$COPPICE_PREFIX" \
    "-DMPI_C_COMPILER=${MPICC:-mpicc}"
expect_status 0 cmake --build build
expect_status 0 "$MPIEXEC" -n 2 build/plain

# expect_fortran_level MODULE CALL LEVEL
expect_fortran_level() {
    cat >level.f90 <<END
program level
    use $1
    integer :: provided = $3, found, ranks, error = 0
    call $2
    if (error /= 0) error stop 'no start'
    call MPI_Query_thread(found, error)
    ranks = 1
    call MPI_Allreduce(MPI_IN_PLACE, ranks, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
    call MPI_Finalize(error)
    if (found < $3 .or. provided < $3 .or. ranks /= 2) error stop 'wrong level or sum'
end program
END
    "$mpifort" level.f90 "${init_flags[@]}" -o level
    expect_status 0 "$MPIEXEC" -n 2 ./level
}

require_mpi_fortran
expect_fortran_level mpi "MPI_Init(error)" MPI_THREAD_SERIALIZED
expect_fortran_level mpi "MPI_Init_thread(MPI_THREAD_MULTIPLE, provided, error)" MPI_THREAD_MULTIPLE
expect_fortran_level mpi_f08 "MPI_Init()" MPI_THREAD_SERIALIZED
expect_fortran_level mpi_f08 "MPI_Init_thread(MPI_THREAD_FUNNELED, provided)" MPI_THREAD_SERIALIZED
