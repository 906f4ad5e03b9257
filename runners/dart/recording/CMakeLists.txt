heaplight_library(
  dart_recording
  SOURCES call_lines.cpp
          census.cpp
          chart.cpp
          heaps.cpp
          isolates.cpp
          journal.cpp
          project.cpp
          recorder.cpp
          recording.cpp
          stacks.cpp
          traces.cpp
  LINKS heaplight_dart_service heaplight_emitting heaplight_storage)
set_target_properties(heaplight_dart_recording PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
