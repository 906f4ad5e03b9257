heaplight_test(go_flags SOURCES build_flags_test.cpp LINKS heaplight_go_building)

heaplight_test(
  go_runner
  SOURCES go_shop.cpp go_builds_test.cpp go_programs_test.cpp go_remarks_test.cpp go_tests_test.cpp
  LINKS heaplight_go_runner heaplight_shop)
