heaplight_test(
  dotnet_runner
  SOURCES dotnet_shop.cpp frameworks_test.cpp programs_test.cpp reading_test.cpp
  LINKS heaplight_dotnet_testing heaplight_rpc_client heaplight_shop)
