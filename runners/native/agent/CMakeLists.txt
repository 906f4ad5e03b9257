add_library(
  heaplight_agent MODULE
  allocator_probe.cpp
  child_environment.cpp
  clock.cpp
  code_map.cpp
  full_unwinder.cpp
  live_heap.cpp
  loaded_module.cpp
  loader_hooks.cpp
  malloc_hooks.cpp
  new_hooks.cpp
  next_allocator.cpp
  no_runtime.cpp
  process_state.cpp
  start_up.cpp
  test_scope.cpp
  tracker.cpp)
add_subdirectory(frameworks)
add_subdirectory(leaks)
target_link_libraries(heaplight_agent PRIVATE heaplight_counting_agent ${CMAKE_DL_LIBS} Threads::Threads)

# The agent is optimized in every configuration, and must need no C++ runtime.
target_compile_options(heaplight_agent PRIVATE -O2 -fno-rtti -fno-plt -fno-sanitize=all -fsized-deallocation
                                               -U_GLIBCXX_ASSERTIONS -fno-stack-protector -fno-tree-vectorize)
target_link_options(heaplight_agent PRIVATE -fno-sanitize=all LINKER:--as-needed,-z,now,-z,defs
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(
  heaplight_agent
  PROPERTIES CXX_VISIBILITY_PRESET hidden
             LINKER_LANGUAGE C
             LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map
             LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${HEAPLIGHT_AGENT_DIR})

set_source_files_properties(no_runtime.cpp PROPERTIES COMPILE_OPTIONS -fno-lto)

# One optimization unit puts the whole hot path into the hook.
include(CheckIPOSupported)
check_ipo_supported(RESULT can_optimize_whole LANGUAGES C CXX)
set_target_properties(heaplight_agent PROPERTIES INTERPROCEDURAL_OPTIMIZATION ${can_optimize_whole})

install(TARGETS heaplight_agent LIBRARY DESTINATION ${HEAPLIGHT_AGENT_DIR})
