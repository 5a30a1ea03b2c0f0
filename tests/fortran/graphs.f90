! The graph algorithms on two cycles, 1-2-3 and 4-5, an arc from the first to the second, and a lone
! vertex 6.
module graphs
  use expectations
  implicit none

  integer, parameter :: from(6) = [1, 2, 3, 3, 4, 5], to(6) = [2, 3, 1, 4, 5, 4]
  real(dp), parameter :: weights(6) = [1, 2, 7, 3, 5, 4]

contains

  subroutine test_graphs(context)
    type(coppice_context), intent(in) :: context
    type(coppice_graph) :: graph
    type(coppice_paths) :: paths
    integer, allocatable :: tails(:), heads(:), cycle(:)
    real(dp), allocatable :: lengths(:)
    real(dp) :: weight
    integer :: first, last, status
    call share(context, 6, first, last)
    call coppice_graph_create(context, graph, 6, from(first:last), to(first + 1:last), &
                              status=status)
    call expect_refusal(status, COPPICE_INVALID_ARGUMENT, 'the array of columns has')
    call coppice_graph_create(context, graph, 6, from(first:last), to(first:last), &
                              weights(first:last))
    call coppice_graph_get_arcs(graph, tails, heads, lengths)
    if (coppice_context_rank(context) == 0) then
      call expect_equal([tails, heads, nint(lengths)], [from, to, nint(weights)], 'the arcs')
    end if
    call test_components(graph)
    call test_toposort(graph)
    call test_forest(graph)
    call test_paths(context, graph)
    call coppice_graph_free(graph)

    call coppice_graph_create(context, graph, 6, int(from(first:last), int64), &
                              int(to(first:last), int64), &
                              merge(-6.0_dp, weights(first:last), from(first:last) == 5))
    call coppice_paths_create(graph, paths, status)
    call expect(status == COPPICE_NEGATIVE_CYCLE, 'a negative cycle')
    call coppice_paths_get_cycle(paths, cycle, weight)
    call expect_equal([cycle, nint(weight)], [4, 5, -1], 'the negative cycle')
    call coppice_paths_free(paths)
    call coppice_graph_free(graph)

    call coppice_graph_generate(context, graph, 'grid:5   ', seed=3, undirected=.true.)
    call expect(coppice_graph_vertices(graph) == 25, 'generated vertices')
    call expect(coppice_graph_arcs(graph) == 80, 'generated arcs')
    call coppice_graph_free(graph)
  end subroutine

  subroutine test_components(graph)
    type(coppice_graph), intent(in) :: graph
    type(coppice_components) :: components
    type(coppice_components_info) :: info
    type(coppice_graph) :: condensed
    integer :: labels(6), sizes(3), status
    call coppice_components_find(graph, components)
    call coppice_components_get_info(components, info)
    call expect(info%count == 3 .and. info%largest == 3, 'strong components')
    call coppice_components_get_labels(components, labels)
    call expect_equal(labels, [1, 1, 1, 4, 4, 6], 'labels')
    call coppice_components_get_labels(components, labels, first=2, status=status)
    call expect(status == COPPICE_INVALID_ARGUMENT, 'labels past the end')
    call coppice_components_get_sizes(components, sizes)
    call expect_equal(sizes, [3, 2, 1], 'sizes')
    call coppice_components_get_graph(components, condensed, labels)
    call expect_equal(labels, [1, 1, 1, 2, 2, 3], 'numbers in the condensed graph')
    call coppice_graph_free(condensed)
    call coppice_components_get_graph(components, condensed)
    call expect(coppice_graph_arcs(condensed) == 1, 'arcs of the condensed graph')
    call coppice_graph_free(condensed)
    call coppice_components_free(components)

    call coppice_components_find(graph, components, weak=.true.)
    call coppice_components_get_labels(components, labels(1::2), first=4)
    call expect_equal(labels(1::2), [1, 1, 6], 'weak labels')
    call coppice_components_free(components)
  end subroutine

  subroutine test_toposort(graph)
    type(coppice_graph), intent(in) :: graph
    type(coppice_toposort) :: sort
    type(coppice_toposort_info) :: info
    integer, allocatable :: cycle(:)
    integer :: order(6), levels(6), status
    call coppice_toposort_find(graph, sort, status=status)
    call expect(status == COPPICE_CYCLE, 'a cycle')
    call coppice_toposort_get_cycle(sort, cycle)
    call expect_equal(cycle, [1, 2, 3], 'the cycle')
    call coppice_toposort_free(sort)

    call coppice_toposort_find(graph, sort, condense=.true.)
    call coppice_toposort_get_info(sort, info)
    call coppice_toposort_get_order(sort, order)
    call coppice_toposort_get_levels(sort, levels)
    call expect_equal(order, [1, 2, 3, 6, 4, 5], 'the order')
    call expect_equal([levels, int(info%levels)], [0, 0, 0, 1, 1, 0, 2], 'levels')
    call coppice_toposort_free(sort)
  end subroutine

  subroutine test_forest(graph)
    type(coppice_graph), intent(in) :: graph
    type(coppice_forest) :: forest
    type(coppice_forest_info) :: info
    integer, parameter :: chosen(4) = [1, 2, 4, 6]
    integer :: tails(4), heads(4), labels(6)
    integer(int64) :: entries(4)
    real(dp) :: lengths(4)
    call coppice_forest_find(graph, forest)
    call coppice_forest_get_info(forest, info)
    call expect(info%edges == 4 .and. info%trees == 2 .and. near(info%weight, 10.0_dp), 'a forest')
    call coppice_forest_get_edges(forest, tails, heads, lengths, entries)
    call expect_equal([int(entries), tails, heads, nint(lengths)], &
                      [chosen, from(chosen), to(chosen), nint(weights(chosen))], 'its edges')
    call coppice_forest_get_edges(forest, weights=lengths(:2), first=3)
    call expect_equal(nint(lengths(:2)), [3, 4], 'its last weights')
    call coppice_forest_get_labels(forest, labels)
    call expect_equal(labels, [1, 1, 1, 1, 1, 6], 'its trees')
    call coppice_forest_free(forest)
  end subroutine

  subroutine test_paths(context, graph)
    type(coppice_context), intent(in) :: context
    type(coppice_graph), intent(in) :: graph
    type(coppice_paths) :: paths
    type(coppice_paths_summary) :: summary
    real(dp) :: distances(3, 2), row(6, 1)
    integer(int32) :: before(6, 2)
    integer :: source, status
    call coppice_paths_create(graph, paths)
    call coppice_paths_find(paths, [2, 4], [1, 5, 6], distances, before)
    call expect(all(near(distances(:2, 1), [9.0_dp, 10.0_dp])), 'distances from 2')
    call expect(near(distances(2, 2), 5.0_dp), 'a distance from 4')
    call expect(count(distances > huge(1.0_dp)) == 3, 'pairs without a path')
    call expect_equal(int(before(:, 1)), [3, COPPICE_NONE, 2, 3, 4, COPPICE_NONE], 'predecessors')
    call coppice_paths_find(paths, [2, 4], predecessors=before, status=status)
    call expect_refusal(status, COPPICE_INVALID_ARGUMENT, 'distances is missing')

    source = 1 + mod(coppice_context_rank(context), 2)
    call coppice_paths_find(paths, distances=row, first=source, method=COPPICE_PATHS_FLOYD_WARSHALL)
    call expect(near(row(5, 1), 12.0_dp - source), 'a row for each rank')
    call coppice_paths_find(paths, sources=[1], cutoff=6.0_dp, summary=summary)
    call expect(summary%pairs == 3 .and. near(summary%distance_sum, 10.0_dp), 'a cut-off')
    call coppice_paths_find(paths, [2, 4], distances=distances, status=status)
    call expect_refusal(status, COPPICE_INVALID_ARGUMENT, 'distances must have the shape (6, 2)')
    call coppice_paths_free(paths)
  end subroutine
end module
