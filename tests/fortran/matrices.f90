! Products and solvers on the second difference of order n, whose determinant is n + 1.
module matrices
  use expectations
  implicit none

  integer, parameter :: n = 40

contains

  subroutine test_matrices(context)
    type(coppice_context), intent(in) :: context
    type(coppice_matrix) :: a
    integer, allocatable :: offsets(:), rows(:), columns(:)
    real(dp), allocatable :: values(:)
    integer :: first, last, i, j, mine
    call share(context, n, first, last)
    rows = [((i, j=max(i - 1, 1), min(i + 1, n)), i=first, last)]
    columns = [((j, j=max(i - 1, 1), min(i + 1, n)), i=first, last)]
    offsets = [(count(rows < i) + 1, i=first, last + 1)]
    values = merge(2.0_dp, -1.0_dp, rows == columns)

    call coppice_matrix_create(context, a, n, n, offsets, columns, values, COPPICE_CSR, first=first)
    call test_product(context, a, 1.0_dp)
    call test_cholesky(context, a)
    call test_cg(context, a)
    call test_indefinite(context, a, values, rows == columns)
    call test_singular(context, a, values, rows == columns .and. (rows == 1 .or. rows == n))
    call coppice_matrix_free(a)

    call coppice_matrix_create(context, a, n, n, int(columns, int64), int(offsets, int64), &
                               format=COPPICE_CSC, first=first)
    call coppice_matrix_set_values(a, 3*values)
    call test_product(context, a, 3.0_dp)
    call coppice_matrix_free(a)

    call coppice_matrix_create(context, a, n, n, pack(rows, rows >= columns), &
                               pack(columns, rows >= columns), pack(values, rows >= columns), &
                               storage=COPPICE_LOWER, kernel=COPPICE_KERNEL_IRREGULAR)
    call test_product(context, a, 1.0_dp)
    call coppice_matrix_free(a)

    ! One rank has all rows, and the others none.
    mine = merge(n, 0, is_last_rank(context))
    call coppice_matrix_create(context, a, n, n, [(i, i=1, mine + 1)], [(i, i=1, mine)], &
                               [(1.0_dp, i=1, mine)], COPPICE_CSR)
    call expect(coppice_matrix_entries(a) == n, 'entries from one rank')
    call coppice_matrix_free(a)

    call test_refusals(context, rows, columns, values)
  end subroutine

  ! The second differences of i**2 are 2, and those of i are 0.
  subroutine test_product(context, a, factor)
    type(coppice_context), intent(in) :: context
    type(coppice_matrix), intent(in) :: a
    real(dp), intent(in) :: factor
    type(coppice_vector) :: x, y
    type(coppice_matrix_info) :: info
    real(dp) :: given(n, 2), spaced(2*n, 2)
    integer :: first, last, i
    call expect_equal([coppice_matrix_rows(a), coppice_matrix_columns(a)], [n, n], 'the shape')
    call expect(coppice_matrix_entries(a) == 3*n - 2, 'entries')
    call coppice_matrix_get_info(a, info)
    if (coppice_context_rank(context) == 0) call expect(info%first_row == 1, 'the first row')

    call share(context, n, first, last)
    given = reshape([(real(i*i, dp), i=1, n), (real(i, dp), i=1, n)], [n, 2])
    call coppice_vector_create(context, x, n, columns=2)
    call coppice_vector_create(context, y, n, columns=2)
    call expect_equal([coppice_vector_rows(x), coppice_vector_columns(x)], [n, 2], 'a vector')
    call coppice_begin(context)
    call coppice_vector_set(x, given(first:last, :), first_row=first)
    call coppice_vector_fill(y, 5.0_dp)
    call coppice_multiply(a, x, y, alpha=-1.0_dp, beta=2.0_dp)
    call coppice_end(context)
    spaced = -7
    call coppice_vector_get(y, spaced(1::2, :))
    call expect(all(near(spaced(1:2*n - 2:2, 1), 10 + 2*factor)), 'the product, column 1')
    call expect(all(near(spaced(1:2*n - 2:2, 2), 10.0_dp)), 'the product, column 2')
    call expect(all(near(spaced(2::2, :), -7.0_dp)), 'the gaps of a section')

    call coppice_multiply(a, x, y)
    call coppice_vector_get(y, given(:merge(1, 0, is_last_rank(context)), :), first_row=n)
    if (is_last_rank(context)) call expect(near(given(1, 2), (n + 1)*factor), 'the last row')
    call coppice_vector_free(x)
    call coppice_vector_free(y)
  end subroutine

  subroutine expect_parabola(x, what)
    type(coppice_vector), intent(in) :: x
    character(*), intent(in) :: what
    real(dp) :: u(n)
    integer :: i
    call coppice_vector_get(x, u)
    call expect(all(near(u, [(real(i*(n + 1 - i), dp), i=1, n)])), what)
  end subroutine

  subroutine test_cholesky(context, a)
    type(coppice_context), intent(in) :: context
    type(coppice_matrix), intent(in) :: a
    type(coppice_cholesky) :: cholesky
    type(coppice_cholesky_info) :: info
    type(coppice_pivots) :: pivots
    type(coppice_vector) :: x
    integer, allocatable :: order(:), rows(:), columns(:)
    real(dp), allocatable :: values(:)
    integer :: i, status
    call coppice_cholesky_analyse(a, cholesky, permutation=[1, 2], status=status)
    call expect_refusal(status, COPPICE_INVALID_ARGUMENT, 'permutation has 2 elements, not 40')
    call coppice_cholesky_analyse(a, cholesky, permutation=[(i, i=n, 1, -1)])
    call coppice_cholesky_get_permutation(cholesky, order)
    call expect_equal(order, [(i, i=n, 1, -1)], 'the permutation')
    call coppice_cholesky_factor(matrix=a, cholesky=cholesky)
    call coppice_vector_create(context, x, n)
    call coppice_vector_set(x, [(2.0_dp, i=1, n)])
    call coppice_cholesky_solve(cholesky, x, x)
    call expect_parabola(x, 'the solution by Cholesky')

    call coppice_cholesky_get_info(cholesky, info)
    call expect(info%ordering == COPPICE_ORDERING_GIVEN, 'the ordering')
    call expect(info%factor_entries == 2*n - 1, 'entries of the factor')
    call coppice_cholesky_get_pivots(cholesky, pivots)
    call expect(near(pivots%log_determinant, log(n + 1.0_dp)), 'the determinant')
    call coppice_cholesky_export(cholesky, rows, columns, values)
    call expect(all(near(values**2, (columns + 1.0_dp)/columns) .or. rows /= columns), 'L')
    if (coppice_context_ranks(context) == 1) call expect(size(rows) == 2*n - 1, 'all of L')
    call coppice_vector_free(x)
    call coppice_cholesky_free(cholesky)
  end subroutine

  subroutine test_indefinite(context, a, values, is_diagonal)
    type(coppice_context), intent(in) :: context
    type(coppice_matrix), intent(in) :: a
    real(dp), intent(in) :: values(:)
    logical, intent(in) :: is_diagonal(:)
    real(dp), parameter :: shift = 1.05_dp, angle = acos(-1.0_dp)/(n + 1)
    type(coppice_solver) :: solver
    type(coppice_solver_info) :: info
    type(coppice_inertia) :: inertia
    type(coppice_vector) :: x
    real(dp) :: eigenvalues(n), mode(n), found(n)
    integer :: i, status
    call coppice_solver_analyse(a, solver, method=4, status=status)
    call expect_refusal(status, COPPICE_INVALID_ARGUMENT, 'method')
    call coppice_solver_analyse(a, solver, COPPICE_METHOD_LDLT, is_quasi_definite=.true.)
    call coppice_solver_get_info(solver, info)
    call expect(info%method == COPPICE_METHOD_LDLT, 'the method that was asked for')
    call coppice_solver_free(solver)

    eigenvalues = [(2 - 2*cos(i*angle) - shift, i=1, n)]
    mode = [(sin(3*i*angle), i=1, n)]
    call coppice_matrix_set_values(a, merge(values - shift, values, is_diagonal))
    call coppice_solver_analyse(a, solver, precision=COPPICE_PRECISION_MIXED)
    call coppice_solver_factor(solver, a)
    call coppice_vector_create(context, x, n)
    call coppice_vector_set(x, mode)
    call coppice_solver_solve(solver, x, x)
    call coppice_vector_get(x, found)
    call expect(all(near(found, mode/eigenvalues(3))), 'the solution by LDL^T')
    call coppice_solver_get_info(solver, info)
    call expect(info%precision == COPPICE_PRECISION_MIXED, 'a float factor')
    call coppice_solver_get_inertia(solver, inertia)
    call expect_equal(int([inertia%positive, inertia%negative, inertia%zero]), &
                      [count(eigenvalues > 0), count(eigenvalues < 0), 0], 'the inertia')
    call expect(near(inertia%determinant_sign*exp(inertia%log_determinant), product(eigenvalues)), &
                'the signed determinant')
    call coppice_vector_free(x)
    call coppice_solver_free(solver)
  end subroutine

  ! With free ends, the constants are the null space.
  subroutine test_singular(context, a, values, is_end)
    type(coppice_context), intent(in) :: context
    type(coppice_matrix), intent(in) :: a
    real(dp), intent(in) :: values(:)
    logical, intent(in) :: is_end(:)
    type(coppice_solver) :: solver
    type(coppice_inertia) :: inertia
    type(coppice_vector) :: x
    real(dp) :: found(n)
    integer :: i
    call coppice_matrix_set_values(a, merge(1.0_dp, values, is_end))
    call coppice_solver_analyse(a, solver, projects=.true.)
    call coppice_solver_factor(solver, a)
    call coppice_solver_get_inertia(solver, inertia)
    call expect(inertia%zero == 1 .and. inertia%determinant_sign == 0, 'a null pivot')
    call coppice_vector_create(context, x, n)
    call coppice_solver_get_null_space(solver, x)
    call coppice_vector_get(x, found)
    call expect(all(near(found*found(1), 1.0_dp/n)), 'the null vector')

    ! A pull on both ends, and a net force for the projection to remove.
    call coppice_vector_set(x, 5 + [-1.0_dp, (0.0_dp, i=2, n - 1), 1.0_dp])
    call coppice_solver_solve(solver, x, x)
    call coppice_vector_get(x, found)
    call expect(all(near(found, [(i - (n + 1)/2.0_dp, i=1, n)])), 'the shortest solution')
    call coppice_vector_free(x)
    call coppice_solver_free(solver)
  end subroutine

  subroutine test_cg(context, a)
    type(coppice_context), intent(in) :: context
    type(coppice_matrix), intent(in) :: a
    type(coppice_cholesky) :: cholesky
    type(coppice_vector) :: b, x
    type(coppice_cg_result) :: reached
    integer :: status
    call coppice_vector_create(context, b, n)
    call coppice_vector_create(context, x, n)
    call coppice_vector_fill(b, 2.0_dp)
    call coppice_cg(a, b, x, max_iterations=3, result=reached, status=status)
    call expect(status == COPPICE_NO_CONVERGENCE .and. reached%iterations == 3, 'too few steps')
    call coppice_cg(a, b, x, tolerance=1e-11_dp)
    call expect_parabola(x, 'the solution by conjugate gradients')
    call coppice_cg(a, b, x, x_is_guess=.true., result=reached)
    call expect(reached%iterations == 0, 'a right guess')

    call coppice_cholesky_analyse(a, cholesky, ordering=COPPICE_ORDERING_AMD)
    call coppice_cholesky_factor(cholesky, a)
    call coppice_cg(a, b, x, preconditioner=cholesky, result=reached)
    call expect(reached%iterations <= 2, 'an exact preconditioner')
    call coppice_cholesky_free(cholesky)
    call coppice_vector_free(b)
    call coppice_vector_free(x)
  end subroutine

  subroutine test_refusals(context, rows, columns, values)
    type(coppice_context), intent(in) :: context
    integer, intent(in) :: rows(:), columns(:)
    real(dp), intent(in) :: values(:)
    type(coppice_matrix) :: a
    type(coppice_cholesky) :: cholesky
    type(coppice_cholesky_info) :: info
    type(coppice_pivots) :: pivots
    type(coppice_vector) :: x
    integer :: status
    call coppice_matrix_create(context, a, n, n, rows, columns, &
                               values(merge(2, 1, is_last_rank(context)):), status=status)
    call expect_refusal(status, COPPICE_INVALID_ARGUMENT, 'the array of values has')
    call coppice_matrix_create(context, a, n, n, rows - 1, columns, values, status=status)
    call expect(status /= COPPICE_OK, 'a row 0')
    call coppice_cholesky_analyse(a, cholesky, status=status)
    call expect(status == COPPICE_INVALID_ARGUMENT, 'a matrix that was never made')

    call coppice_matrix_create(context, a, n, n, rows, columns, &
                               merge(-values, values, rows == 7 .and. columns == 7))
    call coppice_cholesky_analyse(a, cholesky, ordering=COPPICE_ORDERING_NATURAL)
    call coppice_cholesky_factor(cholesky, a, status)
    call coppice_cholesky_get_info(cholesky, info)
    call expect(status == COPPICE_NOT_POSITIVE_DEFINITE .and. info%failed_column == 7, 'a pivot')

    ! Free ends, but for a trace of support.
    call coppice_matrix_set_values(a, merge(1 + epsilon(1.0_dp), values, &
                                            rows == columns .and. (rows == 1 .or. rows == n)))
    call coppice_cholesky_factor(cholesky, a)
    call coppice_cholesky_get_pivots(cholesky, pivots)
    call expect(pivots%nearly_singular == 1, 'a nearly singular matrix')
    if (coppice_context_rank(context) == 0) call expect(warnings == 1, 'the warning')
    call coppice_vector_create(context, x, n)
    call coppice_vector_fill(x, 1.0_dp)
    call coppice_cholesky_solve(cholesky, x, x, status)
    call expect(status == COPPICE_SINGULAR, 'a net force without a support')
    call coppice_cholesky_free(cholesky)
    call coppice_cholesky_analyse(a, cholesky, ordering=COPPICE_ORDERING_NATURAL, &
                                  allows_singular=.true.)
    call coppice_cholesky_factor(cholesky, a)
    call coppice_cholesky_solve(cholesky, x, x, status)
    call expect(status == COPPICE_OK, 'inverse iteration')
    call coppice_vector_free(x)
    call coppice_cholesky_free(cholesky)
    call coppice_matrix_free(a)
    call coppice_matrix_free(a)
  end subroutine
end module
