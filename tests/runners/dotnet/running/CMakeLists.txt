heaplight_test(
  dotnet_runner
  SOURCES dotnet_shop.cpp frameworks_test.cpp programs_test.cpp reading_test.cpp ../../../daemon/rpc_client.cpp
  LINKS heaplight_daemon_test_support heaplight_dotnet_testing)
