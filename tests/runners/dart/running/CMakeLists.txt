heaplight_test(
  dart_runner
  SOURCES dart_shop.cpp programs_test.cpp saves_test.cpp tests_test.cpp ../../../daemon/rpc_client.cpp
  LINKS heaplight_daemon_test_support heaplight_dart_runner heaplight_messages nlohmann_json::nlohmann_json)
