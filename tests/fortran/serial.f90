! The suite without MPI. With an argument, a failure whose status nobody asks for.
program serial
  use suite
  implicit none
  type(coppice_context) :: context
  integer :: status

  if (command_argument_count() > 0) call coppice_context_create(context, scheduler='absent')
  call coppice_context_create(context, communicator=0, status=status)
  call expect(status /= COPPICE_OK, 'a communicator without MPI')
  call expect(index(coppice_last_message(), 'MPI') > 0, 'its message')
  call test_all(1)
end program
