set(here "${SOURCE_DIR}/tests/build")

coppice_test(NAME build.installed TIMEOUT 900 LABELS build
  COMMAND bash "${here}/installed.sh" "${BUILD_DIR}" "${INSTALLED_DIR}")
set_tests_properties(build.installed PROPERTIES FIXTURES_SETUP installed)

coppice_test(NAME build.exports LABELS build COMMAND bash "${here}/exports.sh" "${BUILD_DIR}")
coppice_test(NAME build.install LABELS build COMMAND bash "${here}/install.sh" "${BUILD_DIR}")
# Two runs of make must not share a build folder.
set_tests_properties(build.installed build.install PROPERTIES RESOURCE_LOCK make)

foreach(script headers cmake man reference)
  coppice_test(NAME build.${script} INSTALLED LABELS build COMMAND bash "${here}/${script}.sh")
endforeach()
if(HAVE_MPI)
  coppice_test(NAME build.mpi_init INSTALLED LABELS build mpi ENV STARPU_NCUDA=0 STARPU_NCPU=1
    COMMAND bash "${here}/mpi-init.sh")
endif()

# These do not depend on how this build was configured.
coppice_test(NAME build.configure TIMEOUT 300 LABELS setup
  COMMAND bash "${here}/configure.sh" "${BUILD_DIR}")
coppice_test(NAME build.quickstart LABELS setup COMMAND bash "${here}/quickstart.sh")
coppice_test(NAME build.layers LABELS setup COMMAND bash "${here}/layers.sh")
