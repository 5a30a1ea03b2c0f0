set(here "${SOURCE_DIR}/tests/build")

coppice_test(NAME build.exports LABELS build COMMAND bash "${here}/exports.sh" "${BUILD_DIR}")
coppice_test(NAME build.install LABELS build COMMAND bash "${here}/install.sh" "${BUILD_DIR}")

# These do not depend on how this build was configured.
coppice_test(NAME build.configure TIMEOUT 300 LABELS setup
  COMMAND bash "${here}/configure.sh" "${BUILD_DIR}")
coppice_test(NAME build.quickstart LABELS setup COMMAND bash "${here}/quickstart.sh")
coppice_test(NAME build.layers LABELS setup COMMAND bash "${here}/layers.sh")
