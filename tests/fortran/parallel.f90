! The suite on a communicator of all ranks but the first, in reverse order.
program parallel
  use mpi_f08
  use suite
  implicit none
  type(MPI_Comm) :: others
  type(coppice_context) :: context
  integer :: provided, rank, ranks, status

  call MPI_Init_thread(MPI_THREAD_SERIALIZED, provided)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)
  call MPI_Comm_split(MPI_COMM_WORLD, merge(MPI_UNDEFINED, 1, rank == 0), -rank, others)
  if (rank == 0) then
    call coppice_context_create(context, others%MPI_VAL, status=status)
    call expect_refusal(status, COPPICE_INVALID_ARGUMENT, 'MPI_COMM_NULL')
  else
    call test_all(ranks - 1, others%MPI_VAL)
    call MPI_Comm_free(others)
  end if
  call MPI_Finalize()
end program
