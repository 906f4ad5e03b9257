heaplight_library(
  dotnet_testing
  SOURCES connection.cpp run_settings.cpp test_case.cpp test_process.cpp testing_platform.cpp vstest.cpp
  LINKS heaplight_dotnet_launching heaplight_dotnet_source heaplight_json_fields heaplight_messages heaplight_near_names)
