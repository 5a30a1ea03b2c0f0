! Dense vectors of one or more columns.
module coppice_f_vector
  use coppice_f_arrays
  use coppice_f_context
  implicit none
  private
  public :: coppice_vector_create, coppice_vector_create_complex, coppice_vector_free, &
            coppice_vector_rows, coppice_vector_columns, coppice_vector_scalar, &
            coppice_vector_set, coppice_vector_get, coppice_vector_fill

  type, public :: coppice_vector
    type(c_ptr) :: handle = c_null_ptr
  end type

  ! `values` are the rows from `first_row` on. A rank that has none passes an empty array.
  interface coppice_vector_set
    module procedure set_column, set_columns, set_complex_column, set_complex_columns
  end interface

  interface coppice_vector_get
    module procedure get_column, get_columns, get_complex_column, get_complex_columns
  end interface

contains

  subroutine coppice_vector_create(context, vector, rows, columns, status)
    type(coppice_context), intent(in) :: context
    type(coppice_vector), intent(out) :: vector
    integer, intent(in) :: rows
    integer, intent(in), optional :: columns
    integer, intent(out), optional :: status
    call report(c_vector_create(context%handle, int(rows, c_int64_t), or_one(columns), &
                                vector%handle), status)
  end subroutine

  subroutine coppice_vector_create_complex(context, vector, rows, columns, status)
    type(coppice_context), intent(in) :: context
    type(coppice_vector), intent(out) :: vector
    integer, intent(in) :: rows
    integer, intent(in), optional :: columns
    integer, intent(out), optional :: status
    call report(c_vector_create_complex(context%handle, int(rows, c_int64_t), or_one(columns), &
                                        vector%handle), status)
  end subroutine

  subroutine coppice_vector_free(vector)
    type(coppice_vector), intent(inout) :: vector
    call c_vector_free(vector%handle)
    vector = coppice_vector()
  end subroutine

  integer function coppice_vector_rows(vector)
    type(coppice_vector), intent(in) :: vector
    coppice_vector_rows = int(c_vector_rows(vector%handle))
  end function

  integer function coppice_vector_columns(vector)
    type(coppice_vector), intent(in) :: vector
    coppice_vector_columns = int(c_vector_columns(vector%handle))
  end function

  integer function coppice_vector_scalar(vector)
    type(coppice_vector), intent(in) :: vector
    coppice_vector_scalar = c_vector_scalar(vector%handle)
  end function

  ! One for each rank of array, so that the compiler refuses the other ranks.
  subroutine set_column(vector, values, first_row, memory, stream, status)
    type(coppice_vector), intent(in) :: vector
    real(c_double), intent(in), contiguous, target :: values(:)
    integer, intent(in), optional :: first_row, memory
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: status
    call report(c_vector_set(vector%handle, dense(values, first_row, memory, stream)), status)
  end subroutine

  subroutine set_columns(vector, values, first_row, memory, stream, status)
    type(coppice_vector), intent(in) :: vector
    real(c_double), intent(in), contiguous, target :: values(:, :)
    integer, intent(in), optional :: first_row, memory
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: status
    call report(c_vector_set(vector%handle, dense(values, first_row, memory, stream)), status)
  end subroutine

  subroutine get_column(vector, values, first_row, memory, stream, status)
    type(coppice_vector), intent(in) :: vector
    real(c_double), intent(inout), contiguous, target :: values(:)
    integer, intent(in), optional :: first_row, memory
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: status
    call report(c_vector_get(vector%handle, dense(values, first_row, memory, stream)), status)
  end subroutine

  subroutine get_columns(vector, values, first_row, memory, stream, status)
    type(coppice_vector), intent(in) :: vector
    real(c_double), intent(inout), contiguous, target :: values(:, :)
    integer, intent(in), optional :: first_row, memory
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: status
    call report(c_vector_get(vector%handle, dense(values, first_row, memory, stream)), status)
  end subroutine

  subroutine set_complex_column(vector, values, first_row, memory, stream, status)
    type(coppice_vector), intent(in) :: vector
    complex(c_double_complex), intent(in), contiguous, target :: values(:)
    integer, intent(in), optional :: first_row, memory
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: status
    call report(c_vector_set(vector%handle, &
                             dense(values, first_row, memory, stream, COPPICE_COMPLEX)), status)
  end subroutine

  subroutine set_complex_columns(vector, values, first_row, memory, stream, status)
    type(coppice_vector), intent(in) :: vector
    complex(c_double_complex), intent(in), contiguous, target :: values(:, :)
    integer, intent(in), optional :: first_row, memory
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: status
    call report(c_vector_set(vector%handle, &
                             dense(values, first_row, memory, stream, COPPICE_COMPLEX)), status)
  end subroutine

  subroutine get_complex_column(vector, values, first_row, memory, stream, status)
    type(coppice_vector), intent(in) :: vector
    complex(c_double_complex), intent(inout), contiguous, target :: values(:)
    integer, intent(in), optional :: first_row, memory
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: status
    call report(c_vector_get(vector%handle, &
                             dense(values, first_row, memory, stream, COPPICE_COMPLEX)), status)
  end subroutine

  subroutine get_complex_columns(vector, values, first_row, memory, stream, status)
    type(coppice_vector), intent(in) :: vector
    complex(c_double_complex), intent(inout), contiguous, target :: values(:, :)
    integer, intent(in), optional :: first_row, memory
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: status
    call report(c_vector_get(vector%handle, &
                             dense(values, first_row, memory, stream, COPPICE_COMPLEX)), status)
  end subroutine

  subroutine coppice_vector_fill(vector, value, status)
    type(coppice_vector), intent(in) :: vector
    real(c_double), intent(in) :: value
    integer, intent(out), optional :: status
    call report(c_vector_fill(vector%handle, value), status)
  end subroutine
end module
