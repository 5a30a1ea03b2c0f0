set(here "${SOURCE_DIR}/tests/python")
set(site "${BUILD_DIR}/Testing/python")

coppice_test(NAME python.installed LABELS python COMMAND bash "${here}/install.sh" "${site}")
set_tests_properties(python.installed PROPERTIES FIXTURES_SETUP python_package)

# python_test(NAME name NEEDS "module..." [RANKS count] [LABELS label...] RUN argument...)
function(python_test)
  cmake_parse_arguments(PARSE_ARGV 0 PYTHON "" "NAME;NEEDS" "RUN")
  if("RANKS" IN_LIST PYTHON_UNPARSED_ARGUMENTS AND NOT HAVE_MPI)
    return()
  endif()
  coppice_test(NAME python.${PYTHON_NAME} INSTALLED TIMEOUT 300 LABELS python
    ${PYTHON_UNPARSED_ARGUMENTS}
    COMMAND bash "${here}/run.sh" "${site}" "${PYTHON_NEEDS}" ${PYTHON_RUN})
  set_tests_properties(python.${PYTHON_NAME} PROPERTIES FIXTURES_REQUIRED "installed;python_package")
endfunction()

set(pytest -m pytest -q -p no:cacheprovider -W error --rootdir "${here}")
python_test(NAME example NEEDS scipy RUN "${SOURCE_DIR}/examples/network.py")
python_test(NAME package NEEDS pytest RUN ${pytest} "${here}/test_abi.py" "${here}/test_solvers.py"
  "${here}/test_indefinite.py" "${here}/test_unsymmetric.py" "${here}/test_iterative.py"
  "${here}/test_complex.py" "${here}/test_linalg.py"
  "${here}/test_graphs.py" "${here}/test_chain.py" "${here}/test_loadflow.py"
  "${here}/test_arrays.py" "${here}/test_lifetime.py")
python_test(NAME cupy NEEDS "pytest cupy" LABELS gpu RUN ${pytest} "${here}/test_cupy.py")
python_test(NAME 2_ranks NEEDS "pytest mpi4py" RANKS 2 RUN ${pytest} "${here}/test_ranks.py")
if(HAVE_MPI)
  python_test(NAME endings NEEDS "pytest mpi4py" LABELS mpi RUN ${pytest} "${here}/test_endings.py")
endif()
