heaplight_test(
  monitor
  SOURCES go_service_test.cpp moments_test.cpp polling_test.cpp run_settings_test.cpp ../formats/loopback_server.cpp
  LINKS heaplight_rpc_client heaplight_workspace)
