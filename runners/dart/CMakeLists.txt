add_subdirectory(service)
add_subdirectory(building)
add_subdirectory(recording)
add_subdirectory(source)

heaplight_library(
  dart_runner
  SOURCES dart_runner.cpp run_command.cpp test_order.cpp verdict.cpp
  LINKS heaplight_dart_building heaplight_dart_recording heaplight_dart_source heaplight_near_names)
