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
seed_test(range wild 19799 4205204 4209971)

# The matching's scales feign a small singular value, which spoils x or the determinant.
seed_test(feigned_value wild 10104 12313 12489 14401)

# The fitted scales leave a larger one, but a factor that has grown.
seed_test(feigned_value random 12339)

# A null vector has zeros, which must not keep the rounding of the other rows.
seed_test(null_vector wild 13363 23593)

coppice_test(NAME unsymmetric.plans ENV STARPU_NCUDA=0
             COMMAND "${BUILD_DIR}/tests/unsymmetric/plans" --draws 200 plans)
