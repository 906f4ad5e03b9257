heaplight_test(
  dart_runner
  SOURCES dart_shop.cpp programs_test.cpp saves_test.cpp tests_test.cpp
  LINKS heaplight_dart_runner heaplight_rpc_client heaplight_shop)
