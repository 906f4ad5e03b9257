add_library(
  heaplight_dotnet_agent MODULE
  callbacks.cpp
  code_map.cpp
  descriptions.cpp
  forced_collections.cpp
  handler_search.cpp
  live_objects.cpp
  metadata.cpp
  prolog.cpp
  runtime.cpp
  silent_allocator.cpp
  stack_owners.cpp
  survivors.cpp
  test_hooks.cpp
  test_window.cpp
  thread_state.cpp
  timekeeper.cpp
  tracker.cpp)
target_link_libraries(heaplight_dotnet_agent PRIVATE heaplight_counting_agent Threads::Threads)

# The agent is optimized in every configuration. The runtime must not unload it while its thread lives.
target_compile_options(heaplight_dotnet_agent PRIVATE -O2 -fno-rtti -fno-plt -fno-sanitize=all -U_GLIBCXX_ASSERTIONS)
target_link_options(heaplight_dotnet_agent PRIVATE -fno-sanitize=all LINKER:--as-needed,-z,now,-z,defs,-z,nodelete)
# One batch puts the whole hot path into the callback.
set_target_properties(
  heaplight_dotnet_agent
  PROPERTIES CXX_VISIBILITY_PRESET hidden
             VISIBILITY_INLINES_HIDDEN ON
             UNITY_BUILD ${HEAPLIGHT_UNITY}
             UNITY_BUILD_BATCH_SIZE 0
             LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${HEAPLIGHT_AGENT_DIR})
# The linter looks for its settings above the batch.
configure_file(.clang-tidy .clang-tidy COPYONLY)

install(TARGETS heaplight_dotnet_agent LIBRARY DESTINATION ${HEAPLIGHT_AGENT_DIR})
