# The targets for MSBuild travel inside the binary, as a raw string.
file(READ heaplight.targets targets)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS heaplight.targets)
string(CONCAT literal "R\"xml(" "${targets}" ")xml\"\n")
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/runners/dotnet/building/heaplight.targets.inc
     CONTENT "@literal@" @ONLY)

heaplight_library(
  dotnet_building
  SOURCES build.cpp build_errors.cpp compiler_server.cpp inputs.cpp projects.cpp report.cpp sdk.cpp target.cpp
  LINKS heaplight_storage heaplight_text nlohmann_json::nlohmann_json Boost::headers)
