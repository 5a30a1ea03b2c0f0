! Shortest paths from any sources to any targets.
module coppice_f_paths
  use coppice_f_arrays
  use coppice_f_graph
  implicit none
  private
  public :: coppice_paths_create, coppice_paths_free, coppice_paths_get_cycle, coppice_paths_find

  type, public :: coppice_paths
    type(c_ptr) :: handle = c_null_ptr
    type(coppice_graph) :: graph = coppice_graph()
  end type

contains

  subroutine coppice_paths_create(graph, paths, status)
    type(coppice_graph), intent(in) :: graph
    type(coppice_paths), intent(out) :: paths
    integer, intent(out), optional :: status
    paths%graph = graph
    call report(c_paths_create(graph%handle, paths%handle), status)
  end subroutine

  subroutine coppice_paths_free(paths)
    type(coppice_paths), intent(inout) :: paths
    call c_paths_free(paths%handle)
    paths = coppice_paths()
  end subroutine

  subroutine coppice_paths_get_cycle(paths, cycle, weight, status)
    type(coppice_paths), intent(in) :: paths
    integer, allocatable, intent(out), target :: cycle(:)
    real(c_double), intent(out), optional :: weight
    integer, intent(out), optional :: status
    allocate (cycle(c_paths_cycle_length(paths%handle)))
    if (present(weight)) weight = c_paths_cycle_weight(paths%handle)
    call report(c_paths_get_cycle(paths%handle, integers(cycle, storage_size(cycle))), status)
  end subroutine

  ! All ranks pass the same sources and targets, each all vertices by default. The results are
  ! distances(target, source) and predecessors(vertex, source), for the sources from place `first`
  ! on. A rank leaves out both, or passes those that rank 0 does.
  subroutine coppice_paths_find(paths, sources, targets, distances, predecessors, first, cutoff, &
                                method, work_bytes, summary, memory, stream, status)
    type(coppice_paths), intent(in) :: paths
    integer, intent(in), optional :: sources(:), targets(:), first, method, memory
    real(c_double), intent(inout), contiguous, optional, target :: distances(:, :)
    integer(c_int32_t), intent(inout), contiguous, optional, target :: predecessors(:, :)
    real(c_double), intent(in), optional :: cutoff
    integer(c_int64_t), intent(in), optional :: work_bytes
    type(coppice_paths_summary), intent(out), optional :: summary
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: status
    integer(c_int64_t), allocatable, target :: wide_sources(:), wide_targets(:)
    integer(c_int64_t) :: vertices, columns
    type(c_paths_query) :: query
    type(c_path_rows) :: rows
    type(coppice_paths_summary) :: totals
    character(:), allocatable :: problem
    integer(c_int) :: code
    vertices = c_graph_vertices(paths%graph%handle)
    columns = vertices
    query = c_paths_query(c_sizeof(query), has_cutoff=flag(present(cutoff)), &
                          predecessors=flag(present(predecessors)), method=or_zero(method))
    if (present(cutoff)) query%cutoff = cutoff
    if (present(work_bytes)) query%work_bytes = work_bytes
    if (present(sources)) then
      wide_sources = sources
      query%sources = address(wide_sources)
      query%source_count = length(sources)
    end if
    if (present(targets)) then
      wide_targets = targets
      query%targets = address(wide_targets)
      query%target_count = length(targets)
      columns = length(targets)
    end if

    rows = c_path_rows(c_sizeof(rows), from_zero(first), distances=address(distances), &
                       predecessors=address(predecessors), memory=or_zero(memory))
    if (present(stream)) rows%stream = stream
    if (present(predecessors) .and. .not. present(distances)) problem = 'distances is missing'
    if (present(distances)) rows%count = size(distances, 2)
    call require_shape(problem, 'distances', distances, columns, rows%count)
    call require_shape(problem, 'predecessors', predecessors, vertices, rows%count)

    totals%size = c_sizeof(totals)
    code = agree_on(paths%graph%context, problem)
    if (code == COPPICE_OK) code = c_paths_find(paths%handle, query, rows, totals)
    if (present(summary)) summary = totals
    call report(code, status)
  end subroutine
end module
