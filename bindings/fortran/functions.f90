! The C functions as they are: c_NAME is coppice_NAME.
module coppice_f_functions
  use coppice_f_results
  use coppice_f_results, only: coppice_cg_result, coppice_gmres_result => coppice_cg_result
  use coppice_f_structs
  implicit none

  interface
    type(c_ptr) function c_status_name(status) bind(c, name='coppice_status_name')
      import
      integer(c_int), value :: status
    end function

    type(c_ptr) function c_last_message() bind(c, name='coppice_last_message')
      import
    end function

    subroutine c_set_last_message(message) bind(c, name='coppice_set_last_message')
      import
      character(kind=c_char), intent(in) :: message(*)
    end subroutine

    type(c_ptr) function c_version() bind(c, name='coppice_version')
      import
    end function

    integer(c_int) function c_get_build_info(info) bind(c, name='coppice_get_build_info')
      import
      type(coppice_build_info), intent(inout) :: info
    end function

    integer(c_int) function c_context_create(options, context) &
        bind(c, name='coppice_context_create')
      import
      type(c_context_options), intent(in) :: options
      type(c_ptr), intent(inout) :: context
    end function

    integer(c_int) function c_context_create_fortran(communicator, options, context) &
        bind(c, name='coppice_context_create_fortran')
      import
      integer(c_int), value :: communicator
      type(c_context_options), intent(in) :: options
      type(c_ptr), intent(inout) :: context
    end function

    subroutine c_context_free(context) bind(c, name='coppice_context_free')
      import
      type(c_ptr), value :: context
    end subroutine

    integer(c_int) function c_context_rank(context) bind(c, name='coppice_context_rank')
      import
      type(c_ptr), value :: context
    end function

    integer(c_int) function c_context_ranks(context) bind(c, name='coppice_context_ranks')
      import
      type(c_ptr), value :: context
    end function

    integer(c_int) function c_context_info(context, ranks) bind(c, name='coppice_context_info')
      import
      type(c_ptr), value :: context
      type(coppice_rank_info), intent(inout) :: ranks(*)
    end function

    integer(c_int) function c_begin(context) bind(c, name='coppice_begin')
      import
      type(c_ptr), value :: context
    end function

    integer(c_int) function c_end(context) bind(c, name='coppice_end')
      import
      type(c_ptr), value :: context
    end function

    integer(c_int) function c_agree(context, status) bind(c, name='coppice_agree')
      import
      type(c_ptr), value :: context
      integer(c_int), value :: status
    end function

    integer(c_int) function c_write_trace(context, path) bind(c, name='coppice_write_trace')
      import
      type(c_ptr), value :: context
      character(kind=c_char), intent(in) :: path(*)
    end function

    integer(c_int) function c_write_dag(context, path) bind(c, name='coppice_write_dag')
      import
      type(c_ptr), value :: context
      character(kind=c_char), intent(in) :: path(*)
    end function

    subroutine c_sparse_free(sparse) bind(c, name='coppice_sparse_free')
      import
      type(c_ptr), value :: sparse
    end subroutine

    integer(c_int) function c_vector_create(context, rows, columns, vector) &
        bind(c, name='coppice_vector_create')
      import
      type(c_ptr), value :: context
      integer(c_int64_t), value :: rows, columns
      type(c_ptr), intent(inout) :: vector
    end function

    integer(c_int) function c_vector_create_complex(context, rows, columns, vector) &
        bind(c, name='coppice_vector_create_complex')
      import
      type(c_ptr), value :: context
      integer(c_int64_t), value :: rows, columns
      type(c_ptr), intent(inout) :: vector
    end function

    subroutine c_vector_free(vector) bind(c, name='coppice_vector_free')
      import
      type(c_ptr), value :: vector
    end subroutine

    integer(c_int64_t) function c_vector_rows(vector) bind(c, name='coppice_vector_rows')
      import
      type(c_ptr), value :: vector
    end function

    integer(c_int64_t) function c_vector_columns(vector) bind(c, name='coppice_vector_columns')
      import
      type(c_ptr), value :: vector
    end function

    integer(c_int) function c_vector_scalar(vector) bind(c, name='coppice_vector_scalar')
      import
      type(c_ptr), value :: vector
    end function

    integer(c_int) function c_vector_set(vector, rows) bind(c, name='coppice_vector_set')
      import
      type(c_ptr), value :: vector
      type(c_dense), intent(in) :: rows
    end function

    integer(c_int) function c_vector_get(vector, rows) bind(c, name='coppice_vector_get')
      import
      type(c_ptr), value :: vector
      type(c_dense), intent(in) :: rows
    end function

    integer(c_int) function c_vector_fill(vector, value) bind(c, name='coppice_vector_fill')
      import
      type(c_ptr), value :: vector
      real(c_double), value :: value
    end function

    integer(c_int) function c_matrix_create_with(context, entries, options, matrix) &
        bind(c, name='coppice_matrix_create_with')
      import
      type(c_ptr), value :: context
      type(c_sparse), intent(in) :: entries
      type(c_matrix_options), intent(in) :: options
      type(c_ptr), intent(inout) :: matrix
    end function

    integer(c_int) function c_matrix_set_values(matrix, values) &
        bind(c, name='coppice_matrix_set_values')
      import
      type(c_ptr), value :: matrix
      type(c_sparse), intent(in) :: values
    end function

    subroutine c_matrix_free(matrix) bind(c, name='coppice_matrix_free')
      import
      type(c_ptr), value :: matrix
    end subroutine

    integer(c_int64_t) function c_matrix_rows(matrix) bind(c, name='coppice_matrix_rows')
      import
      type(c_ptr), value :: matrix
    end function

    integer(c_int64_t) function c_matrix_columns(matrix) bind(c, name='coppice_matrix_columns')
      import
      type(c_ptr), value :: matrix
    end function

    integer(c_int) function c_matrix_scalar(matrix) bind(c, name='coppice_matrix_scalar')
      import
      type(c_ptr), value :: matrix
    end function

    integer(c_int64_t) function c_matrix_entries(matrix) bind(c, name='coppice_matrix_entries')
      import
      type(c_ptr), value :: matrix
    end function

    integer(c_int) function c_matrix_get_info(matrix, info) bind(c, name='coppice_matrix_get_info')
      import
      type(c_ptr), value :: matrix
      type(coppice_matrix_info), intent(inout) :: info
    end function

    integer(c_int) function c_multiply(alpha, a, x, beta, y) bind(c, name='coppice_multiply')
      import
      real(c_double), value :: alpha, beta
      type(c_ptr), value :: a, x, y
    end function

    integer(c_int) function c_solver_analyse(matrix, options, solver) &
        bind(c, name='coppice_solver_analyse')
      import
      type(c_ptr), value :: matrix
      type(c_solver_options), intent(in) :: options
      type(c_ptr), intent(inout) :: solver
    end function

    integer(c_int) function c_solver_factor(solver, matrix) bind(c, name='coppice_solver_factor')
      import
      type(c_ptr), value :: solver, matrix
    end function

    integer(c_int) function c_solver_solve(solver, b, x) bind(c, name='coppice_solver_solve')
      import
      type(c_ptr), value :: solver, b, x
    end function

    integer(c_int) function c_solver_solve_transposed(solver, b, x) &
        bind(c, name='coppice_solver_solve_transposed')
      import
      type(c_ptr), value :: solver, b, x
    end function

    integer(c_int) function c_solver_solve_adjoint(solver, b, x) &
        bind(c, name='coppice_solver_solve_adjoint')
      import
      type(c_ptr), value :: solver, b, x
    end function

    subroutine c_solver_free(solver) bind(c, name='coppice_solver_free')
      import
      type(c_ptr), value :: solver
    end subroutine

    integer(c_int) function c_solver_get_info(solver, info) &
        bind(c, name='coppice_solver_get_info')
      import
      type(c_ptr), value :: solver
      type(coppice_solver_info), intent(inout) :: info
    end function

    integer(c_int) function c_solver_get_inertia(solver, inertia) &
        bind(c, name='coppice_solver_get_inertia')
      import
      type(c_ptr), value :: solver
      type(coppice_inertia), intent(inout) :: inertia
    end function

    integer(c_int) function c_solver_get_null_space(solver, basis) &
        bind(c, name='coppice_solver_get_null_space')
      import
      type(c_ptr), value :: solver, basis
    end function

    integer(c_int) function c_solver_get_pivots(solver, pivots) &
        bind(c, name='coppice_solver_get_pivots')
      import
      type(c_ptr), value :: solver
      type(coppice_pivots), intent(inout) :: pivots
    end function

    integer(c_int) function c_solver_get_permutation(solver, permutation) &
        bind(c, name='coppice_solver_get_permutation')
      import
      type(c_ptr), value :: solver
      integer(c_int64_t), intent(inout) :: permutation(*)
    end function

    integer(c_int) function c_cholesky_export(cholesky, factor) &
        bind(c, name='coppice_cholesky_export')
      import
      type(c_ptr), value :: cholesky
      type(c_ptr), intent(inout) :: factor
    end function

    integer(c_int) function c_cg(a, b, x, options, result) bind(c, name='coppice_cg')
      import
      type(c_ptr), value :: a, b, x
      type(c_cg_options), intent(in) :: options
      type(coppice_cg_result), intent(inout) :: result
    end function

    integer(c_int) function c_gmres(a, b, x, options, result) bind(c, name='coppice_gmres')
      import
      type(c_ptr), value :: a, b, x
      type(c_gmres_options), intent(in) :: options
      type(coppice_gmres_result), intent(inout) :: result
    end function

    integer(c_int) function c_graph_create(context, arcs, graph) &
        bind(c, name='coppice_graph_create')
      import
      type(c_ptr), value :: context
      type(c_sparse), intent(in) :: arcs
      type(c_ptr), intent(inout) :: graph
    end function

    integer(c_int) function c_graph_generate(context, spec, options, graph) &
        bind(c, name='coppice_graph_generate')
      import
      type(c_ptr), value :: context
      character(kind=c_char), intent(in) :: spec(*)
      type(c_generator_options), intent(in) :: options
      type(c_ptr), intent(inout) :: graph
    end function

    subroutine c_graph_free(graph) bind(c, name='coppice_graph_free')
      import
      type(c_ptr), value :: graph
    end subroutine

    integer(c_int64_t) function c_graph_vertices(graph) bind(c, name='coppice_graph_vertices')
      import
      type(c_ptr), value :: graph
    end function

    integer(c_int64_t) function c_graph_arcs(graph) bind(c, name='coppice_graph_arcs')
      import
      type(c_ptr), value :: graph
    end function

    integer(c_int) function c_graph_get_arcs(graph, arcs) bind(c, name='coppice_graph_get_arcs')
      import
      type(c_ptr), value :: graph
      type(c_ptr), intent(inout) :: arcs
    end function

    integer(c_int) function c_components_find(graph, options, components) &
        bind(c, name='coppice_components_find')
      import
      type(c_ptr), value :: graph
      type(c_components_options), intent(in) :: options
      type(c_ptr), intent(inout) :: components
    end function

    subroutine c_components_free(components) bind(c, name='coppice_components_free')
      import
      type(c_ptr), value :: components
    end subroutine

    integer(c_int) function c_components_get_info(components, info) &
        bind(c, name='coppice_components_get_info')
      import
      type(c_ptr), value :: components
      type(coppice_components_info), intent(inout) :: info
    end function

    integer(c_int) function c_components_get_labels(components, labels) &
        bind(c, name='coppice_components_get_labels')
      import
      type(c_ptr), value :: components
      type(c_integers), intent(in) :: labels
    end function

    integer(c_int) function c_components_get_sizes(components, sizes) &
        bind(c, name='coppice_components_get_sizes')
      import
      type(c_ptr), value :: components
      type(c_integers), intent(in) :: sizes
    end function

    integer(c_int) function c_components_get_graph(components, numbers, condensed) &
        bind(c, name='coppice_components_get_graph')
      import
      type(c_ptr), value :: components
      type(c_integers), intent(in) :: numbers
      type(c_ptr), intent(inout) :: condensed
    end function

    integer(c_int) function c_toposort_find(graph, options, sort) &
        bind(c, name='coppice_toposort_find')
      import
      type(c_ptr), value :: graph
      type(c_toposort_options), intent(in) :: options
      type(c_ptr), intent(inout) :: sort
    end function

    subroutine c_toposort_free(sort) bind(c, name='coppice_toposort_free')
      import
      type(c_ptr), value :: sort
    end subroutine

    integer(c_int) function c_toposort_get_info(sort, info) &
        bind(c, name='coppice_toposort_get_info')
      import
      type(c_ptr), value :: sort
      type(coppice_toposort_info), intent(inout) :: info
    end function

    integer(c_int) function c_toposort_get_order(sort, order) &
        bind(c, name='coppice_toposort_get_order')
      import
      type(c_ptr), value :: sort
      type(c_integers), intent(in) :: order
    end function

    integer(c_int) function c_toposort_get_levels(sort, levels) &
        bind(c, name='coppice_toposort_get_levels')
      import
      type(c_ptr), value :: sort
      type(c_integers), intent(in) :: levels
    end function

    integer(c_int) function c_toposort_get_cycle(sort, cycle) &
        bind(c, name='coppice_toposort_get_cycle')
      import
      type(c_ptr), value :: sort
      type(c_integers), intent(in) :: cycle
    end function

    integer(c_int) function c_forest_find(graph, forest) bind(c, name='coppice_forest_find')
      import
      type(c_ptr), value :: graph
      type(c_ptr), intent(inout) :: forest
    end function

    subroutine c_forest_free(forest) bind(c, name='coppice_forest_free')
      import
      type(c_ptr), value :: forest
    end subroutine

    integer(c_int) function c_forest_get_info(forest, info) bind(c, name='coppice_forest_get_info')
      import
      type(c_ptr), value :: forest
      type(coppice_forest_info), intent(inout) :: info
    end function

    integer(c_int) function c_forest_get_labels(forest, labels) &
        bind(c, name='coppice_forest_get_labels')
      import
      type(c_ptr), value :: forest
      type(c_integers), intent(in) :: labels
    end function

    integer(c_int) function c_forest_get_edges(forest, edges) &
        bind(c, name='coppice_forest_get_edges')
      import
      type(c_ptr), value :: forest
      type(c_forest_edges), intent(in) :: edges
    end function

    integer(c_int) function c_paths_create(graph, paths) bind(c, name='coppice_paths_create')
      import
      type(c_ptr), value :: graph
      type(c_ptr), intent(inout) :: paths
    end function

    subroutine c_paths_free(paths) bind(c, name='coppice_paths_free')
      import
      type(c_ptr), value :: paths
    end subroutine

    integer(c_int64_t) function c_paths_cycle_length(paths) &
        bind(c, name='coppice_paths_cycle_length')
      import
      type(c_ptr), value :: paths
    end function

    real(c_double) function c_paths_cycle_weight(paths) bind(c, name='coppice_paths_cycle_weight')
      import
      type(c_ptr), value :: paths
    end function

    integer(c_int) function c_paths_get_cycle(paths, cycle) bind(c, name='coppice_paths_get_cycle')
      import
      type(c_ptr), value :: paths
      type(c_integers), intent(in) :: cycle
    end function

    integer(c_int) function c_paths_find(paths, query, matrix, summary) &
        bind(c, name='coppice_paths_find')
      import
      type(c_ptr), value :: paths
      type(c_paths_query), intent(in) :: query
      type(c_path_rows), intent(in) :: matrix
      type(coppice_paths_summary), intent(inout) :: summary
    end function

    integer(c_int) function c_chain_order(context, matrices, dimensions, options, chain) &
        bind(c, name='coppice_chain_order')
      import
      type(c_ptr), value :: context
      integer(c_int64_t), value :: matrices
      integer(c_int64_t), intent(in) :: dimensions(*)
      type(c_chain_options), intent(in) :: options
      type(c_ptr), intent(inout) :: chain
    end function

    subroutine c_chain_free(chain) bind(c, name='coppice_chain_free')
      import
      type(c_ptr), value :: chain
    end subroutine

    integer(c_int) function c_chain_get_info(chain, info) bind(c, name='coppice_chain_get_info')
      import
      type(c_ptr), value :: chain
      type(coppice_chain_info), intent(inout) :: info
    end function

    integer(c_int) function c_chain_get_order(chain, first, count, least, steps) &
        bind(c, name='coppice_chain_get_order')
      import
      type(c_ptr), value :: chain
      integer(c_int64_t), value :: first, count
      type(coppice_chain_cost), intent(inout) :: least
      type(coppice_chain_step), intent(inout) :: steps(*)
    end function

    integer(c_int) function c_chain_parentheses(matrices, steps, first, text) &
        bind(c, name='coppice_chain_parentheses')
      import
      integer(c_int64_t), value :: matrices, first
      type(coppice_chain_step), intent(in) :: steps(*)
      type(c_ptr), intent(inout) :: text
    end function

    integer(c_int) function c_loadflow_create(context, network, options, flow) &
        bind(c, name='coppice_loadflow_create')
      import
      type(c_ptr), value :: context
      type(c_network), intent(in) :: network
      type(c_loadflow_options), intent(in) :: options
      type(c_ptr), intent(inout) :: flow
    end function

    subroutine c_loadflow_free(flow) bind(c, name='coppice_loadflow_free')
      import
      type(c_ptr), value :: flow
    end subroutine

    integer(c_int) function c_loadflow_get_info(flow, info) &
        bind(c, name='coppice_loadflow_get_info')
      import
      type(c_ptr), value :: flow
      type(coppice_loadflow_info), intent(inout) :: info
    end function

    integer(c_int) function c_loadflow_get_tree(flow, parents, levels) &
        bind(c, name='coppice_loadflow_get_tree')
      import
      type(c_ptr), value :: flow
      integer(c_int32_t), intent(inout) :: parents(*), levels(*)
    end function

    integer(c_int) function c_loadflow_solve(flow, scenarios, results) &
        bind(c, name='coppice_loadflow_solve')
      import
      type(c_ptr), value :: flow
      type(c_scenarios), intent(in) :: scenarios
      type(c_flows), intent(in) :: results
    end function

    integer(c_size_t) function c_strlen(text) bind(c, name='strlen')
      import
      type(c_ptr), value :: text
    end function

    subroutine c_free(memory) bind(c, name='free')
      import
      type(c_ptr), value :: memory
    end subroutine
  end interface
end module
