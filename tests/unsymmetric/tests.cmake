include("${SOURCE_DIR}/tests/indefinite/layouts.cmake")
solver_tests(unsymmetric 3000 fixed_rows)

set(suite unsymmetric)
solver_test(real_singular.ranks2 GROUPS real_singular RANKS 2)
if(HAVE_CUDA)
  solver_test(gpu.real_singular GPU GROUPS real_singular)
endif()
solver_test(fixed_rows.ranks3 GROUPS fixed_rows DRAWS 4 RANKS 3)

# The usual scalings feign a null pivot in the first, and the fitted one does in the second.
seed_test(third_opinion random 702731 717270)

# The matching's scales are needlessly wide, and hide that b is outside the range.
seed_test(range random 1214313)

coppice_test(NAME unsymmetric.plans ENV STARPU_NCUDA=0
             COMMAND "${BUILD_DIR}/tests/unsymmetric/plans" --draws 200 plans)
