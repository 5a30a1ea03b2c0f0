! Arrays whose addresses are a GPU's, which the module must pass on without reading them.
program device
  use, intrinsic :: iso_c_binding
  use expectations
  implicit none

  interface
    integer(c_int) function cuda_device_count(count) bind(C, name='cudaGetDeviceCount')
      import
      integer(c_int), intent(out) :: count
    end function
    integer(c_int) function cuda_malloc(address, bytes) bind(C, name='cudaMalloc')
      import
      type(c_ptr), intent(out) :: address
      integer(c_size_t), value :: bytes
    end function
    integer(c_int) function cuda_memcpy(to, from, bytes, direction) bind(C, name='cudaMemcpy')
      import
      type(c_ptr), value :: to, from
      integer(c_size_t), value :: bytes
      integer(c_int), value :: direction
    end function
  end interface

  integer, parameter :: n = 500, BY_ADDRESSES = 4, SKIPPED = 77
  type(coppice_context) :: context
  integer(c_int) :: gpus

  if (cuda_device_count(gpus) /= 0) then
    print '(a)', 'skipped: there is no GPU'
    stop SKIPPED
  end if
  call coppice_context_create(context)
  call test_product()
  call test_components()
  call coppice_context_free(context)

contains

  type(c_ptr) function upload(host, bytes) result(address)
    type(c_ptr), intent(in) :: host
    integer, intent(in) :: bytes
    call expect(cuda_malloc(address, int(bytes, c_size_t)) == 0, 'cudaMalloc')
    call copy(address, host, bytes)
  end function

  subroutine copy(to, from, bytes)
    type(c_ptr), intent(in) :: to, from
    integer, intent(in) :: bytes
    call expect(cuda_memcpy(to, from, int(bytes, c_size_t), BY_ADDRESSES) == 0, 'cudaMemcpy')
  end subroutine

  ! A diagonal of 1..n, times the same numbers.
  subroutine test_product()
    integer(int32), target :: indices(n)
    real(dp), target :: numbers(n)
    integer(int32), pointer, contiguous :: indices_there(:)
    real(dp), pointer, contiguous :: numbers_there(:)
    type(coppice_matrix) :: a
    type(coppice_vector) :: x, y
    integer :: i
    indices = [(i, i=1, n)]
    numbers = indices
    call c_f_pointer(upload(c_loc(indices), 4*n), indices_there, [n])
    call c_f_pointer(upload(c_loc(numbers), 8*n), numbers_there, [n])
    call coppice_matrix_create(context, a, n, n, indices_there, indices_there, numbers_there, &
                               memory=COPPICE_DEVICE)
    call coppice_vector_create(context, x, n)
    call coppice_vector_create(context, y, n)
    call coppice_vector_set(x, numbers_there, memory=COPPICE_DEVICE)
    call coppice_multiply(a, x, y)
    call coppice_vector_get(y, numbers_there, memory=COPPICE_DEVICE)
    call copy(c_loc(numbers), c_loc(numbers_there), 8*n)
    call expect(all(near(numbers, real(indices, dp)**2)), 'the squares')
    call coppice_vector_free(x)
    call coppice_vector_free(y)
    call coppice_matrix_free(a)
  end subroutine

  ! Each vertex and its mirror image point at each other.
  subroutine test_components()
    integer(int32), target :: from(n), to(n), labels(n)
    integer(int32), pointer, contiguous :: from_there(:), to_there(:)
    type(coppice_graph) :: graph
    type(coppice_components) :: components
    integer :: i
    from = [(i, i=1, n)]
    to = n + 1 - from
    call c_f_pointer(upload(c_loc(from), 4*n), from_there, [n])
    call c_f_pointer(upload(c_loc(to), 4*n), to_there, [n])
    call coppice_graph_create(context, graph, n, from_there, to_there, memory=COPPICE_DEVICE)
    call coppice_components_find(graph, components)
    call coppice_components_get_labels(components, to_there, memory=COPPICE_DEVICE)
    call copy(c_loc(labels), c_loc(to_there), 4*n)
    call expect(all(labels == min(from, to)), 'the labels')
    call coppice_components_free(components)
    call coppice_graph_free(graph)
  end subroutine
end program
