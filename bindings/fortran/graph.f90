! Directed graphs with weights.
module coppice_f_graph
  use coppice_f_arrays
  use coppice_f_context
  implicit none
  private
  public :: coppice_graph_create, coppice_graph_generate, coppice_graph_free, &
            coppice_graph_vertices, coppice_graph_arcs, coppice_graph_get_arcs

  type, public :: coppice_graph
    type(c_ptr) :: handle = c_null_ptr
    type(c_ptr) :: context = c_null_ptr
  end type

  ! `from` and `to` are the row_index and the column_index of coppice_matrix_create.
  interface coppice_graph_create
    module procedure create_32, create_64
  end interface

contains

  subroutine create_32(context, graph, vertices, from, to, weights, format, storage, first, &
                       memory, stream, status)
    type(coppice_context), intent(in) :: context
    type(coppice_graph), intent(out) :: graph
    integer, intent(in) :: vertices
    integer(c_int32_t), intent(in), contiguous, target :: from(:), to(:)
    real(c_double), intent(in), contiguous, optional, target :: weights(:)
    integer, intent(in), optional :: format, storage, first, memory
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: status
    type(c_sparse) :: arcs
    character(:), allocatable :: problem
    call describe_sparse(arcs, problem, vertices, vertices, from, to, 32, weights, format, &
                         storage, first, memory, stream)
    call report(create(context, graph, arcs, problem), status)
  end subroutine

  subroutine create_64(context, graph, vertices, from, to, weights, format, storage, first, &
                       memory, stream, status)
    type(coppice_context), intent(in) :: context
    type(coppice_graph), intent(out) :: graph
    integer, intent(in) :: vertices
    integer(c_int64_t), intent(in), contiguous, target :: from(:), to(:)
    real(c_double), intent(in), contiguous, optional, target :: weights(:)
    integer, intent(in), optional :: format, storage, first, memory
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: status
    type(c_sparse) :: arcs
    character(:), allocatable :: problem
    call describe_sparse(arcs, problem, vertices, vertices, from, to, 64, weights, format, &
                         storage, first, memory, stream)
    call report(create(context, graph, arcs, problem), status)
  end subroutine

  integer(c_int) function create(context, graph, arcs, problem) result(code)
    type(coppice_context), intent(in) :: context
    type(coppice_graph), intent(inout) :: graph
    type(c_sparse), intent(in) :: arcs
    character(:), allocatable, intent(in) :: problem
    code = agree_on(context%handle, problem)
    if (code == COPPICE_OK) code = c_graph_create(context%handle, arcs, graph%handle)
    graph%context = context%handle
  end function

  subroutine coppice_graph_generate(context, graph, spec, seed, undirected, status)
    type(coppice_context), intent(in) :: context
    type(coppice_graph), intent(out) :: graph
    character(*), intent(in) :: spec
    integer, intent(in), optional :: seed
    logical, intent(in), optional :: undirected
    integer, intent(out), optional :: status
    type(c_generator_options) :: options
    options = c_generator_options(c_sizeof(options), seed=1, undirected=flag(undirected))
    if (present(seed)) options%seed = seed
    graph%context = context%handle
    call report(c_graph_generate(context%handle, trim(spec)//c_null_char, options, graph%handle), &
                status)
  end subroutine

  subroutine coppice_graph_free(graph)
    type(coppice_graph), intent(inout) :: graph
    call c_graph_free(graph%handle)
    graph = coppice_graph()
  end subroutine

  integer function coppice_graph_vertices(graph)
    type(coppice_graph), intent(in) :: graph
    coppice_graph_vertices = int(c_graph_vertices(graph%handle))
  end function

  integer(c_int64_t) function coppice_graph_arcs(graph)
    type(coppice_graph), intent(in) :: graph
    coppice_graph_arcs = c_graph_arcs(graph%handle)
  end function

  ! Rank 0 gets all arcs, and the others empty arrays.
  subroutine coppice_graph_get_arcs(graph, from, to, weights, status)
    type(coppice_graph), intent(in) :: graph
    integer, allocatable, intent(out) :: from(:), to(:)
    real(c_double), allocatable, intent(out), optional :: weights(:)
    integer, intent(out), optional :: status
    type(c_ptr) :: arcs
    arcs = c_null_ptr
    call report(c_graph_get_arcs(graph%handle, arcs), status)
    call take_triplets(arcs, from, to, weights)
  end subroutine
end module
