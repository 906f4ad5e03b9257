heaplight_test(
  snapshots
  SOURCES classes_test.cpp controls_test.cpp inquiries_test.cpp live_vm_test.cpp ../rpc_client.cpp
  LINKS heaplight_daemon_test_support heaplight_messages heaplight_workspace)
