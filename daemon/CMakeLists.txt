heaplight_library(
  profile
  SOURCES profile/builder.cpp profile/call_tree.cpp profile/profile.cpp profile/short_name.cpp profile/user_code.cpp
  LINKS heaplight_run_file)

heaplight_library(
  views
  SOURCES views/figures.cpp
          views/flame.cpp
          views/function_lookup.cpp
          views/method_list.cpp
          views/selection.cpp
          views/summary.cpp
          views/tree.cpp
  LINKS heaplight_profile heaplight_text)

heaplight_library(formats SOURCES formats/folded.cpp LINKS heaplight_profile heaplight_text)

heaplight_library(
  workspace
  SOURCES workspace/documents.cpp
          workspace/output_buffer.cpp
          workspace/recording.cpp
          workspace/run.cpp
          workspace/run_cache.cpp
          workspace/runs.cpp
          workspace/tests.cpp
  LINKS heaplight_formats heaplight_runners heaplight_views Threads::Threads)

heaplight_library(
  rpc
  SOURCES rpc/event_loop.cpp
          rpc/lsp.cpp
          rpc/reply.cpp
          rpc/router.cpp
          rpc/run_messages.cpp
          rpc/run_reporter.cpp
          rpc/server.cpp
          rpc/transport.cpp
          rpc/uri.cpp
  LINKS heaplight_messages heaplight_workspace Boost::headers)

add_executable(
  heaplight
  cli/console.cpp
  cli/main.cpp
  cli/options.cpp
  cli/profiling.cpp
  cli/report.cpp
  cli/signals.cpp
  cli/summary_text.cpp
  cli/terminal_host.cpp
  cli/text_table.cpp
  cli/view_text.cpp)
target_link_libraries(heaplight PRIVATE heaplight_rpc CLI11::CLI11)
set_target_properties(heaplight PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set_property(SOURCE cli/main.cpp cli/options.cpp PROPERTY COMPILE_DEFINITIONS HEAPLIGHT_VERSION="${PROJECT_VERSION}")
# It runs once, and optimizing CLI11 would make it the slowest file to compile.
set_property(SOURCE cli/options.cpp PROPERTY COMPILE_OPTIONS -O0)
install(TARGETS heaplight RUNTIME DESTINATION bin)
