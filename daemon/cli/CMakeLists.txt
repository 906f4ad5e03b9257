add_executable(
  heaplight
  console.cpp
  export.cpp
  list.cpp
  main.cpp
  memory_exhaustion.cpp
  merge.cpp
  monitor.cpp
  options.cpp
  place.cpp
  profiling.cpp
  signals.cpp
  terminal_host.cpp
  text_table.cpp
  view.cpp)
target_link_libraries(heaplight PRIVATE heaplight_rpc CLI11::CLI11)
set_target_properties(heaplight PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
                                           UNITY_BUILD ${HEAPLIGHT_UNITY})
set_property(SOURCE main.cpp options.cpp PROPERTY COMPILE_DEFINITIONS HEAPLIGHT_VERSION="${PROJECT_VERSION}")
# It runs once, and optimizing CLI11 would make it the slowest file to compile.
set_property(SOURCE options.cpp PROPERTY COMPILE_OPTIONS -O0)

add_subdirectory(batch)
add_subdirectory(report)
add_subdirectory(shell)
