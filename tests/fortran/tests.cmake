set(here "${SOURCE_DIR}/tests/fortran")

coppice_test(NAME fortran.mirrors INSTALLED LABELS fortran COMMAND python3 -B "${here}/mirrors.py")
# The module follows a program whose default integers are wide.
coppice_test(NAME fortran.serial INSTALLED LABELS fortran
  COMMAND bash "${here}/run.sh" serial -fdefault-integer-8)
if(HAVE_MPI)
  coppice_test(NAME fortran.2_of_3_ranks INSTALLED LABELS fortran mpi ENV STARPU_NCPU=2
    COMMAND bash "${here}/run.sh" parallel)
endif()
if(HAVE_CUDA)
  coppice_test(NAME fortran.device INSTALLED LABELS fortran gpu
    COMMAND bash "${here}/run.sh" device ${CUDA_FLAGS})
endif()
