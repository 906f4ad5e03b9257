heaplight_test(
  budgets
  SOURCES check_test.cpp limits_test.cpp launch_test.cpp update_test.cpp
  LINKS heaplight_daemon_test_support heaplight_workspace)
