! Complex matrices and vectors. Every rank gives its rows of a band, as triplets.
module complex_values
  use expectations
  implicit none
  private
  public :: test_complex

  integer, parameter :: n = 30
  complex(dp), parameter :: above = (0.5_dp, 1.0_dp)

contains

  subroutine test_complex(context)
    type(coppice_context), intent(in) :: context
    type(coppice_matrix) :: a
    type(coppice_vector) :: b, x
    type(coppice_solver) :: solver
    type(coppice_inertia) :: inertia
    integer, allocatable :: rows(:), columns(:), l_rows(:), l_columns(:)
    complex(dp), allocatable :: l_values(:)
    real(dp), allocatable :: real_values(:)
    complex(dp) :: dense(n, n), exact(n, 2), found(2*n), minors(-1:n)
    real(dp) :: reals(n, 2)
    integer :: first, last, i, j, status
    exact = reshape([(cmplx(sin(real(i, dp)), cos(3.0_dp*i), dp), i=1, 2*n)], [n, 2])
    call share(context, n, first, last)
    call coppice_vector_create_complex(context, b, n, 2)
    call coppice_vector_create_complex(context, x, n, 2)

    allocate (rows, source=[((i, j=max(i - 1, 1), min(i + 1, n)), i=first, last)])
    allocate (columns, source=[((j, j=max(i - 1, 1), min(i + 1, n)), i=first, last)])
    dense = band((-1.0_dp, 0.25_dp), (3.0_dp, 1.0_dp))
    call coppice_matrix_create(context, a, n, n, rows, columns, 2*entries())
    call coppice_matrix_set_values(a, entries())
    call expect_equal([coppice_matrix_scalar(a), coppice_vector_scalar(b)], &
                      [COPPICE_COMPLEX, COPPICE_COMPLEX], 'the types')
    call factor_and_solve('a general matrix')
    call coppice_vector_set(b, matmul(transpose(dense), exact))
    call coppice_solver_solve_transposed(solver, b, x)
    call expect_exact('the transpose')
    call coppice_vector_set(b, matmul(conjg(transpose(dense)), exact))
    call coppice_solver_solve_adjoint(solver, b, x)
    call expect_exact('the adjoint')
    minors(-1:0) = [0, 1]
    do i = 1, n
      minors(i) = dense(1, 1)*minors(i - 1) - dense(2, 1)*above*minors(i - 2)
    end do
    call expect(near(inertia%determinant_argument, aimag(log(minors(n)))), 'the determinant')
    call coppice_vector_get(x, reals, status=status)
    call expect_refusal(status, COPPICE_INVALID_ARGUMENT, 'complex')
    call coppice_matrix_set_values(a, real(entries()), status=status)
    call expect_refusal(status, COPPICE_INVALID_ARGUMENT, 'complex')
    call free()

    rows = [((i, j=i, min(i + 1, n)), i=first, last)]
    columns = [((j, j=i, min(i + 1, n)), i=first, last)]
    dense = band(above, (4.0_dp, 0.0_dp))
    call coppice_matrix_create(context, a, n, n, rows, columns, entries(), storage=COPPICE_UPPER)
    call factor_and_solve('a symmetric matrix')
    call free()

    dense = band(conjg(above), (4.0_dp, 0.0_dp))
    call coppice_matrix_create(context, a, n, n, int(rows, int64), int(columns, int64), entries(), &
                               storage=COPPICE_UPPER, is_hermitian=.true.)
    call factor_and_solve('a Hermitian matrix')
    call expect(inertia%positive == n, 'its inertia')
    call coppice_cholesky_export(solver, l_rows, l_columns, l_values)
    if (coppice_context_ranks(context) == 1) then
      call expect(near(sum(abs(l_values)**2), 4.0_dp*n), 'the trace of L L^H')
    end if
    call coppice_cholesky_export(solver, l_rows, l_columns, real_values, status)
    call expect_refusal(status, COPPICE_INVALID_ARGUMENT, 'complex')

    call coppice_vector_free(b)
    call coppice_vector_free(x)
    call coppice_vector_create_complex(context, b, n)
    call coppice_vector_create_complex(context, x, n)
    call coppice_vector_set(x, exact(first:last, 1), first)
    call coppice_multiply(a, x, b)
    call coppice_vector_get(b, found(::2))
    call expect(all(abs(found(::2) - matmul(dense, exact(:, 1))) < 1e-12_dp), 'a strided product')
    call coppice_vector_free(b)
    call coppice_vector_free(x)
    call free()
  contains
    function entries()
      complex(dp) :: entries(size(rows))
      integer :: k
      entries = [(dense(rows(k), columns(k)), k=1, size(rows))]
    end function

    subroutine factor_and_solve(what)
      character(*), intent(in) :: what
      call coppice_solver_analyse(a, solver)
      call coppice_solver_factor(solver, a)
      call coppice_solver_get_inertia(solver, inertia)
      call coppice_vector_set(b, matmul(dense(first:last, :), exact), first)
      call coppice_solver_solve(solver, b, x)
      call expect_exact(what)
    end subroutine

    subroutine expect_exact(what)
      character(*), intent(in) :: what
      complex(dp) :: solution(n, 2)
      call coppice_vector_get(x, solution)
      call expect(all(abs(solution - exact) < 1e-12_dp), 'the solution with '//what)
    end subroutine

    subroutine free()
      call coppice_solver_free(solver)
      call coppice_matrix_free(a)
    end subroutine
  end subroutine

  function band(below, diagonal)
    complex(dp), intent(in) :: below, diagonal
    complex(dp) :: band(n, n), stencil(-2:2)
    integer :: i, j
    stencil = [complex(dp) :: 0, below, diagonal, above, 0]
    band = reshape([((stencil(max(-2, min(j - i, 2))), i=1, n), j=1, n)], [n, n])
  end function
end module
