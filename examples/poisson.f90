! Solve -u_xx - u_yy = f on the unit square, with u = 0 at its edges, for u = x (1 - x) y (1 - y).
!
!     gfortran $(pkg-config --variable=fortran_module coppice) poisson.f90 \
!         $(pkg-config --libs coppice)
program poisson
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use coppice
  implicit none

  integer, parameter :: n = 49, points = n*n
  real(dp), parameter :: h = 1.0_dp/(n + 1)
  integer :: rows(3*points), columns(3*points), entries, i, j, point
  real(dp) :: values(3*points), f(points), u(points), exact(points), parabola(n)
  type(coppice_context) :: context
  type(coppice_matrix) :: a
  type(coppice_cholesky) :: cholesky
  type(coppice_vector) :: x

  parabola = [(i*h*(1 - i*h), i=1, n)]
  entries = 0
  do j = 1, n
    do i = 1, n
      point = i + n*(j - 1)
      call add(point, point, 4/h**2)
      if (i > 1) call add(point, point - 1, -1/h**2)
      if (j > 1) call add(point, point - n, -1/h**2)
      f(point) = 2*(parabola(i) + parabola(j))
      exact(point) = parabola(i)*parabola(j)
    end do
  end do

  ! Without a `status` argument, a failure stops the program with its cause.
  call coppice_context_create(context)
  call coppice_matrix_create(context, a, points, points, rows(:entries), columns(:entries), &
                             values(:entries), storage=COPPICE_LOWER)
  call coppice_cholesky_analyse(a, cholesky)
  call coppice_cholesky_factor(cholesky, a)
  call coppice_vector_create(context, x, points)
  call coppice_vector_set(x, f)
  call coppice_cholesky_solve(cholesky, x, x)
  call coppice_vector_get(x, u)
  call coppice_vector_free(x)
  call coppice_cholesky_free(cholesky)
  call coppice_matrix_free(a)
  call coppice_context_free(context)

  print '(a, f12.10)', 'u(0.5, 0.5) = ', u((points + 1)/2)
  if (.not. all(abs(u - exact) < 1e-12_dp)) error stop 'that is not the solution'

contains

  subroutine add(row, column, value)
    integer, intent(in) :: row, column
    real(dp), intent(in) :: value
    entries = entries + 1
    rows(entries) = row
    columns(entries) = column
    values(entries) = value
  end subroutine
end program
