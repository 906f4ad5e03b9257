# The agent's source goes into the binary, as a list of {name, text}.
file(GLOB_RECURSE agent_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/../agent ../agent/*.go)
set(agent_source "")
foreach(name IN LISTS agent_files)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ../agent/${name})
  file(READ ../agent/${name} text)
  string(APPEND agent_source "AgentFile{\"${name}\", R\"go(${text})go\"},\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/runners/go/agent_files.inc CONTENT "@agent_source@" @ONLY)

heaplight_library(
  go_recording
  SOURCES agent_link.cpp
          catalog.cpp
          code_roles.cpp
          heap_counts.cpp
          hooks.cpp
          instrumentation.cpp
          recording.cpp
          timeline.cpp
          trace_line.cpp
  LINKS heaplight_go_analysis heaplight_go_source heaplight_process heaplight_records heaplight_storage)
