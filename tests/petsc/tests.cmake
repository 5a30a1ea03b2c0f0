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
# Factors on one rank, on pairs and on all, alive at once.
coppice_test(NAME petsc.nested.4_ranks INSTALLED RANKS 4 LABELS petsc
  COMMAND env "LD_PRELOAD=${plug_in}" "${program}" -dll_append "${plug_in}"
  -case never_destroyed -factors 3 -ksp_type preonly
  -pc_type composite -pc_composite_type multiplicative -pc_composite_pcs bjacobi,redundant,cholesky
  -sub_0_sub_pc_type cholesky -sub_0_sub_pc_factor_mat_solver_type coppice
  -sub_1_pc_redundant_number 2 -sub_1_redundant_pc_type cholesky
  -sub_1_redundant_pc_factor_mat_solver_type coppice -sub_2_pc_factor_mat_solver_type coppice)
coppice_test(NAME petsc.messages INSTALLED LABELS petsc mpi
  COMMAND bash "${SOURCE_DIR}/tests/petsc/messages.sh" "${MPIEXEC}" "${program}" "${plug_in}")
