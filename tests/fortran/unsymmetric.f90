! LU, GMRES and the program's own preconditioner, on convection and diffusion along a line.
module unsymmetric
  use expectations
  implicit none
  private
  public :: test_unsymmetric

  integer, parameter :: n = 40

  ! For the preconditioners.
  type(coppice_context) :: everyone
  type(coppice_solver) :: solver
  integer :: calls

contains

  subroutine test_unsymmetric(context)
    type(coppice_context), intent(in) :: context
    type(coppice_matrix) :: a
    type(coppice_vector) :: b, x
    type(coppice_solver_info) :: info
    type(coppice_gmres_result) :: plain, reached
    integer, allocatable :: offsets(:), rows(:), columns(:)
    real(dp) :: dense(n, n), exact(n)
    integer :: first, last, i, j, status
    everyone = context
    exact = [(sin(real(i, dp)), i=1, n)]
    dense = reshape([((element(i, j), i=1, n), j=1, n)], [n, n])
    call share(context, n, first, last)
    allocate (rows, source=[((i, i=max(j - 1, 1), min(j + 1, n)), j=first, last)])
    allocate (columns, source=[((j, i=max(j - 1, 1), min(j + 1, n)), j=first, last)])
    allocate (offsets, source=[(count(columns < j) + 1, j=first, last + 1)])
    call coppice_matrix_create(context, a, n, n, rows, offsets, element(rows, columns), &
                               COPPICE_CSC, first=first)
    call coppice_vector_create(context, b, n)
    call coppice_vector_create(context, x, n)

    call coppice_solver_analyse(a, solver, COPPICE_METHOD_LU)
    call coppice_solver_factor(solver, a)
    call coppice_solver_get_info(solver, info)
    call expect(info%method == COPPICE_METHOD_LU, 'the method LU')
    call coppice_vector_set(b, matmul(exact, dense))
    call coppice_solver_solve_transposed(solver, b, x)
    call expect_exact('the transposed solution')
    call coppice_vector_set(b, matmul(dense, exact))
    call coppice_solver_solve(solver, b, x)
    call expect_exact('the solution by LU')

    call coppice_gmres(a, b, x, tolerance=1e-11_dp, restart=n, result=plain)
    call expect_exact('the solution by GMRES')
    call coppice_gmres(a, b, x, tolerance=1e-11_dp, restart=5, result=reached)
    call expect(reached%iterations > plain%iterations, 'short cycles')
    call coppice_gmres(a, b, x, x_is_guess=.true., result=reached)
    call expect(reached%iterations == 0, 'a right guess')
    call coppice_gmres(a, b, x, max_iterations=3, result=reached, status=status)
    call expect(status == COPPICE_NO_CONVERGENCE .and. reached%iterations == 3, 'too few steps')
    call coppice_gmres(a, b, x, preconditioner=solver, result=reached)
    call expect(reached%iterations <= 2, 'a factor as the preconditioner')
    calls = 0
    call coppice_gmres(a, b, x, precondition=solve_exactly, result=reached)
    call expect(calls > 0 .and. reached%iterations <= 2, 'a function as the preconditioner')
    call expect_exact('the solution with that function')
    call coppice_gmres(a, b, x, precondition=fail_on_one_rank, status=status)
    call expect(status == COPPICE_TASK_FAILED, 'a preconditioner that fails')

    call coppice_matrix_set_values(a, element(rows, columns) + element(columns, rows))
    call coppice_solver_factor(solver, a)
    call coppice_vector_set(b, matmul(dense + transpose(dense), exact))
    call coppice_cg(a, b, x, precondition=solve_exactly, result=reached)
    call expect(reached%iterations <= 2, 'a function as the preconditioner of CG')
    call expect_exact('the solution by CG')

    call coppice_solver_free(solver)
    call coppice_vector_free(b)
    call coppice_vector_free(x)
    call coppice_matrix_free(a)
  contains
    subroutine expect_exact(what)
      character(*), intent(in) :: what
      real(dp) :: found(n)
      call coppice_vector_get(x, found)
      call expect(all(near(found, exact)), what)
    end subroutine
  end subroutine

  elemental real(dp) function element(i, j)
    integer, intent(in) :: i, j
    real(dp), parameter :: stencil(-2:2) = [0.0_dp, -1.5_dp, 2.0_dp, -0.5_dp, 0.0_dp]
    element = stencil(max(-2, min(j - i, 2)))
  end function

  integer function solve_exactly(r, z) result(status)
    type(coppice_vector), intent(in) :: r, z
    calls = calls + 1
    call coppice_solver_solve(solver, r, z, status)
  end function

  integer function fail_on_one_rank(r, z) result(status)
    type(coppice_vector), intent(in) :: r, z
    status = solve_exactly(r, z)
    if (is_last_rank(everyone)) status = COPPICE_TASK_FAILED
  end function
end module
