add_subdirectory(agent)
add_subdirectory(building)
add_subdirectory(launching)
add_subdirectory(metadata)
add_subdirectory(recording)
add_subdirectory(source)
add_subdirectory(testing)

heaplight_library(
  dotnet_runner
  SOURCES dotnet_runner.cpp test_run_host.cpp verdict.cpp
  LINKS heaplight_dotnet_metadata heaplight_dotnet_recording heaplight_dotnet_testing)
