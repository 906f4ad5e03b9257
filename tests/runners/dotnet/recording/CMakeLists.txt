heaplight_test(
  dotnet_recording
  SOURCES counting_test.cpp scenario.cpp stacks_test.cpp test_scope_test.cpp
  LINKS heaplight_dotnet_built_once heaplight_dotnet_recording heaplight_summing_host)
