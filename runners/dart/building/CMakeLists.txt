# The agent's source goes into the binary, as a list of {name, text}.
file(GLOB agent_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/../agent ../agent/*.dart)
set(agent_source "")
foreach(name IN LISTS agent_files)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ../agent/${name})
  file(READ ../agent/${name} text)
  string(APPEND agent_source "AgentFile{\"${name}\", R\"dart(${text})dart\"},\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/runners/dart/agent_files.inc CONTENT "@agent_source@" @ONLY)

heaplight_library(
  dart_building
  SOURCES compile_error.cpp kernel.cpp packages.cpp target.cpp
  LINKS heaplight_process heaplight_storage nlohmann_json::nlohmann_json)
