foreach(program boeing checker complex generate lookalikes market numbers petsc public_data rmat
        signatures source triplet_table vectors write)
  coppice_test(NAME formats.${program} TIMEOUT 60 LABELS formats
    COMMAND "${BUILD_DIR}/tests/formats/${program}")
endforeach()

coppice_test(NAME formats.comma_locale TIMEOUT 60 LABELS formats ENV STARPU_NCUDA=0
  COMMAND sh "${SOURCE_DIR}/tests/formats/comma-locale.sh" "${BUILD_DIR}/tests/formats/write"
          "${BUILD_DIR}/tests/formats/host_locale")
