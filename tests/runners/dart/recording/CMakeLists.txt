heaplight_test(
  dart_recording
  SOURCES live_test.cpp program_test.cpp recorded_dart.cpp
  LINKS heaplight_dart_recording heaplight_summing_host)
