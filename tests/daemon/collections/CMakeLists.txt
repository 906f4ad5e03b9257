heaplight_test(
  collections
  SOURCES commands_test.cpp gctrace_test.cpp operations_test.cpp survivors_test.cpp views_test.cpp
  LINKS heaplight_daemon_test_support heaplight_import_test_support heaplight_rpc nlohmann_json::nlohmann_json)
