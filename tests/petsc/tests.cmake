if(NOT HAVE_PETSC)
  coppice_test(NAME petsc.absent LABELS petsc
    COMMAND sh -c "echo 'skipped: configure found no PETSc for the plug-in' && exit 77")
  return()
endif()

set(plug_in "${INSTALLED_DIR}/lib/libcoppice_petsc.so")
set(program "${BUILD_DIR}/tests/petsc/program")
set(options -dll_append "${plug_in}" -ksp_type preonly -pc_type cholesky
  -pc_factor_mat_solver_type coppice)
set(preloaded env "LD_PRELOAD=${plug_in}" "${program}" ${options})

coppice_test(NAME petsc.aij INSTALLED LABELS petsc COMMAND "${program}" ${options} -malloc_debug)
coppice_test(NAME petsc.sbaij INSTALLED LABELS petsc
  COMMAND "${program}" ${options} -mat_type sbaij -mat_block_size 3)
coppice_test(NAME petsc.aij.3_ranks INSTALLED RANKS 3 LABELS petsc COMMAND ${preloaded})
coppice_test(NAME petsc.sbaij.2_ranks INSTALLED RANKS 2 LABELS petsc
  COMMAND ${preloaded} -mat_type sbaij)
coppice_test(NAME petsc.baij_on_one_of.2_ranks INSTALLED RANKS 2 LABELS petsc
  COMMAND ${preloaded} -mat_type baij -mat_block_size 2 -lopsided)
coppice_test(NAME petsc.messages INSTALLED LABELS petsc mpi
  COMMAND bash "${SOURCE_DIR}/tests/petsc/messages.sh" "${MPIEXEC}" "${program}" "${plug_in}")
