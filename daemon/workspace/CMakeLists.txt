heaplight_library(
  workspace
  SOURCES documents.cpp
          output_buffer.cpp
          profile_source.cpp
          recording.cpp
          run.cpp
          run_cache.cpp
          runs.cpp
          tests.cpp
  LINKS heaplight_formats heaplight_runners heaplight_views Threads::Threads)
