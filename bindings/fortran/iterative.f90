! Conjugate gradients and GMRES. A preconditioner may call them again, so all is recursive.
module coppice_f_iterative
  use coppice_f_arguments
  use coppice_f_matrix
  use coppice_f_solvers
  use coppice_f_vector
  implicit none
  private
  public :: coppice_cg, coppice_gmres, coppice_gmres_result, coppice_preconditioner

  abstract interface
    ! z becomes an approximate solution of A z = r. Any status but COPPICE_OK ends the solve.
    integer function coppice_preconditioner(r, z) result(status)
      import :: coppice_vector
      type(coppice_vector), intent(in) :: r, z
    end function
  end interface

  type :: callback
    procedure(coppice_preconditioner), pointer, nopass :: precondition => null()
  end type

contains

  recursive integer(c_int) function forward_vectors(data, r, z) bind(c, name='') result(code)
    type(c_ptr), value :: data, r, z
    type(callback), pointer :: own
    call c_f_pointer(data, own)
    code = int(own%precondition(coppice_vector(r), coppice_vector(z)), c_int)
  end function

  ! Those that both methods have. They point to `own`.
  type(c_cg_options) function shared_options(tolerance, max_iterations, x_is_guess, &
                                             preconditioner, own) result(options)
    real(c_double), intent(in), optional :: tolerance
    integer, intent(in), optional :: max_iterations
    logical, intent(in), optional :: x_is_guess
    type(coppice_solver), intent(in), optional :: preconditioner
    type(callback), intent(in), target :: own
    options = c_cg_options(c_sizeof(options), x_is_guess=flag(x_is_guess))
    if (present(tolerance)) options%tolerance = tolerance
    if (present(max_iterations)) options%max_iterations = max_iterations
    if (present(preconditioner)) options%preconditioner = preconditioner%handle
    if (associated(own%precondition)) then
      options%precondition = c_funloc(forward_vectors)
      options%precondition_data = c_loc(own)
    end if
  end function

  recursive subroutine coppice_cg(a, b, x, tolerance, max_iterations, x_is_guess, preconditioner, &
                                  result, status, precondition)
    type(coppice_matrix), intent(in) :: a
    type(coppice_vector), intent(in) :: b, x
    real(c_double), intent(in), optional :: tolerance
    integer, intent(in), optional :: max_iterations
    logical, intent(in), optional :: x_is_guess
    type(coppice_solver), intent(in), optional :: preconditioner
    type(coppice_cg_result), intent(out), optional :: result
    integer, intent(out), optional :: status
    procedure(coppice_preconditioner), optional :: precondition
    type(callback), target :: own
    type(c_cg_options) :: options
    type(coppice_cg_result) :: reached
    if (present(precondition)) own%precondition => precondition
    options = shared_options(tolerance, max_iterations, x_is_guess, preconditioner, own)
    reached%size = c_sizeof(reached)
    call report(c_cg(a%handle, b%handle, x%handle, options, reached), status)
    if (present(result)) result = reached
  end subroutine

  recursive subroutine coppice_gmres(a, b, x, tolerance, max_iterations, x_is_guess, &
                                     preconditioner, precondition, restart, result, status)
    type(coppice_matrix), intent(in) :: a
    type(coppice_vector), intent(in) :: b, x
    real(c_double), intent(in), optional :: tolerance
    integer, intent(in), optional :: max_iterations, restart
    logical, intent(in), optional :: x_is_guess
    type(coppice_solver), intent(in), optional :: preconditioner
    procedure(coppice_preconditioner), optional :: precondition
    type(coppice_gmres_result), intent(out), optional :: result
    integer, intent(out), optional :: status
    type(callback), target :: own
    type(c_cg_options) :: shared
    type(c_gmres_options) :: options
    type(coppice_gmres_result) :: reached
    if (present(precondition)) own%precondition => precondition
    shared = shared_options(tolerance, max_iterations, x_is_guess, preconditioner, own)
    options = c_gmres_options(c_sizeof(options), shared%tolerance, shared%max_iterations, &
                              shared%x_is_guess, shared%preconditioner, shared%precondition, &
                              shared%precondition_data, or_zero(restart))
    reached%size = c_sizeof(reached)
    call report(c_gmres(a%handle, b%handle, x%handle, options, reached), status)
    if (present(result)) result = reached
  end subroutine
end module
