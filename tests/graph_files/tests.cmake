set(files_suite "${BUILD_DIR}/tests/graph_files/suite")
coppice_test(NAME graph_files.lws LABELS formats ENV STARPU_NCUDA=0
  COMMAND ${files_suite} --draws 30 dialects random writing)
coppice_test(NAME graph_files.dmdas LABELS formats ENV STARPU_NCUDA=0 STARPU_SCHED=dmdas
  COMMAND ${files_suite} --draws 6 random)
coppice_test(NAME graph_files.ranks3 RANKS 3 LABELS formats ENV STARPU_NCUDA=0
  COMMAND ${files_suite} --draws 6 dialects random writing)
