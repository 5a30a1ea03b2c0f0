! From Fortran's arguments to C's, and from C's statuses back.
module coppice_f_arguments
  use coppice_f_constants
  use coppice_f_functions
  implicit none

contains

  ! As with the `stat=` of Fortran's own statements, a failure that nobody asks for is fatal.
  subroutine report(code, status)
    integer(c_int), intent(in) :: code
    integer, intent(out), optional :: status
    character(:), allocatable :: message
    if (present(status)) then
      status = code
    else if (code /= COPPICE_OK) then
      message = 'coppice: '//from_c(c_status_name(code))//': '//from_c(c_last_message())
      error stop message
    end if
  end subroutine

  ! Note the first `problem` with arguments: only Fortran knows how large its arrays are.
  subroutine require_size(problem, name, array, expected)
    character(:), allocatable, intent(inout) :: problem
    character(*), intent(in) :: name
    type(*), intent(in), optional :: array(..)
    integer(c_int64_t), intent(in) :: expected
    if (allocated(problem) .or. .not. present(array)) return
    if (length(array) /= expected) then
      problem = name//' has '//decimal(length(array))//' elements, not '//decimal(expected)
    end if
  end subroutine

  ! A single column may have rank 1.
  subroutine require_shape(problem, name, array, rows, columns)
    character(:), allocatable, intent(inout) :: problem
    character(*), intent(in) :: name
    type(*), intent(in), optional :: array(..)
    integer(c_int64_t), intent(in) :: rows, columns
    if (allocated(problem) .or. .not. present(array)) return
    if (rank(array) > 0 .and. length(array) == rows*columns) then
      if (size(array, 1, c_int64_t) == rows) return
    end if
    problem = name//' must have the shape ('//decimal(rows)//', '//decimal(columns)//')'
  end subroutine

  ! Collective: one rank's problem becomes a failure of all.
  integer(c_int) function agree_on(context, problem) result(code)
    type(c_ptr), intent(in) :: context
    character(:), allocatable, intent(in) :: problem
    code = COPPICE_OK
    if (allocated(problem)) then
      call c_set_last_message(problem//c_null_char)
      code = COPPICE_INVALID_ARGUMENT
    end if
    code = c_agree(context, code)
  end function

  ! The array is a contiguous target. An empty one has an address too, since NULL often means "all".
  type(c_ptr) function address(array)
    type(*), intent(in), optional, target :: array(..)
    real(c_double), save, target :: nothing
    address = c_null_ptr
    if (.not. present(array)) return
    address = c_loc(nothing)
    if (length(array) > 0) address = c_loc(array)
  end function

  integer(c_int64_t) function length(array)
    type(*), intent(in), optional :: array(..)
    length = 0
    if (present(array)) length = size(array, kind=c_int64_t)
  end function

  ! Zero selects the library's default.
  integer(c_int) function or_zero(number)
    integer, intent(in), optional :: number
    or_zero = 0
    if (present(number)) or_zero = int(number, c_int)
  end function

  integer(c_int64_t) function or_one(number)
    integer, intent(in), optional :: number
    or_one = 1
    if (present(number)) or_one = number
  end function

  integer(c_int) function flag(condition)
    logical, intent(in), optional :: condition
    flag = 0
    if (present(condition)) flag = merge(1_c_int, 0_c_int, condition)
  end function

  integer(c_int64_t) function from_zero(first)
    integer, intent(in), optional :: first
    from_zero = 0
    if (present(first)) from_zero = int(first, c_int64_t) - 1
  end function

  function decimal(number)
    integer(c_int64_t), intent(in) :: number
    character(:), allocatable :: decimal
    character(20) :: digits
    write (digits, '(i0)') number
    decimal = trim(digits)
  end function

  function from_c(string) result(text)
    type(c_ptr), intent(in) :: string
    character(:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)
    call c_f_pointer(string, letters, [c_strlen(string)])
    allocate (character(size(letters, kind=c_size_t)) :: text)
    if (len(text) > 0) text = transfer(letters, text)
  end function
end module
