heaplight_test(
  monitor
  SOURCES go_service_test.cpp moments_test.cpp polling_test.cpp run_settings_test.cpp ../formats/loopback_server.cpp
          ../rpc_client.cpp
  LINKS heaplight_daemon_test_support heaplight_messages heaplight_workspace)
