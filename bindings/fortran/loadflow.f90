! Load flow on radial networks. Rank 0's arguments hold for all ranks, and it gets the results.
module coppice_f_loadflow
  use coppice_f_arguments
  use coppice_f_context
  implicit none
  private
  public :: coppice_loadflow_create, coppice_loadflow_free, coppice_loadflow_get_info, &
            coppice_loadflow_get_tree, coppice_loadflow_solve

  ! An array that is not allocated takes its default; coppice/loadflow.h has those.
  type, public :: coppice_network
    integer :: buses = 0
    real(c_double) :: base_mva = 0

    integer, allocatable :: kind(:)
    real(c_double), allocatable, dimension(:) :: load_kw, load_kvar, generation_kw, &
      generation_kvar, shunt_kw, shunt_kvar, voltage_pu, angle_degrees, base_kv, lowest_pu, &
      highest_pu

    integer, allocatable :: from(:), to(:)
    real(c_double), allocatable, dimension(:) :: r_pu, x_pu, charging_pu, tap, shift_degrees, &
      rating_kva
    logical, allocatable :: is_open(:)

    integer, allocatable :: generator_bus(:)
    real(c_double), allocatable, dimension(:) :: generator_lowest_kvar, generator_highest_kvar, &
      generator_part_kvar
    logical, allocatable :: generator_is_off(:)
  end type

  type, public :: coppice_loadflow
    type(c_ptr) :: handle = c_null_ptr
    type(c_ptr) :: context = c_null_ptr
  end type

contains

  subroutine coppice_loadflow_create(context, flow, network, tolerance_pu, most_iterations, &
                                     status, ignores_reactive_limits)
    type(coppice_context), intent(in) :: context
    type(coppice_loadflow), intent(out) :: flow
    type(coppice_network), intent(in), target :: network
    real(c_double), intent(in), optional :: tolerance_pu
    integer, intent(in), optional :: most_iterations
    integer, intent(out), optional :: status
    logical, intent(in), optional :: ignores_reactive_limits
    integer(c_int32_t), allocatable, target :: kinds(:), from(:), to(:), generator_bus(:)
    integer(c_int8_t), allocatable, target :: is_open(:), is_off(:)
    type(c_network) :: net
    type(c_loadflow_options) :: options
    character(:), allocatable :: problem
    integer(c_int) :: code
    if (allocated(network%kind)) kinds = int(network%kind, c_int32_t)
    if (allocated(network%from)) from = int(network%from - 1, c_int32_t)
    if (allocated(network%to)) to = int(network%to - 1, c_int32_t)
    if (allocated(network%is_open)) is_open = merge(1_c_int8_t, 0_c_int8_t, network%is_open)
    net = c_network(c_sizeof(net), network%buses, base_mva=network%base_mva)
    if (allocated(from)) net%branches = length(from)

    if (allocated(kinds)) call attach(net%kind, 'kind', kinds, net%buses)
    if (allocated(from)) call attach(net%from, 'from', from, net%branches)
    if (allocated(to)) call attach(net%to, 'to', to, net%branches)
    if (allocated(is_open)) call attach(net%is_open, 'is_open', is_open, net%branches)
    call attach_reals(net%load_kw, 'load_kw', network%load_kw, net%buses)
    call attach_reals(net%load_kvar, 'load_kvar', network%load_kvar, net%buses)
    call attach_reals(net%generation_kw, 'generation_kw', network%generation_kw, net%buses)
    call attach_reals(net%generation_kvar, 'generation_kvar', network%generation_kvar, net%buses)
    call attach_reals(net%shunt_kw, 'shunt_kw', network%shunt_kw, net%buses)
    call attach_reals(net%shunt_kvar, 'shunt_kvar', network%shunt_kvar, net%buses)
    call attach_reals(net%voltage_pu, 'voltage_pu', network%voltage_pu, net%buses)
    call attach_reals(net%angle_degrees, 'angle_degrees', network%angle_degrees, net%buses)
    call attach_reals(net%base_kv, 'base_kv', network%base_kv, net%buses)
    call attach_reals(net%lowest_pu, 'lowest_pu', network%lowest_pu, net%buses)
    call attach_reals(net%highest_pu, 'highest_pu', network%highest_pu, net%buses)
    call attach_reals(net%r_pu, 'r_pu', network%r_pu, net%branches)
    call attach_reals(net%x_pu, 'x_pu', network%x_pu, net%branches)
    call attach_reals(net%charging_pu, 'charging_pu', network%charging_pu, net%branches)
    call attach_reals(net%tap, 'tap', network%tap, net%branches)
    call attach_reals(net%shift_degrees, 'shift_degrees', network%shift_degrees, net%branches)
    call attach_reals(net%rating_kva, 'rating_kva', network%rating_kva, net%branches)
    call attach_generators()

    options = c_loadflow_options(c_sizeof(options), most_iterations=or_zero(most_iterations))
    options%ignores_reactive_limits = flag(ignores_reactive_limits)
    if (present(tolerance_pu)) options%tolerance_pu = tolerance_pu
    flow%context = context%handle
    code = agree_with_rank_0(flow, problem)
    if (code == COPPICE_OK) code = c_loadflow_create(context%handle, net, options, flow%handle)
    call report(code, status)

  contains

    subroutine attach_generators()
      if (allocated(network%generator_bus)) then
        generator_bus = int(network%generator_bus - 1, c_int32_t)
        net%generators = length(generator_bus)
        net%generator_bus = address(generator_bus)
      end if
      if (allocated(network%generator_is_off)) then
        is_off = merge(1_c_int8_t, 0_c_int8_t, network%generator_is_off)
        call attach(net%generator_is_off, 'generator_is_off', is_off, net%generators)
      end if
      call attach_reals(net%generator_lowest_kvar, 'generator_lowest_kvar', &
                        network%generator_lowest_kvar, net%generators)
      call attach_reals(net%generator_highest_kvar, 'generator_highest_kvar', &
                        network%generator_highest_kvar, net%generators)
      call attach_reals(net%generator_part_kvar, 'generator_part_kvar', &
                        network%generator_part_kvar, net%generators)
    end subroutine

    subroutine attach(field, name, array, expected)
      type(c_ptr), intent(out) :: field
      character(*), intent(in) :: name
      type(*), intent(in), target :: array(..)
      integer(c_int64_t), intent(in) :: expected
      call require_size(problem, name, array, expected)
      field = address(array)
    end subroutine

    subroutine attach_reals(field, name, array, expected)
      type(c_ptr), intent(inout) :: field
      character(*), intent(in) :: name
      real(c_double), allocatable, intent(in), target :: array(:)
      integer(c_int64_t), intent(in) :: expected
      if (allocated(array)) call attach(field, name, array, expected)
    end subroutine
  end subroutine

  ! The library reads no other rank's arguments, so their problems do not count.
  integer(c_int) function agree_with_rank_0(flow, problem) result(code)
    type(coppice_loadflow), intent(in) :: flow
    character(:), allocatable, intent(inout) :: problem
    if (allocated(problem) .and. .not. is_rank_0(flow)) deallocate (problem)
    code = agree_on(flow%context, problem)
  end function

  logical function is_rank_0(flow)
    type(coppice_loadflow), intent(in) :: flow
    is_rank_0 = c_context_rank(flow%context) == 0
  end function

  elemental integer(c_int32_t) function bus_from_1(bus)
    integer(c_int32_t), intent(in) :: bus
    bus_from_1 = merge(bus + 1_c_int32_t, bus, bus >= 0)
  end function

  subroutine coppice_loadflow_free(flow)
    type(coppice_loadflow), intent(inout) :: flow
    call c_loadflow_free(flow%handle)
    flow = coppice_loadflow()
  end subroutine

  subroutine coppice_loadflow_get_info(flow, info, status)
    type(coppice_loadflow), intent(in) :: flow
    type(coppice_loadflow_info), intent(out) :: info
    integer, intent(out), optional :: status
    info%size = c_sizeof(info)
    call report(c_loadflow_get_info(flow%handle, info), status)
  end subroutine

  ! COPPICE_NONE where there is no parent or level, and everywhere on other ranks than 0.
  subroutine coppice_loadflow_get_tree(flow, parents, levels, status)
    type(coppice_loadflow), intent(in) :: flow
    integer, allocatable, intent(out), optional :: parents(:), levels(:)
    integer, intent(out), optional :: status
    type(coppice_loadflow_info) :: info
    integer(c_int32_t), allocatable :: feeding(:), depths(:)
    call coppice_loadflow_get_info(flow, info, status)
    allocate (feeding(info%buses), depths(info%buses), source=int(COPPICE_NONE, c_int32_t))
    call report(c_loadflow_get_tree(flow%handle, feeding, depths), status)
    if (present(parents)) parents = bus_from_1(feeding)
    if (present(levels)) levels = depths
  end subroutine

  ! There is a scenario for each of the `summaries`. The other arrays are (bus, scenario), or the
  ! same by branch or generator, and for one scenario may have rank 1. `kw` and `kvar` hold all
  ! buses, or those listed. With `warm_start` the sweeps start from `voltage_pu`.
  subroutine coppice_loadflow_solve(flow, summaries, kw, kvar, kw_buses, kvar_buses, scale, &
                                    slack_pu, voltage_pu, warm_start, current_pu, loss_kw, &
                                    bus_extremes, branch_extremes, adds_to_extremes, memory, &
                                    stream, status, generator_kvar, generator_at_limit)
    type(coppice_loadflow), intent(in) :: flow
    type(coppice_flow_summary), intent(out), contiguous, target :: summaries(:)
    real(c_double), intent(in), contiguous, optional, target :: kw(..), kvar(..)
    real(c_double), intent(in), contiguous, optional, target :: scale(:), slack_pu(:)
    integer, intent(in), optional :: kw_buses(:), kvar_buses(:), memory
    complex(c_double_complex), intent(inout), contiguous, optional, target :: voltage_pu(..)
    real(c_double), intent(inout), contiguous, optional, target :: current_pu(..), loss_kw(..)
    type(coppice_extremes), intent(inout), contiguous, optional, target :: bus_extremes(:)
    type(coppice_extremes), intent(inout), contiguous, optional, target :: branch_extremes(:)
    logical, intent(in), optional :: warm_start, adds_to_extremes
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: status
    real(c_double), intent(inout), contiguous, optional, target :: generator_kvar(..)
    integer(c_int32_t), intent(inout), contiguous, optional, target :: generator_at_limit(..)
    integer(c_int32_t), allocatable, target :: kw_columns(:), kvar_columns(:)
    type(coppice_loadflow_info) :: info
    type(c_scenarios) :: scenarios
    type(c_flows) :: results
    character(:), allocatable :: problem
    integer(c_int) :: code
    call coppice_loadflow_get_info(flow, info, status)
    scenarios = c_scenarios(c_sizeof(scenarios), length(summaries), c_load_table(), &
                            c_load_table(), address(scale), address(slack_pu), &
                            memory=or_zero(memory))
    if (present(kw)) call describe_loads(scenarios%kw, 'kw', kw, kw_buses, kw_columns)
    if (present(kvar)) call describe_loads(scenarios%kvar, 'kvar', kvar, kvar_buses, kvar_columns)
    if (present(stream)) scenarios%stream = stream
    results = c_flows(c_sizeof(results), address(voltage_pu), address(current_pu), &
                      address(loss_kw), scenarios%memory, scenarios%stream, address(summaries), &
                      address(bus_extremes), address(branch_extremes), flag(adds_to_extremes), &
                      address(generator_kvar), address(generator_at_limit))
    if (flag(warm_start) == 1) then
      scenarios%start = results%voltage_pu
      if (.not. present(voltage_pu)) problem = 'warm_start needs voltage_pu'
    end if

    call require_size(problem, 'scale', scale, scenarios%count)
    call require_size(problem, 'slack_pu', slack_pu, scenarios%count)
    call require_shape(problem, 'voltage_pu', voltage_pu, info%buses, scenarios%count)
    call require_shape(problem, 'current_pu', current_pu, info%branches, scenarios%count)
    call require_shape(problem, 'loss_kw', loss_kw, info%branches, scenarios%count)
    call require_shape(problem, 'generator_kvar', generator_kvar, info%generators, scenarios%count)
    call require_shape(problem, 'generator_at_limit', generator_at_limit, info%generators, &
                       scenarios%count)
    call require_size(problem, 'bus_extremes', bus_extremes, info%buses)
    call require_size(problem, 'branch_extremes', branch_extremes, info%branches)
    code = agree_with_rank_0(flow, problem)
    if (code == COPPICE_OK) code = c_loadflow_solve(flow%handle, scenarios, results)
    if (is_rank_0(flow)) then
      summaries%lowest_bus = bus_from_1(summaries%lowest_bus)
      summaries%highest_bus = bus_from_1(summaries%highest_bus)
    end if
    call report(code, status)

  contains

    subroutine describe_loads(table, name, loads, buses, columns)
      type(c_load_table), intent(out) :: table
      character(*), intent(in) :: name
      type(*), intent(in), target :: loads(..)
      integer, intent(in), optional :: buses(:)
      integer(c_int32_t), allocatable, intent(out), target :: columns(:)
      table = c_load_table(address(loads), columns=info%buses)
      if (present(buses)) then
        columns = int(buses - 1, c_int32_t)
        table = c_load_table(address(loads), address(columns), length(columns))
      end if
      call require_shape(problem, name, loads, table%columns, scenarios%count)
    end subroutine
  end subroutine
end module
