! Cholesky and conjugate gradients.
module coppice_f_solvers
  use coppice_f_arrays
  use coppice_f_matrix
  use coppice_f_vector
  implicit none
  private
  public :: coppice_cholesky_analyse, coppice_cholesky_factor, coppice_cholesky_solve, &
            coppice_cholesky_free, coppice_cholesky_get_info, coppice_cholesky_get_pivots, &
            coppice_cholesky_get_permutation, coppice_cholesky_export, coppice_cg

  type, public :: coppice_cholesky
    type(c_ptr) :: handle = c_null_ptr
  end type

contains

  subroutine coppice_cholesky_analyse(matrix, cholesky, ordering, permutation, max_refinements, &
                                      tile_size, subtree_bytes, status, allows_singular)
    type(coppice_matrix), intent(in) :: matrix
    type(coppice_cholesky), intent(out) :: cholesky
    integer, intent(in), optional :: ordering, max_refinements, tile_size
    integer, intent(in), contiguous, optional, target :: permutation(:)
    integer(c_int64_t), intent(in), optional :: subtree_bytes
    integer, intent(out), optional :: status
    logical, intent(in), optional :: allows_singular
    type(c_cholesky_options) :: options
    character(:), allocatable :: problem
    integer(c_int) :: code
    options = c_cholesky_options(c_sizeof(options), or_zero(ordering), address(permutation), &
                                 storage_size(0), or_zero(max_refinements), or_zero(tile_size))
    if (present(permutation) .and. .not. present(ordering)) then
      options%ordering = COPPICE_ORDERING_GIVEN
    end if
    if (present(subtree_bytes)) options%subtree_bytes = subtree_bytes
    options%allows_singular = flag(allows_singular)

    code = COPPICE_OK
    if (c_associated(matrix%context)) then
      if (c_context_rank(matrix%context) == 0) then
        call require_size(problem, 'permutation', permutation, c_matrix_rows(matrix%handle))
      end if
      code = agree_on(matrix%context, problem)
    end if
    if (code == COPPICE_OK) code = c_cholesky_analyse(matrix%handle, options, cholesky%handle)
    call report(code, status)
  end subroutine

  subroutine coppice_cholesky_factor(cholesky, matrix, status)
    type(coppice_cholesky), intent(in) :: cholesky
    type(coppice_matrix), intent(in) :: matrix
    integer, intent(out), optional :: status
    call report(c_cholesky_factor(cholesky%handle, matrix%handle), status)
  end subroutine

  subroutine coppice_cholesky_solve(cholesky, b, x, status)
    type(coppice_cholesky), intent(in) :: cholesky
    type(coppice_vector), intent(in) :: b, x
    integer, intent(out), optional :: status
    call report(c_cholesky_solve(cholesky%handle, b%handle, x%handle), status)
  end subroutine

  subroutine coppice_cholesky_free(cholesky)
    type(coppice_cholesky), intent(inout) :: cholesky
    call c_cholesky_free(cholesky%handle)
    cholesky = coppice_cholesky()
  end subroutine

  subroutine coppice_cholesky_get_info(cholesky, info, status)
    type(coppice_cholesky), intent(in) :: cholesky
    type(coppice_cholesky_info), intent(out) :: info
    integer, intent(out), optional :: status
    info%size = c_sizeof(info)
    call report(c_cholesky_get_info(cholesky%handle, info), status)
  end subroutine

  subroutine coppice_cholesky_get_pivots(cholesky, pivots, status)
    type(coppice_cholesky), intent(in) :: cholesky
    type(coppice_pivots), intent(out) :: pivots
    integer, intent(out), optional :: status
    pivots%size = c_sizeof(pivots)
    call report(c_cholesky_get_pivots(cholesky%handle, pivots), status)
  end subroutine

  subroutine coppice_cholesky_get_permutation(cholesky, permutation, status)
    type(coppice_cholesky), intent(in) :: cholesky
    integer, allocatable, intent(out) :: permutation(:)
    integer, intent(out), optional :: status
    type(coppice_cholesky_info) :: info
    integer(c_int64_t), allocatable :: rows(:)
    call coppice_cholesky_get_info(cholesky, info, status)
    allocate (rows(info%n), source=0_c_int64_t)
    call report(c_cholesky_get_permutation(cholesky%handle, rows), status)
    permutation = int(rows)
  end subroutine

  ! The nonzeros of L that this rank holds.
  subroutine coppice_cholesky_export(cholesky, rows, columns, values, status)
    type(coppice_cholesky), intent(in) :: cholesky
    integer, allocatable, intent(out) :: rows(:), columns(:)
    real(c_double), allocatable, intent(out) :: values(:)
    integer, intent(out), optional :: status
    type(c_ptr) :: factor
    factor = c_null_ptr
    call report(c_cholesky_export(cholesky%handle, factor), status)
    call take_triplets(factor, rows, columns, values)
  end subroutine

  subroutine coppice_cg(a, b, x, tolerance, max_iterations, x_is_guess, preconditioner, result, &
                        status)
    type(coppice_matrix), intent(in) :: a
    type(coppice_vector), intent(in) :: b, x
    real(c_double), intent(in), optional :: tolerance
    integer, intent(in), optional :: max_iterations
    logical, intent(in), optional :: x_is_guess
    type(coppice_cholesky), intent(in), optional :: preconditioner
    type(coppice_cg_result), intent(out), optional :: result
    integer, intent(out), optional :: status
    type(c_cg_options) :: options
    type(coppice_cg_result) :: reached
    options = c_cg_options(c_sizeof(options), x_is_guess=flag(x_is_guess))
    if (present(tolerance)) options%tolerance = tolerance
    if (present(max_iterations)) options%max_iterations = max_iterations
    if (present(preconditioner)) options%preconditioner = preconditioner%handle
    reached%size = c_sizeof(reached)
    call report(c_cg(a%handle, b%handle, x%handle, options, reached), status)
    if (present(result)) result = reached
  end subroutine
end module
