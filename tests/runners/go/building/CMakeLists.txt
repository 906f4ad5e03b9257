heaplight_test(go_flags SOURCES build_flags_test.cpp LINKS heaplight_go_building)

heaplight_test(
  go_runner
  SOURCES go_project.cpp go_builds_test.cpp go_programs_test.cpp go_remarks_test.cpp go_tests_test.cpp
  LINKS heaplight_daemon_test_support heaplight_go_runner nlohmann_json::nlohmann_json)
