! The structs that calls fill for the program. The C headers explain their fields.
module coppice_f_results
  use, intrinsic :: iso_c_binding
  implicit none
  private

  type, bind(c), public :: coppice_rank_info
    integer(c_size_t) :: size = 0
    character(kind=c_char) :: host(64) = c_null_char, scheduler(48) = c_null_char
    character(kind=c_char) :: gpu_name(64) = c_null_char
    integer(c_int) :: cores = 0, cpu_workers = 0, gpus = 0, streams_per_gpu = 0
    integer(c_int64_t) :: gpu_memory = 0, cpu_tasks = 0, cuda_tasks = 0, bytes_sent = 0
  end type

  type, bind(c), public :: coppice_build_info
    integer(c_size_t) :: size = 0
    integer(c_int) :: cuda_version = 0, has_mpi = 0
    character(kind=c_char) :: starpu_version(16) = c_null_char
  end type

  type, bind(c), public :: coppice_matrix_info
    integer(c_size_t) :: size = 0
    integer(c_int64_t) :: first_row = 0, rows = 0, entries = 0, bytes = 0
    integer(c_int) :: kernel = 0, strip_height = 0
  end type

  type, bind(c), public :: coppice_solver_info
    integer(c_size_t) :: size = 0
    integer(c_int64_t) :: n = 0
    integer(c_int) :: ordering = 0
    integer(c_int64_t) :: factor_entries = 0
    real(c_double) :: factor_flops = 0
    integer(c_int64_t) :: factor_bytes = 0, peak_bytes = 0, supernodes = 0, subtrees = 0
    integer(c_int64_t) :: tiled_fronts = 0
    integer(c_int) :: owners = 0
    real(c_double) :: imbalance = 0
    integer(c_int64_t) :: failed_column = 0
    real(c_double) :: backward_error = 0
    integer(c_int) :: refinements = 0, method = 0
    integer(c_int64_t) :: perturbed_pivots = 0, analyses = 0
    integer(c_int) :: precision = 0
  end type

  type, bind(c), public :: coppice_inertia
    integer(c_size_t) :: size = 0
    integer(c_int64_t) :: positive = 0, negative = 0, zero = 0
    real(c_double) :: log_determinant = 0
    integer(c_int) :: determinant_sign = 0
    real(c_double) :: determinant_argument = 0
  end type

  type, bind(c), public :: coppice_pivots
    integer(c_size_t) :: size = 0
    real(c_double) :: log_determinant = 0, min_ratio = 0
    integer(c_int64_t) :: min_column = 0
    integer(c_int) :: nearly_singular = 0
  end type

  type, bind(c), public :: coppice_cg_result
    integer(c_size_t) :: size = 0
    integer(c_int64_t) :: iterations = 0
    real(c_double) :: residual = 0, backward_error = 0
  end type

  type, bind(c), public :: coppice_components_info
    integer(c_size_t) :: size = 0
    integer(c_int64_t) :: count = 0, largest = 0
  end type

  type, bind(c), public :: coppice_toposort_info
    integer(c_size_t) :: size = 0
    integer(c_int64_t) :: levels = 0, cycle_length = 0
  end type

  type, bind(c), public :: coppice_forest_info
    integer(c_size_t) :: size = 0
    integer(c_int64_t) :: edges = 0, trees = 0
    real(c_double) :: weight = 0
  end type

  type, bind(c), public :: coppice_paths_summary
    integer(c_size_t) :: size = 0
    integer(c_int64_t) :: pairs = 0
    real(c_double) :: distance_sum = 0, distance_max = 0
    integer(c_int) :: method = 0
  end type

  type, bind(c), public :: coppice_chain_cost
    integer(c_int64_t) :: high = 0, low = 0
    character(kind=c_char) :: decimal(40) = c_null_char
  end type

  type, bind(c), public :: coppice_chain_step
    integer(c_int64_t) :: left = 0, right = 0
  end type

  type, bind(c), public :: coppice_chain_info
    integer(c_size_t) :: size = 0
    integer(c_int64_t) :: matrices = 0
    integer(c_int) :: method = 0
    integer(c_int64_t) :: table_bytes = 0
    type(coppice_chain_cost) :: cost, left_to_right
  end type

  type, bind(c), public :: coppice_loadflow_info
    integer(c_size_t) :: size = 0
    integer(c_int64_t) :: buses = 0, branches = 0, unsupplied = 0, levels = 0, loops = 0
    integer(c_int64_t) :: voltage_buses = 0, scenarios = 0, converged = 0, generators = 0
  end type

  type, bind(c), public :: coppice_flow_summary
    integer(c_int32_t) :: status = 0, iterations = 0, lowest_bus = 0, highest_bus = 0
    integer(c_int32_t) :: buses_outside = 0, branches_overloaded = 0
    real(c_double) :: lowest_pu = 0, highest_pu = 0, loss_kw = 0, loading_percent = 0, supply_kw = 0
    real(c_double) :: supply_kvar = 0
  end type

  type, bind(c), public :: coppice_extremes
    real(c_double) :: lowest = 0, highest = 0
    integer(c_int64_t) :: outside = 0
  end type
end module
