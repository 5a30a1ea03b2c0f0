! Sparse matrices and their products.
module coppice_f_matrix
  use coppice_f_arrays
  use coppice_f_context
  use coppice_f_vector
  implicit none
  private
  public :: coppice_matrix_create, coppice_matrix_set_values, coppice_matrix_free, &
            coppice_matrix_rows, coppice_matrix_columns, coppice_matrix_entries, &
            coppice_matrix_scalar, coppice_matrix_get_info, coppice_multiply

  type, public :: coppice_matrix
    type(c_ptr) :: handle = c_null_ptr
    type(c_ptr) :: context = c_null_ptr
  end type

  ! In CSR, `row_index` has the offsets of the rows from `first` on; in CSC, `column_index` has
  ! those of the columns. A rank without entries passes empty arrays.
  interface coppice_matrix_create
    module procedure create_32, create_64, create_complex_32, create_complex_64
  end interface

  interface coppice_matrix_set_values
    module procedure set_real_values, set_complex_values
  end interface

contains

  subroutine create_32(context, matrix, rows, columns, row_index, column_index, values, format, &
                       storage, first, kernel, strip_height, memory, stream, status)
    type(coppice_context), intent(in) :: context
    type(coppice_matrix), intent(out) :: matrix
    integer, intent(in) :: rows, columns
    integer(c_int32_t), intent(in), contiguous, target :: row_index(:), column_index(:)
    real(c_double), intent(in), contiguous, optional, target :: values(:)
    integer, intent(in), optional :: format, storage, first, kernel, strip_height, memory
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: status
    type(c_sparse) :: entries
    character(:), allocatable :: problem
    call describe_sparse(entries, problem, rows, columns, row_index, column_index, 32, values, &
                         format, storage, first, memory, stream)
    call report(create(context, matrix, entries, problem, kernel, strip_height), status)
  end subroutine

  subroutine create_64(context, matrix, rows, columns, row_index, column_index, values, format, &
                       storage, first, kernel, strip_height, memory, stream, status)
    type(coppice_context), intent(in) :: context
    type(coppice_matrix), intent(out) :: matrix
    integer, intent(in) :: rows, columns
    integer(c_int64_t), intent(in), contiguous, target :: row_index(:), column_index(:)
    real(c_double), intent(in), contiguous, optional, target :: values(:)
    integer, intent(in), optional :: format, storage, first, kernel, strip_height, memory
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: status
    type(c_sparse) :: entries
    character(:), allocatable :: problem
    call describe_sparse(entries, problem, rows, columns, row_index, column_index, 64, values, &
                         format, storage, first, memory, stream)
    call report(create(context, matrix, entries, problem, kernel, strip_height), status)
  end subroutine

  subroutine create_complex_32(context, matrix, rows, columns, row_index, column_index, values, &
                               format, storage, first, kernel, strip_height, memory, stream, &
                               status, is_hermitian)
    type(coppice_context), intent(in) :: context
    type(coppice_matrix), intent(out) :: matrix
    integer, intent(in) :: rows, columns
    integer(c_int32_t), intent(in), contiguous, target :: row_index(:), column_index(:)
    complex(c_double_complex), intent(in), contiguous, target :: values(:)
    integer, intent(in), optional :: format, storage, first, kernel, strip_height, memory
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: status
    logical, intent(in), optional :: is_hermitian
    type(c_sparse) :: entries
    character(:), allocatable :: problem
    call describe_sparse(entries, problem, rows, columns, row_index, column_index, 32, values, &
                         format, storage, first, memory, stream)
    entries%scalar = COPPICE_COMPLEX
    entries%is_hermitian = flag(is_hermitian)
    call report(create(context, matrix, entries, problem, kernel, strip_height), status)
  end subroutine

  subroutine create_complex_64(context, matrix, rows, columns, row_index, column_index, values, &
                               format, storage, first, kernel, strip_height, memory, stream, &
                               status, is_hermitian)
    type(coppice_context), intent(in) :: context
    type(coppice_matrix), intent(out) :: matrix
    integer, intent(in) :: rows, columns
    integer(c_int64_t), intent(in), contiguous, target :: row_index(:), column_index(:)
    complex(c_double_complex), intent(in), contiguous, target :: values(:)
    integer, intent(in), optional :: format, storage, first, kernel, strip_height, memory
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: status
    logical, intent(in), optional :: is_hermitian
    type(c_sparse) :: entries
    character(:), allocatable :: problem
    call describe_sparse(entries, problem, rows, columns, row_index, column_index, 64, values, &
                         format, storage, first, memory, stream)
    entries%scalar = COPPICE_COMPLEX
    entries%is_hermitian = flag(is_hermitian)
    call report(create(context, matrix, entries, problem, kernel, strip_height), status)
  end subroutine

  integer(c_int) function create(context, matrix, entries, problem, kernel, strip_height) &
      result(code)
    type(coppice_context), intent(in) :: context
    type(coppice_matrix), intent(inout) :: matrix
    type(c_sparse), intent(in) :: entries
    character(:), allocatable, intent(in) :: problem
    integer, intent(in), optional :: kernel, strip_height
    type(c_matrix_options) :: options
    options = c_matrix_options(c_sizeof(options), or_zero(kernel), or_zero(strip_height))
    code = agree_on(context%handle, problem)
    if (code /= COPPICE_OK) return
    code = c_matrix_create_with(context%handle, entries, options, matrix%handle)
    matrix%context = context%handle
  end function

  subroutine set_real_values(matrix, values, memory, stream, status)
    type(coppice_matrix), intent(in) :: matrix
    real(c_double), intent(in), contiguous, target :: values(:)
    integer, intent(in), optional :: memory
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: status
    call report(set_values(matrix, values, COPPICE_REAL, memory, stream), status)
  end subroutine

  subroutine set_complex_values(matrix, values, memory, stream, status)
    type(coppice_matrix), intent(in) :: matrix
    complex(c_double_complex), intent(in), contiguous, target :: values(:)
    integer, intent(in), optional :: memory
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: status
    call report(set_values(matrix, values, COPPICE_COMPLEX, memory, stream), status)
  end subroutine

  integer(c_int) function set_values(matrix, values, scalar, memory, stream) result(code)
    type(coppice_matrix), intent(in) :: matrix
    type(*), intent(in), target :: values(..)
    integer, intent(in) :: scalar
    integer, intent(in), optional :: memory
    type(c_ptr), intent(in), optional :: stream
    type(c_sparse) :: entries
    entries = c_sparse(c_sizeof(entries), entries=length(values), values=address(values), &
                       memory=or_zero(memory), scalar=or_zero(scalar))
    if (present(stream)) entries%stream = stream
    code = c_matrix_set_values(matrix%handle, entries)
  end function

  subroutine coppice_matrix_free(matrix)
    type(coppice_matrix), intent(inout) :: matrix
    call c_matrix_free(matrix%handle)
    matrix = coppice_matrix()
  end subroutine

  integer function coppice_matrix_rows(matrix)
    type(coppice_matrix), intent(in) :: matrix
    coppice_matrix_rows = int(c_matrix_rows(matrix%handle))
  end function

  integer function coppice_matrix_columns(matrix)
    type(coppice_matrix), intent(in) :: matrix
    coppice_matrix_columns = int(c_matrix_columns(matrix%handle))
  end function

  integer function coppice_matrix_scalar(matrix)
    type(coppice_matrix), intent(in) :: matrix
    coppice_matrix_scalar = c_matrix_scalar(matrix%handle)
  end function

  integer(c_int64_t) function coppice_matrix_entries(matrix)
    type(coppice_matrix), intent(in) :: matrix
    coppice_matrix_entries = c_matrix_entries(matrix%handle)
  end function

  subroutine coppice_matrix_get_info(matrix, info, status)
    type(coppice_matrix), intent(in) :: matrix
    type(coppice_matrix_info), intent(out) :: info
    integer, intent(out), optional :: status
    info%size = c_sizeof(info)
    call report(c_matrix_get_info(matrix%handle, info), status)
    info%first_row = info%first_row + 1
  end subroutine

  ! y = alpha A x + beta y; by default y = A x.
  subroutine coppice_multiply(a, x, y, alpha, beta, status)
    type(coppice_matrix), intent(in) :: a
    type(coppice_vector), intent(in) :: x, y
    real(c_double), intent(in), optional :: alpha, beta
    integer, intent(out), optional :: status
    real(c_double) :: of_product, of_y
    of_product = 1
    of_y = 0
    if (present(alpha)) of_product = alpha
    if (present(beta)) of_y = beta
    call report(c_multiply(of_product, a%handle, x%handle, of_y, y%handle), status)
  end subroutine
end module
