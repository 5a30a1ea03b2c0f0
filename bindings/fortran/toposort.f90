! Topological sort by levels, which count from 0. An array gets the elements from `first` on.
module coppice_f_toposort
  use coppice_f_arrays
  use coppice_f_graph
  implicit none
  private
  public :: coppice_toposort_find, coppice_toposort_free, coppice_toposort_get_info, &
            coppice_toposort_get_order, coppice_toposort_get_levels, coppice_toposort_get_cycle

  type, public :: coppice_toposort
    type(c_ptr) :: handle = c_null_ptr
  end type

contains

  subroutine coppice_toposort_find(graph, sort, condense, status)
    type(coppice_graph), intent(in) :: graph
    type(coppice_toposort), intent(out) :: sort
    logical, intent(in), optional :: condense
    integer, intent(out), optional :: status
    type(c_toposort_options) :: options
    options = c_toposort_options(c_sizeof(options), flag(condense))
    call report(c_toposort_find(graph%handle, options, sort%handle), status)
  end subroutine

  subroutine coppice_toposort_free(sort)
    type(coppice_toposort), intent(inout) :: sort
    call c_toposort_free(sort%handle)
    sort = coppice_toposort()
  end subroutine

  subroutine coppice_toposort_get_info(sort, info, status)
    type(coppice_toposort), intent(in) :: sort
    type(coppice_toposort_info), intent(out) :: info
    integer, intent(out), optional :: status
    info%size = c_sizeof(info)
    call report(c_toposort_get_info(sort%handle, info), status)
  end subroutine

  subroutine coppice_toposort_get_order(sort, order, first, memory, stream, status)
    type(coppice_toposort), intent(in) :: sort
    integer, intent(inout), contiguous, target :: order(:)
    integer, intent(in), optional :: first, memory
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: status
    type(c_integers) :: room
    room = integers(order, storage_size(order), first, memory, stream)
    call report(c_toposort_get_order(sort%handle, room), status)
  end subroutine

  subroutine coppice_toposort_get_levels(sort, levels, first, memory, stream, status)
    type(coppice_toposort), intent(in) :: sort
    integer, intent(inout), contiguous, target :: levels(:)
    integer, intent(in), optional :: first, memory
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: status
    type(c_integers) :: room
    room = integers(levels, storage_size(levels), first, memory, stream)
    call report(c_toposort_get_levels(sort%handle, room), status)
  end subroutine

  subroutine coppice_toposort_get_cycle(sort, cycle, status)
    type(coppice_toposort), intent(in) :: sort
    integer, allocatable, intent(out), target :: cycle(:)
    integer, intent(out), optional :: status
    type(coppice_toposort_info) :: info
    call coppice_toposort_get_info(sort, info, status)
    allocate (cycle(info%cycle_length))
    call report(c_toposort_get_cycle(sort%handle, integers(cycle, storage_size(cycle))), status)
  end subroutine
end module
