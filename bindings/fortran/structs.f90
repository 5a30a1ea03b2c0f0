! The structs that calls pass to the library: c_NAME is coppice_NAME of the C headers.
module coppice_f_structs
  use, intrinsic :: iso_c_binding
  implicit none

  type, bind(c) :: c_context_options
    integer(c_size_t) :: size = 0
    type(c_ptr) :: scheduler = c_null_ptr
    integer(c_int) :: cpu_workers = 0, gpus = 0
    integer(c_int64_t) :: gpu_memory = 0
    integer(c_int) :: reproducible = 0, trace = 0, host_started_starpu_mpi = 0
    type(c_funptr) :: log = c_null_funptr
    type(c_ptr) :: log_data = c_null_ptr
  end type

  type, bind(c) :: c_sparse
    integer(c_size_t) :: size = 0
    integer(c_int) :: format = 0, storage = 0
    integer(c_int64_t) :: rows = 0, columns = 0, entries = 0, first = 0, count = 0
    type(c_ptr) :: row_index = c_null_ptr, column_index = c_null_ptr, values = c_null_ptr
    integer(c_int) :: index_bits = 0, index_base = 0, memory = 0, access = 0
    type(c_ptr) :: stream = c_null_ptr
    integer(c_int) :: scalar = 0, is_hermitian = 0
  end type

  type, bind(c) :: c_dense
    integer(c_size_t) :: size = 0
    integer(c_int64_t) :: first_row = 0, rows = 0, columns = 0, stride = 0
    type(c_ptr) :: values = c_null_ptr
    integer(c_int) :: memory = 0, access = 0
    type(c_ptr) :: stream = c_null_ptr
    integer(c_int) :: scalar = 0
  end type

  type, bind(c) :: c_integers
    integer(c_size_t) :: size = 0
    integer(c_int64_t) :: first = 0, count = 0
    type(c_ptr) :: values = c_null_ptr
    integer(c_int) :: bits = 0, memory = 0
    type(c_ptr) :: stream = c_null_ptr
  end type

  type, bind(c) :: c_matrix_options
    integer(c_size_t) :: size = 0
    integer(c_int) :: kernel = 0, strip_height = 0
  end type

  type, bind(c) :: c_solver_options
    integer(c_size_t) :: size = 0
    integer(c_int) :: ordering = 0
    type(c_ptr) :: permutation = c_null_ptr
    integer(c_int) :: permutation_bits = 0, max_refinements = 0, tile_size = 0
    integer(c_int64_t) :: subtree_bytes = 0
    integer(c_int) :: allows_singular = 0, method = 0, is_quasi_definite = 0, projects = 0
    integer(c_int64_t) :: expected_factorisations = 0
    integer(c_int) :: precision = 0
  end type

  type, bind(c) :: c_cg_options
    integer(c_size_t) :: size = 0
    real(c_double) :: tolerance = 0
    integer(c_int64_t) :: max_iterations = 0
    integer(c_int) :: x_is_guess = 0
    type(c_ptr) :: preconditioner = c_null_ptr
    type(c_funptr) :: precondition = c_null_funptr
    type(c_ptr) :: precondition_data = c_null_ptr
  end type

  type, bind(c) :: c_gmres_options
    integer(c_size_t) :: size = 0
    real(c_double) :: tolerance = 0
    integer(c_int64_t) :: max_iterations = 0
    integer(c_int) :: x_is_guess = 0
    type(c_ptr) :: preconditioner = c_null_ptr
    type(c_funptr) :: precondition = c_null_funptr
    type(c_ptr) :: precondition_data = c_null_ptr
    integer(c_int) :: restart = 0
  end type

  type, bind(c) :: c_generator_options
    integer(c_size_t) :: size = 0
    integer(c_int64_t) :: seed = 0
    integer(c_int) :: undirected = 0
  end type

  type, bind(c) :: c_components_options
    integer(c_size_t) :: size = 0
    integer(c_int) :: weak = 0
  end type

  type, bind(c) :: c_toposort_options
    integer(c_size_t) :: size = 0
    integer(c_int) :: condense = 0
  end type

  type, bind(c) :: c_forest_edges
    integer(c_size_t) :: size = 0
    type(c_ptr) :: entries = c_null_ptr, from = c_null_ptr, to = c_null_ptr, weights = c_null_ptr
  end type

  type, bind(c) :: c_path_rows
    integer(c_size_t) :: size = 0
    integer(c_int64_t) :: first = 0, count = 0
    type(c_ptr) :: distances = c_null_ptr, predecessors = c_null_ptr
    integer(c_int) :: memory = 0
    type(c_ptr) :: stream = c_null_ptr
  end type

  type, bind(c) :: c_paths_query
    integer(c_size_t) :: size = 0
    type(c_ptr) :: sources = c_null_ptr
    integer(c_int64_t) :: source_count = 0
    type(c_ptr) :: targets = c_null_ptr
    integer(c_int64_t) :: target_count = 0
    integer(c_int) :: has_cutoff = 0
    real(c_double) :: cutoff = 0
    integer(c_int) :: predecessors = 0, method = 0
    integer(c_int64_t) :: work_bytes = 0
    type(c_funptr) :: receiver = c_null_funptr, progress = c_null_funptr
    type(c_ptr) :: data = c_null_ptr
  end type

  type, bind(c) :: c_chain_options
    integer(c_size_t) :: size = 0
    integer(c_int) :: method = 0, wants_subchains = 0
  end type

  type, bind(c) :: c_network
    integer(c_size_t) :: size = 0
    integer(c_int64_t) :: buses = 0, branches = 0
    real(c_double) :: base_mva = 0
    type(c_ptr) :: kind = c_null_ptr, name = c_null_ptr, load_kw = c_null_ptr
    type(c_ptr) :: load_kvar = c_null_ptr, generation_kw = c_null_ptr, generation_kvar = c_null_ptr
    type(c_ptr) :: shunt_kw = c_null_ptr, shunt_kvar = c_null_ptr, voltage_pu = c_null_ptr
    type(c_ptr) :: angle_degrees = c_null_ptr, base_kv = c_null_ptr, lowest_pu = c_null_ptr
    type(c_ptr) :: highest_pu = c_null_ptr, from = c_null_ptr, to = c_null_ptr, r_pu = c_null_ptr
    type(c_ptr) :: x_pu = c_null_ptr, charging_pu = c_null_ptr, tap = c_null_ptr
    type(c_ptr) :: shift_degrees = c_null_ptr, rating_kva = c_null_ptr, is_open = c_null_ptr
    integer(c_int64_t) :: generators = 0
    type(c_ptr) :: generator_bus = c_null_ptr, generator_lowest_kvar = c_null_ptr
    type(c_ptr) :: generator_highest_kvar = c_null_ptr, generator_part_kvar = c_null_ptr
    type(c_ptr) :: generator_is_off = c_null_ptr
  end type

  type, bind(c) :: c_loadflow_options
    integer(c_size_t) :: size = 0
    real(c_double) :: tolerance_pu = 0
    integer(c_int) :: most_iterations = 0
    integer(c_int64_t) :: ignores_reactive_limits = 0
  end type

  type, bind(c) :: c_load_table
    type(c_ptr) :: values = c_null_ptr, buses = c_null_ptr
    integer(c_int64_t) :: columns = 0
  end type

  type, bind(c) :: c_scenarios
    integer(c_size_t) :: size = 0
    integer(c_int64_t) :: count = 0
    type(c_load_table) :: kw, kvar
    type(c_ptr) :: scale = c_null_ptr, slack_pu = c_null_ptr, start = c_null_ptr
    integer(c_int) :: memory = 0
    type(c_ptr) :: stream = c_null_ptr
  end type

  type, bind(c) :: c_flows
    integer(c_size_t) :: size = 0
    type(c_ptr) :: voltage_pu = c_null_ptr, current_pu = c_null_ptr, loss_kw = c_null_ptr
    integer(c_int) :: memory = 0
    type(c_ptr) :: stream = c_null_ptr, summaries = c_null_ptr, bus_extremes = c_null_ptr
    type(c_ptr) :: branch_extremes = c_null_ptr
    integer(c_int) :: adds_to_extremes = 0
    type(c_ptr) :: generator_kvar = c_null_ptr, generator_at_limit = c_null_ptr
  end type
end module
