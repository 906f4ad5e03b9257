heaplight_test(
  snapshots
  SOURCES classes_test.cpp controls_test.cpp inquiries_test.cpp live_vm_test.cpp
  LINKS heaplight_rpc_client heaplight_workspace)
