! The minimum spanning forest. An array gets the elements from `first` on.
module coppice_f_forest
  use coppice_f_arrays
  use coppice_f_graph
  implicit none
  private
  public :: coppice_forest_find, coppice_forest_free, coppice_forest_get_info, &
            coppice_forest_get_labels, coppice_forest_get_edges

  type, public :: coppice_forest
    type(c_ptr) :: handle = c_null_ptr
  end type

contains

  subroutine coppice_forest_find(graph, forest, status)
    type(coppice_graph), intent(in) :: graph
    type(coppice_forest), intent(out) :: forest
    integer, intent(out), optional :: status
    call report(c_forest_find(graph%handle, forest%handle), status)
  end subroutine

  subroutine coppice_forest_free(forest)
    type(coppice_forest), intent(inout) :: forest
    call c_forest_free(forest%handle)
    forest = coppice_forest()
  end subroutine

  subroutine coppice_forest_get_info(forest, info, status)
    type(coppice_forest), intent(in) :: forest
    type(coppice_forest_info), intent(out) :: info
    integer, intent(out), optional :: status
    info%size = c_sizeof(info)
    call report(c_forest_get_info(forest%handle, info), status)
  end subroutine

  subroutine coppice_forest_get_labels(forest, labels, first, memory, stream, status)
    type(coppice_forest), intent(in) :: forest
    integer, intent(inout), contiguous, target :: labels(:)
    integer, intent(in), optional :: first, memory
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: status
    type(c_integers) :: room
    room = integers(labels, storage_size(labels), first, memory, stream)
    call report(c_forest_get_labels(forest%handle, room), status)
  end subroutine

  subroutine coppice_forest_get_edges(forest, from, to, weights, entries, first, memory, stream, &
                                      status)
    type(coppice_forest), intent(in) :: forest
    integer, intent(inout), contiguous, optional, target :: from(:), to(:)
    real(c_double), intent(inout), contiguous, optional, target :: weights(:)
    integer(c_int64_t), intent(inout), contiguous, optional, target :: entries(:)
    integer, intent(in), optional :: first, memory
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: status
    type(c_forest_edges) :: edges
    type(c_integers), target :: for_from, for_to, for_entries
    type(c_dense), target :: for_weights
    edges%size = c_sizeof(edges)
    if (present(from)) then
      for_from = integers(from, storage_size(from), first, memory, stream)
      edges%from = c_loc(for_from)
    end if
    if (present(to)) then
      for_to = integers(to, storage_size(to), first, memory, stream)
      edges%to = c_loc(for_to)
    end if
    if (present(weights)) then
      for_weights = dense(weights, first, memory, stream)
      edges%weights = c_loc(for_weights)
    end if
    if (present(entries)) then
      for_entries = integers(entries, storage_size(entries), first, memory, stream)
      edges%entries = c_loc(for_entries)
    end if
    call report(c_forest_get_edges(forest%handle, edges), status)
  end subroutine
end module
