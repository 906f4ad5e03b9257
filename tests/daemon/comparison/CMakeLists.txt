heaplight_test(
  comparison
  SOURCES changes.cpp
          commands_test.cpp
          compared_views_test.cpp
          history_test.cpp
          line_match_test.cpp
          matching_test.cpp
  LINKS heaplight_daemon_test_support heaplight_workspace)
