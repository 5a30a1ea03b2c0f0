! Every call of the module, on a context of any number of ranks.
module suite
  use expectations
  use complex_values, only: test_complex
  use graphs, only: test_graphs
  use matrices, only: test_matrices
  use unsymmetric, only: test_unsymmetric
  implicit none

contains

  subroutine test_all(ranks, communicator)
    integer, intent(in) :: ranks
    integer, intent(in), optional :: communicator
    type(coppice_context) :: context
    call coppice_context_create(context, communicator, scheduler='eager  ', trace=.true., &
                                log=count_warning)
    call test_context(context, ranks)
    call test_chain(context)
    call coppice_write_dag(context, 'tasks.dot')
    call test_matrices(context)
    call test_unsymmetric(context)
    call test_complex(context)
    call test_graphs(context)
    call test_loadflow(context)
    call coppice_write_trace(context, 'trace.json ')
    call coppice_context_free(context)
  end subroutine

  subroutine test_context(context, ranks)
    type(coppice_context), intent(in) :: context
    integer, intent(in) :: ranks
    type(coppice_rank_info), allocatable :: info(:)
    type(coppice_build_info) :: build
    integer :: status
    call coppice_context_info(context, info)
    call expect(size(info) == ranks, 'the number of ranks')
    call expect(coppice_text(info(ranks - 1)%scheduler) == 'eager', 'the scheduler')
    call coppice_get_build_info(build)
    call expect(index(coppice_text(build%starpu_version), '1.4') == 1, 'the version of StarPU')
    call expect(verify(coppice_version(), '0123456789.') == 0, 'the version')
    status = merge(COPPICE_READ_FAILED, COPPICE_OK, is_last_rank(context))
    call coppice_agree(context, status, 'no mesh')
    call expect_refusal(status, COPPICE_READ_FAILED, 'no mesh')
  end subroutine

  subroutine test_chain(context)
    type(coppice_context), intent(in) :: context
    type(coppice_chain) :: chain
    type(coppice_chain_info) :: info
    type(coppice_chain_step), allocatable :: steps(:)
    type(coppice_chain_cost) :: cost
    character(:), allocatable :: text
    integer :: status
    call coppice_chain_order(context, chain, [10, 2, 30, 1, 50], wants_subchains=.true.)
    call coppice_chain_get_info(chain, info)
    call expect(info%method == COPPICE_CHAIN_TABLE .and. info%cost%low == 580, 'the cost')
    call coppice_chain_get_order(chain, steps)
    call expect_equal(int([steps%left, steps%right]), [2, 1, 6, 3, 5, 4], 'the steps')
    call coppice_chain_parentheses(steps, text)
    call expect(text == '((A1 (A2 A3)) A4)', 'the order, not '//text)
    call coppice_chain_get_order(chain, steps, cost, first=2, count=3)
    call coppice_chain_parentheses(steps, text, first=2)
    call expect(text == '((A2 A3) A4)' .and. cost%low == 160, 'a sub-chain')
    call coppice_chain_get_order(chain, steps, first=3, count=9, status=status)
    call expect(status == COPPICE_INVALID_ARGUMENT .and. size(steps) == 0, 'a range past the end')
    call coppice_chain_free(chain)

    call coppice_chain_order(context, chain, [4, 4, 4]*1000000000_int64)
    call coppice_chain_get_order(chain, steps, cost)
    call expect(coppice_text(cost%decimal) == '64'//repeat('0', 27), 'a cost beyond 64 bits')
    call coppice_chain_free(chain)
  end subroutine

  ! Behind a resistance r, a load p has the voltage v with v (1 - v) = r p.
  elemental real(dp) function voltage_under(kw)
    real(dp), intent(in) :: kw
    voltage_under = (1 + sqrt(1 - 4*0.1_dp*kw/1000))/2
  end function

  ! The slack is bus 2 and feeds bus 3; bus 1 lies behind an open switch.
  subroutine test_loadflow(context)
    type(coppice_context), intent(in) :: context
    type(coppice_network) :: network
    type(coppice_loadflow) :: flow
    type(coppice_loadflow_info) :: info
    type(coppice_flow_summary) :: summaries(2)
    type(coppice_extremes) :: extremes(3)
    integer, allocatable :: parents(:), levels(:)
    real(dp), parameter :: kw(1, 2) = reshape([200, 900], [1, 2])
    complex(dp) :: voltages(3, 2), state(3)
    real(dp) :: currents(2, 2)
    logical :: has_results
    integer :: status
    has_results = coppice_context_rank(context) == 0
    if (has_results) then
      network = coppice_network(buses=3, base_mva=1, from=[2, 3], to=[3, 1], r_pu=[0.1_dp])
      network%kind = [COPPICE_LOAD_BUS, COPPICE_SLACK_BUS, COPPICE_LOAD_BUS]
      network%load_kw = [0, 0, 500]
      network%x_pu = [0, 0]
      network%is_open = [.false., .true.]
    end if
    call coppice_loadflow_create(context, flow, network, status=status)
    call expect_refusal(status, COPPICE_INVALID_ARGUMENT, 'r_pu has 1 elements, not 2')
    network%r_pu = [0.1_dp, 0.1_dp]
    call coppice_loadflow_create(context, flow, network, tolerance_pu=1e-12_dp)
    call coppice_loadflow_get_info(flow, info)
    call expect(info%unsupplied == 1, 'unsupplied buses')
    call coppice_loadflow_get_tree(flow, parents, levels)
    if (has_results) call expect_equal([parents, levels], [-1, -1, 2, -1, 0, 1], 'the tree')

    call coppice_loadflow_solve(flow, summaries, kw, kw_buses=[3], voltage_pu=voltages, &
                                current_pu=currents, bus_extremes=extremes)
    if (has_results) then
      call expect(all(near(real(voltages(3, :)), voltage_under(kw(1, :)))), 'voltages')
      call expect(all(near(currents(1, :), kw(1, :)/1000/voltage_under(kw(1, :)))), 'currents')
      call expect(all(summaries%lowest_bus == 3 .and. summaries%highest_bus == 2), 'summaries')
      call expect(near(extremes(3)%lowest, 0.9_dp), 'extremes')
    end if
    call coppice_loadflow_solve(flow, summaries(:1), scale=[1.8_dp], voltage_pu=state)
    call coppice_loadflow_solve(flow, summaries(2:), [0.0_dp, 0.0_dp, 900.0_dp], voltage_pu=state, &
                                warm_start=.true.)
    if (has_results) then
      call expect(all(near(summaries%lowest_pu, 0.9_dp)), 'one scenario')
      call expect(summaries(2)%iterations < summaries(1)%iterations, 'a warm start')
    end if
    call coppice_loadflow_solve(flow, summaries, voltage_pu=state, status=status)
    call expect_refusal(status, COPPICE_INVALID_ARGUMENT, 'voltage_pu must have the shape (3, 2)')
    call coppice_loadflow_free(flow)
    call test_reactive_limits(context)
  end subroutine

  ! To hold 1 pu, the first generator would have to give 1,490 kvar. The second is off.
  subroutine test_reactive_limits(context)
    type(coppice_context), intent(in) :: context
    type(coppice_network) :: network
    type(coppice_loadflow) :: flow
    type(coppice_flow_summary) :: summaries(2)
    real(dp) :: kvar(2, 2)
    integer(int32) :: at_limit(2, 2)
    integer :: run
    network = coppice_network(buses=2, base_mva=1, from=[1], to=[2], r_pu=[0.05_dp], x_pu=[0.05_dp])
    network%kind = [COPPICE_SLACK_BUS, COPPICE_VOLTAGE_BUS]
    network%load_kw = [0, 900]
    network%load_kvar = [0, 500]
    network%generator_bus = [2, 2]
    network%generator_highest_kvar = [50, 9000]
    network%generator_is_off = [.false., .true.]
    do run = 1, 2
      call coppice_loadflow_create(context, flow, network, ignores_reactive_limits=run == 2)
      call coppice_loadflow_solve(flow, summaries(run:run), generator_kvar=kvar(:, run), &
                                  generator_at_limit=at_limit(:, run))
      call coppice_loadflow_free(flow)
    end do
    if (coppice_context_rank(context) /= 0) return
    call expect(all(abs(summaries%lowest_pu - [0.92688_dp, 1.0_dp]) < 1e-5_dp), 'limited voltages')
    call expect(near(kvar(1, 1), 50.0_dp) .and. kvar(1, 2) > 1400, 'kvar of generators')
    call expect_equal(int([at_limit]), [1, 0, 0, 0], 'generators at a limit')
  end subroutine
end module
