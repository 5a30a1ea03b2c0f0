! The direct solver.
module coppice_f_solvers
  use coppice_f_arrays
  use coppice_f_matrix
  use coppice_f_vector
  implicit none
  private
  public :: coppice_solver_analyse, coppice_solver_factor, coppice_solver_solve, &
            coppice_solver_solve_transposed, coppice_solver_solve_adjoint, coppice_solver_free, &
            coppice_solver_get_info, coppice_solver_get_inertia, coppice_solver_get_null_space, &
            coppice_solver_get_pivots, coppice_solver_get_permutation

  type, public :: coppice_solver
    type(c_ptr) :: handle = c_null_ptr
  end type

contains

  subroutine coppice_solver_analyse(matrix, solver, method, ordering, permutation, &
                                    max_refinements, tile_size, subtree_bytes, allows_singular, &
                                    is_quasi_definite, projects, status, expected_factorisations, &
                                    precision)
    type(coppice_matrix), intent(in) :: matrix
    type(coppice_solver), intent(out) :: solver
    integer, intent(in), optional :: method, ordering, max_refinements, tile_size
    integer, intent(in), optional :: expected_factorisations, precision
    integer, intent(in), contiguous, optional, target :: permutation(:)
    integer(c_int64_t), intent(in), optional :: subtree_bytes
    logical, intent(in), optional :: allows_singular, is_quasi_definite, projects
    integer, intent(out), optional :: status
    type(c_solver_options) :: options
    character(:), allocatable :: problem
    integer(c_int) :: code
    options = c_solver_options(c_sizeof(options), or_zero(ordering), address(permutation), &
                               storage_size(0), or_zero(max_refinements), or_zero(tile_size))
    if (present(permutation) .and. .not. present(ordering)) then
      options%ordering = COPPICE_ORDERING_GIVEN
    end if
    if (present(subtree_bytes)) options%subtree_bytes = subtree_bytes
    options%allows_singular = flag(allows_singular)
    options%method = or_zero(method)
    options%is_quasi_definite = flag(is_quasi_definite)
    options%projects = flag(projects)
    options%precision = or_zero(precision)
    options%expected_factorisations = or_zero(expected_factorisations)

    code = COPPICE_OK
    if (c_associated(matrix%context)) then
      if (c_context_rank(matrix%context) == 0) then
        call require_size(problem, 'permutation', permutation, c_matrix_rows(matrix%handle))
      end if
      code = agree_on(matrix%context, problem)
    end if
    if (code == COPPICE_OK) code = c_solver_analyse(matrix%handle, options, solver%handle)
    call report(code, status)
  end subroutine

  subroutine coppice_solver_factor(solver, matrix, status)
    type(coppice_solver), intent(in) :: solver
    type(coppice_matrix), intent(in) :: matrix
    integer, intent(out), optional :: status
    call report(c_solver_factor(solver%handle, matrix%handle), status)
  end subroutine

  subroutine coppice_solver_solve(solver, b, x, status)
    type(coppice_solver), intent(in) :: solver
    type(coppice_vector), intent(in) :: b, x
    integer, intent(out), optional :: status
    call report(c_solver_solve(solver%handle, b%handle, x%handle), status)
  end subroutine

  subroutine coppice_solver_solve_transposed(solver, b, x, status)
    type(coppice_solver), intent(in) :: solver
    type(coppice_vector), intent(in) :: b, x
    integer, intent(out), optional :: status
    call report(c_solver_solve_transposed(solver%handle, b%handle, x%handle), status)
  end subroutine

  subroutine coppice_solver_solve_adjoint(solver, b, x, status)
    type(coppice_solver), intent(in) :: solver
    type(coppice_vector), intent(in) :: b, x
    integer, intent(out), optional :: status
    call report(c_solver_solve_adjoint(solver%handle, b%handle, x%handle), status)
  end subroutine

  subroutine coppice_solver_free(solver)
    type(coppice_solver), intent(inout) :: solver
    call c_solver_free(solver%handle)
    solver = coppice_solver()
  end subroutine

  subroutine coppice_solver_get_info(solver, info, status)
    type(coppice_solver), intent(in) :: solver
    type(coppice_solver_info), intent(out) :: info
    integer, intent(out), optional :: status
    info%size = c_sizeof(info)
    call report(c_solver_get_info(solver%handle, info), status)
  end subroutine

  subroutine coppice_solver_get_inertia(solver, inertia, status)
    type(coppice_solver), intent(in) :: solver
    type(coppice_inertia), intent(out) :: inertia
    integer, intent(out), optional :: status
    inertia%size = c_sizeof(inertia)
    call report(c_solver_get_inertia(solver%handle, inertia), status)
  end subroutine

  ! `basis` has a column for each zero of the inertia.
  subroutine coppice_solver_get_null_space(solver, basis, status)
    type(coppice_solver), intent(in) :: solver
    type(coppice_vector), intent(in) :: basis
    integer, intent(out), optional :: status
    call report(c_solver_get_null_space(solver%handle, basis%handle), status)
  end subroutine

  subroutine coppice_solver_get_pivots(solver, pivots, status)
    type(coppice_solver), intent(in) :: solver
    type(coppice_pivots), intent(out) :: pivots
    integer, intent(out), optional :: status
    pivots%size = c_sizeof(pivots)
    call report(c_solver_get_pivots(solver%handle, pivots), status)
  end subroutine

  subroutine coppice_solver_get_permutation(solver, permutation, status)
    type(coppice_solver), intent(in) :: solver
    integer, allocatable, intent(out) :: permutation(:)
    integer, intent(out), optional :: status
    type(coppice_solver_info) :: info
    integer(c_int64_t), allocatable :: rows(:)
    call coppice_solver_get_info(solver, info, status)
    allocate (rows(info%n), source=0_c_int64_t)
    call report(c_solver_get_permutation(solver%handle, rows), status)
    permutation = int(rows)
  end subroutine
end module
