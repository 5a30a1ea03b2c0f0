! A solver whose method is Cholesky. Renaming its calls would lose their keyword `cholesky`.
module coppice_f_cholesky
  use coppice_f_arrays
  use coppice_f_results, only: coppice_cholesky_info => coppice_solver_info
  use coppice_f_matrix
  use coppice_f_vector
  use coppice_f_solvers, coppice_cholesky => coppice_solver
  implicit none
  private
  public :: coppice_cholesky, coppice_cholesky_info, coppice_cholesky_analyse, &
            coppice_cholesky_factor, coppice_cholesky_solve, coppice_cholesky_free, &
            coppice_cholesky_get_info, coppice_cholesky_get_pivots, &
            coppice_cholesky_get_permutation, coppice_cholesky_export

  ! The nonzeros of L that this rank holds.
  interface coppice_cholesky_export
    module procedure export_real, export_complex
  end interface

contains

  subroutine coppice_cholesky_analyse(matrix, cholesky, ordering, permutation, max_refinements, &
                                      tile_size, subtree_bytes, status, allows_singular, &
                                      expected_factorisations, precision)
    type(coppice_matrix), intent(in) :: matrix
    type(coppice_cholesky), intent(out) :: cholesky
    integer, intent(in), optional :: ordering, max_refinements, tile_size, expected_factorisations
    integer, intent(in), contiguous, optional :: permutation(:)
    integer(c_int64_t), intent(in), optional :: subtree_bytes
    integer, intent(out), optional :: status
    logical, intent(in), optional :: allows_singular
    integer, intent(in), optional :: precision
    integer :: chosen
    chosen = COPPICE_PRECISION_DOUBLE
    if (present(precision)) chosen = merge(chosen, precision, precision == COPPICE_PRECISION_AUTO)
    call coppice_solver_analyse(matrix, cholesky, COPPICE_METHOD_CHOLESKY, ordering, permutation, &
                                max_refinements, tile_size, subtree_bytes, allows_singular, &
                                status=status, expected_factorisations=expected_factorisations, &
                                precision=chosen)
  end subroutine

  subroutine coppice_cholesky_factor(cholesky, matrix, status)
    type(coppice_cholesky), intent(in) :: cholesky
    type(coppice_matrix), intent(in) :: matrix
    integer, intent(out), optional :: status
    call coppice_solver_factor(cholesky, matrix, status)
  end subroutine

  subroutine coppice_cholesky_solve(cholesky, b, x, status)
    type(coppice_cholesky), intent(in) :: cholesky
    type(coppice_vector), intent(in) :: b, x
    integer, intent(out), optional :: status
    call coppice_solver_solve(cholesky, b, x, status)
  end subroutine

  subroutine coppice_cholesky_free(cholesky)
    type(coppice_cholesky), intent(inout) :: cholesky
    call coppice_solver_free(cholesky)
  end subroutine

  subroutine coppice_cholesky_get_info(cholesky, info, status)
    type(coppice_cholesky), intent(in) :: cholesky
    type(coppice_cholesky_info), intent(out) :: info
    integer, intent(out), optional :: status
    call coppice_solver_get_info(cholesky, info, status)
  end subroutine

  subroutine coppice_cholesky_get_pivots(cholesky, pivots, status)
    type(coppice_cholesky), intent(in) :: cholesky
    type(coppice_pivots), intent(out) :: pivots
    integer, intent(out), optional :: status
    call coppice_solver_get_pivots(cholesky, pivots, status)
  end subroutine

  subroutine coppice_cholesky_get_permutation(cholesky, permutation, status)
    type(coppice_cholesky), intent(in) :: cholesky
    integer, allocatable, intent(out) :: permutation(:)
    integer, intent(out), optional :: status
    call coppice_solver_get_permutation(cholesky, permutation, status)
  end subroutine

  subroutine export_real(cholesky, rows, columns, values, status)
    type(coppice_cholesky), intent(in) :: cholesky
    integer, allocatable, intent(out) :: rows(:), columns(:)
    real(c_double), allocatable, intent(out) :: values(:)
    integer, intent(out), optional :: status
    call take_triplets(exported(cholesky, COPPICE_REAL, status), rows, columns, values)
  end subroutine

  subroutine export_complex(cholesky, rows, columns, values, status)
    type(coppice_cholesky), intent(in) :: cholesky
    integer, allocatable, intent(out) :: rows(:), columns(:)
    complex(c_double_complex), allocatable, intent(out) :: values(:)
    integer, intent(out), optional :: status
    call take_triplets(exported(cholesky, COPPICE_COMPLEX, status), rows, columns, &
                       complex_values=values)
  end subroutine

  ! Null after a failure.
  type(c_ptr) function exported(cholesky, scalar, status) result(factor)
    type(coppice_cholesky), intent(in) :: cholesky
    integer, intent(in) :: scalar
    integer, intent(out), optional :: status
    type(c_sparse), pointer :: triplets
    factor = c_null_ptr
    call report(c_cholesky_export(cholesky%handle, factor), status)
    if (.not. c_associated(factor)) return
    call c_f_pointer(factor, triplets)
    if (triplets%scalar == scalar) return
    call c_sparse_free(factor)
    factor = c_null_ptr
    call c_set_last_message('one of the factor and `values` is real, and the other complex'// &
                            c_null_char)
    call report(int(COPPICE_INVALID_ARGUMENT, c_int), status)
  end function
end module
