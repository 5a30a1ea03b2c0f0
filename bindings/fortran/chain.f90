! The cheapest order of a chain, whose matrix i is dimensions(i) x dimensions(i + 1). In an order of
! n matrices, an operand up to n is that matrix, and any other is the result of step `operand - n`.
module coppice_f_chain
  use coppice_f_arguments
  use coppice_f_context
  implicit none
  private
  public :: coppice_chain_order, coppice_chain_free, coppice_chain_get_info, &
            coppice_chain_get_order, coppice_chain_parentheses

  type, public :: coppice_chain
    type(c_ptr) :: handle = c_null_ptr
  end type

  interface coppice_chain_order
    module procedure order_32, order_64
  end interface

contains

  subroutine order_32(context, chain, dimensions, method, wants_subchains, status)
    type(coppice_context), intent(in) :: context
    type(coppice_chain), intent(out) :: chain
    integer(c_int32_t), intent(in) :: dimensions(:)
    integer, intent(in), optional :: method
    logical, intent(in), optional :: wants_subchains
    integer, intent(out), optional :: status
    call order_64(context, chain, int(dimensions, c_int64_t), method, wants_subchains, status)
  end subroutine

  subroutine order_64(context, chain, dimensions, method, wants_subchains, status)
    type(coppice_context), intent(in) :: context
    type(coppice_chain), intent(out) :: chain
    integer(c_int64_t), intent(in) :: dimensions(:)
    integer, intent(in), optional :: method
    logical, intent(in), optional :: wants_subchains
    integer, intent(out), optional :: status
    type(c_chain_options) :: options
    options = c_chain_options(c_sizeof(options), or_zero(method), flag(wants_subchains))
    call report(c_chain_order(context%handle, length(dimensions) - 1, dimensions, options, &
                              chain%handle), status)
  end subroutine

  subroutine coppice_chain_free(chain)
    type(coppice_chain), intent(inout) :: chain
    call c_chain_free(chain%handle)
    chain = coppice_chain()
  end subroutine

  subroutine coppice_chain_get_info(chain, info, status)
    type(coppice_chain), intent(in) :: chain
    type(coppice_chain_info), intent(out) :: info
    integer, intent(out), optional :: status
    info%size = c_sizeof(info)
    call report(c_chain_get_info(chain%handle, info), status)
  end subroutine

  ! Of the `count` matrices from `first` on, by default all. Every rank passes the same range.
  subroutine coppice_chain_get_order(chain, steps, cost, first, count, status)
    type(coppice_chain), intent(in) :: chain
    type(coppice_chain_step), allocatable, intent(out) :: steps(:)
    type(coppice_chain_cost), intent(out), optional :: cost
    integer, intent(in), optional :: first, count
    integer, intent(out), optional :: status
    type(coppice_chain_info) :: info
    type(coppice_chain_cost) :: least
    integer(c_int64_t) :: matrices
    integer(c_int) :: code
    call coppice_chain_get_info(chain, info, status)
    matrices = info%matrices - from_zero(first)
    if (present(count)) matrices = count
    allocate (steps(info%matrices - 1))
    code = c_chain_get_order(chain%handle, from_zero(first), matrices, least, steps)
    if (code /= COPPICE_OK) matrices = 1
    steps = steps(:max(min(matrices, info%matrices) - 1, 0_c_int64_t))
    steps%left = steps%left + 1
    steps%right = steps%right + 1
    if (present(cost)) cost = least
    call report(code, status)
  end subroutine

  ! Such as "((A1 A2) A3)"; the first matrix is number `first`.
  subroutine coppice_chain_parentheses(steps, text, first, status)
    type(coppice_chain_step), intent(in) :: steps(:)
    character(:), allocatable, intent(out) :: text
    integer, intent(in), optional :: first
    integer, intent(out), optional :: status
    type(coppice_chain_step), allocatable :: from_0(:)
    type(c_ptr) :: line
    integer(c_int) :: code
    allocate (from_0(size(steps)))
    from_0%left = steps%left - 1
    from_0%right = steps%right - 1
    line = c_null_ptr
    code = c_chain_parentheses(length(steps) + 1, from_0, from_zero(first) + 1, line)
    text = ''
    if (code == COPPICE_OK) text = from_c(line)
    call c_free(line)
    call report(code, status)
  end subroutine
end module
