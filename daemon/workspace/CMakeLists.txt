heaplight_library(
  workspace
  SOURCES attachment.cpp
          counter_census.cpp
          disassembler.cpp
          documents.cpp
          output_buffer.cpp
          pending_inquiry.cpp
          profile_source.cpp
          recording.cpp
          run.cpp
          run_cache.cpp
          run_keeping.cpp
          runs.cpp
          settings.cpp
          source_files.cpp
          tests.cpp
          timeout.cpp
          view_context.cpp
  LINKS heaplight_formats heaplight_runners heaplight_views Threads::Threads)
target_link_libraries(heaplight_workspace PRIVATE heaplight_native_symbols PkgConfig::Capstone tomlplusplus::tomlplusplus)

add_subdirectory(imports)
add_subdirectory(monitor)
add_subdirectory(settings)
add_subdirectory(budgets)
add_subdirectory(editing)
add_subdirectory(history)
