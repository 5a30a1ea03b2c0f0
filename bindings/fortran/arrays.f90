! Descriptions of Fortran's arrays, which are contiguous targets and count from 1.
module coppice_f_arrays
  use coppice_f_arguments
  implicit none

contains

  subroutine describe_sparse(sparse, problem, rows, columns, row_index, column_index, index_bits, &
                             values, format, storage, first, memory, stream)
    type(c_sparse), intent(out) :: sparse
    character(:), allocatable, intent(inout) :: problem
    integer, intent(in) :: rows, columns, index_bits
    type(*), intent(in), target :: row_index(..), column_index(..)
    type(*), intent(in), optional, target :: values(..)
    integer, intent(in), optional :: format, storage, first, memory
    type(c_ptr), intent(in), optional :: stream
    sparse = c_sparse(c_sizeof(sparse), or_zero(format), or_zero(storage), rows, columns, &
                      entries=length(row_index), first=from_zero(first), &
                      row_index=address(row_index), column_index=address(column_index), &
                      values=address(values), index_bits=or_zero(index_bits), index_base=1, &
                      memory=or_zero(memory))
    if (present(stream)) sparse%stream = stream

    select case (sparse%format)
    case (COPPICE_CSR)
      sparse%entries = length(column_index)
      call cover(length(row_index))
    case (COPPICE_CSC)
      call cover(length(column_index))
    case default
      call require_size(problem, 'the array of columns', column_index, sparse%entries)
    end select
    call require_size(problem, 'the array of values', values, sparse%entries)

  contains

    ! To C a count of zero means all rows, so a rank without any passes no triplets instead.
    subroutine cover(offsets)
      integer(c_int64_t), intent(in) :: offsets
      sparse%count = max(offsets - 1, 0_c_int64_t)
      if (sparse%count > 0) return
      sparse%format = COPPICE_TRIPLETS
      sparse%first = 0
      if (sparse%entries > 0) problem = 'there are entries, but fewer than two offsets'
    end subroutine
  end subroutine

  type(c_dense) function dense(values, first_row, memory, stream, scalar)
    type(*), intent(in), target :: values(..)
    integer, intent(in), optional :: first_row, memory, scalar
    type(c_ptr), intent(in), optional :: stream
    dense = c_dense(c_sizeof(dense), values=address(values), memory=or_zero(memory), &
                    scalar=or_zero(scalar))
    if (present(stream)) dense%stream = stream
    if (length(values) == 0) return
    dense%first_row = from_zero(first_row)
    dense%rows = size(values, 1, c_int64_t)
    dense%columns = length(values)/dense%rows
  end function

  type(c_integers) function integers(values, bits, first, memory, stream)
    type(*), intent(in), target :: values(..)
    integer, intent(in) :: bits
    integer, intent(in), optional :: first, memory
    type(c_ptr), intent(in), optional :: stream
    integers = c_integers(c_sizeof(integers), from_zero(first), length(values), address(values), &
                          or_zero(bits), or_zero(memory))
    if (present(stream)) integers%stream = stream
  end function

  ! Copy triplets that the library made, if any, and free them.
  subroutine take_triplets(made, rows, columns, values, complex_values)
    type(c_ptr), intent(in) :: made
    integer, allocatable, intent(out) :: rows(:), columns(:)
    real(c_double), allocatable, intent(out), optional :: values(:)
    complex(c_double_complex), allocatable, intent(out), optional :: complex_values(:)
    type(c_sparse), pointer :: sparse
    integer(c_int32_t), pointer :: indices(:)
    real(c_double), pointer :: numbers(:)
    complex(c_double_complex), pointer :: complex_numbers(:)
    allocate (rows(0), columns(0))
    if (present(values)) allocate (values(0))
    if (present(complex_values)) allocate (complex_values(0))
    if (.not. c_associated(made)) return
    call c_f_pointer(made, sparse)
    if (sparse%entries > 0) then
      call c_f_pointer(sparse%row_index, indices, [sparse%entries])
      rows = indices
      call c_f_pointer(sparse%column_index, indices, [sparse%entries])
      columns = indices
      if (present(complex_values)) then
        call c_f_pointer(sparse%values, complex_numbers, [sparse%entries])
        complex_values = complex_numbers
      else if (present(values) .and. c_associated(sparse%values)) then
        call c_f_pointer(sparse%values, numbers, [sparse%entries])
        values = numbers
      else if (present(values)) then
        values = spread(1.0_c_double, 1, sparse%entries)
      end if
    end if
    call c_sparse_free(made)
  end subroutine
end module
