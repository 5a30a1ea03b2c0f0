! What the Fortran tests share.
module expectations
  use, intrinsic :: iso_fortran_env, only: dp => real64, int32, int64
  use coppice
  implicit none

  integer :: warnings = 0

contains

  subroutine expect(condition, what)
    logical, intent(in) :: condition
    character(*), intent(in) :: what
    if (.not. condition) error stop 'FAILED: '//what
  end subroutine

  subroutine expect_equal(found, expected, what)
    integer, intent(in) :: found(:), expected(:)
    character(*), intent(in) :: what
    call expect(size(found) == size(expected), 'the length of '//what)
    call expect(all(found == expected), what)
  end subroutine

  subroutine expect_refusal(status, expected, words)
    integer, intent(in) :: status, expected
    character(*), intent(in) :: words
    call expect(status == expected, coppice_status_name(status)//' for: '//words)
    call expect(index(coppice_last_message(), words) > 0, coppice_last_message()//' lacks: '//words)
  end subroutine

  elemental logical function near(found, expected)
    real(dp), intent(in) :: found, expected
    near = abs(found - expected) <= 1e-7_dp*max(1.0_dp, abs(expected))
  end function

  ! This rank's consecutive share of 1..n.
  subroutine share(context, n, first, last)
    type(coppice_context), intent(in) :: context
    integer, intent(in) :: n
    integer, intent(out) :: first, last
    first = n*coppice_context_rank(context)/coppice_context_ranks(context) + 1
    last = n*(coppice_context_rank(context) + 1)/coppice_context_ranks(context)
  end subroutine

  logical function is_last_rank(context)
    type(coppice_context), intent(in) :: context
    is_last_rank = coppice_context_rank(context) == coppice_context_ranks(context) - 1
  end function

  subroutine count_warning(message)
    character(*), intent(in) :: message
    if (index(message, 'singular') > 0) warnings = warnings + 1
  end subroutine
end module
