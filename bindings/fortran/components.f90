! Strongly or weakly connected components. An array gets the elements from `first` on.
module coppice_f_components
  use coppice_f_arrays
  use coppice_f_graph
  implicit none
  private
  public :: coppice_components_find, coppice_components_free, coppice_components_get_info, &
            coppice_components_get_labels, coppice_components_get_sizes, &
            coppice_components_get_graph

  type, public :: coppice_components
    type(c_ptr) :: handle = c_null_ptr
    type(c_ptr) :: context = c_null_ptr
  end type

contains

  subroutine coppice_components_find(graph, components, weak, status)
    type(coppice_graph), intent(in) :: graph
    type(coppice_components), intent(out) :: components
    logical, intent(in), optional :: weak
    integer, intent(out), optional :: status
    type(c_components_options) :: options
    options = c_components_options(c_sizeof(options), flag(weak))
    components%context = graph%context
    call report(c_components_find(graph%handle, options, components%handle), status)
  end subroutine

  subroutine coppice_components_free(components)
    type(coppice_components), intent(inout) :: components
    call c_components_free(components%handle)
    components = coppice_components()
  end subroutine

  subroutine coppice_components_get_info(components, info, status)
    type(coppice_components), intent(in) :: components
    type(coppice_components_info), intent(out) :: info
    integer, intent(out), optional :: status
    info%size = c_sizeof(info)
    call report(c_components_get_info(components%handle, info), status)
  end subroutine

  subroutine coppice_components_get_labels(components, labels, first, memory, stream, status)
    type(coppice_components), intent(in) :: components
    integer, intent(inout), contiguous, target :: labels(:)
    integer, intent(in), optional :: first, memory
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: status
    type(c_integers) :: room
    room = integers(labels, storage_size(labels), first, memory, stream)
    call report(c_components_get_labels(components%handle, room), status)
  end subroutine

  subroutine coppice_components_get_sizes(components, sizes, first, memory, stream, status)
    type(coppice_components), intent(in) :: components
    integer, intent(inout), contiguous, target :: sizes(:)
    integer, intent(in), optional :: first, memory
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: status
    type(c_integers) :: room
    room = integers(sizes, storage_size(sizes), first, memory, stream)
    call report(c_components_get_sizes(components%handle, room), status)
  end subroutine

  subroutine coppice_components_get_graph(components, condensed, numbers, first, memory, stream, &
                                          status)
    type(coppice_components), intent(in) :: components
    type(coppice_graph), intent(out) :: condensed
    integer, intent(inout), contiguous, optional, target :: numbers(:)
    integer, intent(in), optional :: first, memory
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: status
    type(c_integers) :: room
    room%size = c_sizeof(room)
    if (present(numbers)) room = integers(numbers, storage_size(numbers), first, memory, stream)
    condensed%context = components%context
    call report(c_components_get_graph(components%handle, room, condensed%handle), status)
  end subroutine
end module
