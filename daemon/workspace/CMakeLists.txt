heaplight_library(
  workspace
  SOURCES documents.cpp
          output_buffer.cpp
          profile_source.cpp
          recording.cpp
          run.cpp
          run_cache.cpp
          runs.cpp
          settings.cpp
          tests.cpp
  LINKS heaplight_formats heaplight_runners heaplight_views Threads::Threads)
target_link_libraries(heaplight_workspace PRIVATE tomlplusplus::tomlplusplus)

add_subdirectory(imports)
