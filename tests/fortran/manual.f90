! Runs the excerpt of docs/embedding.md, which run.sh cuts out. A rank is told its one row.
program manual
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use mpi_f08
  use coppice
  implicit none

  type(coppice_context) :: context
  type(coppice_matrix) :: a
  type(coppice_solver) :: solver
  type(coppice_pivots) :: pivots
  integer, parameter :: n = 2
  integer :: provided, status, my_first_row, offsets(2) = [1, 2], columns(1)
  real(dp) :: values(1)
  character(8) :: argument

  call get_command_argument(1, argument)
  read (argument, *) my_first_row
  columns = my_first_row
  values = my_first_row + 1
  include 'excerpt.f90'
  call coppice_solver_get_pivots(solver, pivots)
  if (.not. abs(pivots%log_determinant - log(6.0_dp)) < 1e-12_dp) error stop 'wrong determinant'
  call coppice_solver_free(solver)
  call coppice_matrix_free(a)
  call coppice_context_free(context)
  call MPI_Finalize()
end program
