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

set(indefinite env "LD_PRELOAD=${plug_in}" "${BUILD_DIR}/tests/petsc/indefinite" ${options})
coppice_test(NAME petsc.indefinite INSTALLED LABELS petsc COMMAND ${indefinite} -malloc_debug)
coppice_test(NAME petsc.indefinite.3_ranks INSTALLED RANKS 3 LABELS petsc COMMAND ${indefinite})
coppice_test(NAME petsc.indefinite.sbaij.2_ranks INSTALLED RANKS 2 LABELS petsc
  COMMAND ${indefinite} -mat_type sbaij)

set(unsymmetric env "LD_PRELOAD=${plug_in}" "${BUILD_DIR}/tests/petsc/unsymmetric"
  -dll_append "${plug_in}" -ksp_type preonly -pc_type lu -pc_factor_mat_solver_type coppice)
coppice_test(NAME petsc.lu INSTALLED LABELS petsc COMMAND ${unsymmetric} -malloc_debug)
coppice_test(NAME petsc.lu.3_ranks INSTALLED RANKS 3 LABELS petsc COMMAND ${unsymmetric})

set(complex env "LD_PRELOAD=${plug_in}" "${BUILD_DIR}/tests/petsc/complex" ${options})
coppice_test(NAME petsc.complex INSTALLED LABELS petsc COMMAND ${complex} -malloc_debug)
coppice_test(NAME petsc.complex.2_ranks INSTALLED RANKS 2 LABELS petsc COMMAND ${complex})

set(gamg env "LD_PRELOAD=${plug_in}" "${BUILD_DIR}/tests/petsc/indefinite" -dll_append "${plug_in}"
  -multigrid -ksp_type cg -pc_type gamg)
set(on_one -mg_coarse_sub_pc_type cholesky -mg_coarse_sub_pc_factor_mat_solver_type coppice)
coppice_test(NAME petsc.gamg INSTALLED LABELS petsc COMMAND ${gamg} ${on_one})
coppice_test(NAME petsc.gamg.lu INSTALLED LABELS petsc
  COMMAND ${gamg} -mg_coarse_sub_pc_factor_mat_solver_type coppice -largest 60)
# A coarse matrix of one row is nothing but rounding.
coppice_test(NAME petsc.gamg.tiny INSTALLED LABELS petsc
  COMMAND ${gamg} ${on_one} -pc_gamg_coarse_eq_limit 2 -largest 60)
coppice_test(NAME petsc.gamg.shifted.2_ranks INSTALLED RANKS 2 LABELS petsc
  COMMAND ${gamg} ${on_one} -mg_coarse_sub_pc_factor_shift_type inblocks -growth 1)
coppice_test(NAME petsc.gamg.3_ranks INSTALLED RANKS 3 LABELS petsc
  COMMAND ${gamg} -pc_gamg_use_parallel_coarse_grid_solver -pc_gamg_coarse_eq_limit 1000
  -mg_coarse_pc_type cholesky -mg_coarse_pc_factor_mat_solver_type coppice -growth 1)

coppice_test(NAME petsc.messages INSTALLED LABELS petsc mpi
  COMMAND bash "${SOURCE_DIR}/tests/petsc/messages.sh" "${MPIEXEC}" "${program}" "${plug_in}")
