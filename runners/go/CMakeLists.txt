add_subdirectory(analysis)
add_subdirectory(building)
add_subdirectory(recording)
add_subdirectory(source)

heaplight_library(
  go_runner
  SOURCES go_runner.cpp run_command.cpp test_choice.cpp verdict.cpp
  LINKS heaplight_go_building heaplight_near_names)
