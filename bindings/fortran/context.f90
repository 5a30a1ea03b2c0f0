! Contexts, statuses and versions.
module coppice_f_context
  use coppice_f_arguments
  implicit none
  private
  public :: coppice_context_create, coppice_context_free, coppice_context_rank, &
            coppice_context_ranks, coppice_context_info, coppice_begin, coppice_end, &
            coppice_agree, coppice_write_trace, coppice_write_dag, coppice_status_name, &
            coppice_last_message, coppice_version, coppice_get_build_info, coppice_text, &
            coppice_log_procedure

  abstract interface
    subroutine coppice_log_procedure(message)
      character(*), intent(in) :: message
    end subroutine
  end interface

  type :: logger
    procedure(coppice_log_procedure), pointer, nopass :: log => null()
  end type

  ! In every object, `handle` is the pointer that C code takes.
  type, public :: coppice_context
    type(c_ptr) :: handle = c_null_ptr
    type(logger), pointer, private :: logger => null()
  end type

contains

  ! `communicator` is a handle of `use mpi`, or the MPI_VAL of one of `use mpi_f08`.
  subroutine coppice_context_create(context, communicator, scheduler, cpu_workers, gpus, &
                                    gpu_memory, reproducible, trace, host_started_starpu_mpi, &
                                    log, status)
    type(coppice_context), intent(out) :: context
    integer, intent(in), optional :: communicator, cpu_workers, gpus
    character(*), intent(in), optional :: scheduler
    integer(c_int64_t), intent(in), optional :: gpu_memory
    logical, intent(in), optional :: reproducible, trace, host_started_starpu_mpi
    procedure(coppice_log_procedure), optional :: log
    integer, intent(out), optional :: status
    type(c_context_options) :: options
    character(kind=c_char), allocatable, target :: policy(:)
    integer(c_int) :: code
    options = c_context_options(c_sizeof(options), cpu_workers=or_zero(cpu_workers), &
                                gpus=or_zero(gpus), reproducible=flag(reproducible), &
                                trace=flag(trace), &
                                host_started_starpu_mpi=flag(host_started_starpu_mpi))
    if (present(gpu_memory)) options%gpu_memory = gpu_memory
    if (present(scheduler)) then
      policy = transfer(trim(scheduler)//c_null_char, [c_null_char])
      options%scheduler = c_loc(policy)
    end if
    if (present(log)) then
      allocate (context%logger)
      context%logger%log => log
      options%log = c_funloc(forward_warning)
      options%log_data = c_loc(context%logger)
    end if

    if (present(communicator)) then
      code = c_context_create_fortran(int(communicator, c_int), options, context%handle)
    else
      code = c_context_create(options, context%handle)
    end if
    if (code /= COPPICE_OK .and. present(log)) deallocate (context%logger)
    call report(code, status)
  end subroutine

  subroutine forward_warning(message, data) bind(c, name='')
    type(c_ptr), value :: message, data
    type(logger), pointer :: receiver
    call c_f_pointer(data, receiver)
    call receiver%log(from_c(message))
  end subroutine

  subroutine coppice_context_free(context)
    type(coppice_context), intent(inout) :: context
    call c_context_free(context%handle)
    context%handle = c_null_ptr
    if (associated(context%logger)) deallocate (context%logger)
  end subroutine

  ! From 0, as in MPI.
  integer function coppice_context_rank(context)
    type(coppice_context), intent(in) :: context
    coppice_context_rank = c_context_rank(context%handle)
  end function

  integer function coppice_context_ranks(context)
    type(coppice_context), intent(in) :: context
    coppice_context_ranks = c_context_ranks(context%handle)
  end function

  ! `ranks` is indexed by rank, from 0.
  subroutine coppice_context_info(context, ranks, status)
    type(coppice_context), intent(in) :: context
    type(coppice_rank_info), allocatable, intent(out) :: ranks(:)
    integer, intent(out), optional :: status
    allocate (ranks(0:coppice_context_ranks(context) - 1))
    ranks%size = c_sizeof(coppice_rank_info())
    call report(c_context_info(context%handle, ranks), status)
  end subroutine

  subroutine coppice_begin(context, status)
    type(coppice_context), intent(in) :: context
    integer, intent(out), optional :: status
    call report(c_begin(context%handle), status)
  end subroutine

  subroutine coppice_end(context, status)
    type(coppice_context), intent(in) :: context
    integer, intent(out), optional :: status
    call report(c_end(context%handle), status)
  end subroutine

  ! `message` is the cause of a failure of the program's own.
  subroutine coppice_agree(context, status, message)
    type(coppice_context), intent(in) :: context
    integer, intent(inout) :: status
    character(*), intent(in), optional :: message
    if (present(message) .and. status /= COPPICE_OK) then
      call c_set_last_message(trim(message)//c_null_char)
    end if
    status = c_agree(context%handle, int(status, c_int))
  end subroutine

  subroutine coppice_write_trace(context, path, status)
    type(coppice_context), intent(in) :: context
    character(*), intent(in) :: path
    integer, intent(out), optional :: status
    call report(c_write_trace(context%handle, trim(path)//c_null_char), status)
  end subroutine

  subroutine coppice_write_dag(context, path, status)
    type(coppice_context), intent(in) :: context
    character(*), intent(in) :: path
    integer, intent(out), optional :: status
    call report(c_write_dag(context%handle, trim(path)//c_null_char), status)
  end subroutine

  function coppice_status_name(status) result(name)
    integer, intent(in) :: status
    character(:), allocatable :: name
    name = from_c(c_status_name(int(status, c_int)))
  end function

  function coppice_last_message() result(message)
    character(:), allocatable :: message
    message = from_c(c_last_message())
  end function

  function coppice_version() result(version)
    character(:), allocatable :: version
    version = from_c(c_version())
  end function

  subroutine coppice_get_build_info(info, status)
    type(coppice_build_info), intent(out) :: info
    integer, intent(out), optional :: status
    info%size = c_sizeof(info)
    call report(c_get_build_info(info), status)
  end subroutine

  ! A field of characters, such as a rank's `host` or a cost's `decimal`, as a string.
  pure function coppice_text(field) result(text)
    character(kind=c_char), intent(in) :: field(:)
    character(:), allocatable :: text
    text = transfer(field, repeat(' ', size(field)))//c_null_char
    text = text(:index(text, c_null_char) - 1)
  end function
end module
