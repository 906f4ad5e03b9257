heaplight_test(
  go_recording
  SOURCES code_roles_test.cpp hooks_test.cpp program_test.cpp recorded_go.cpp test_scope_test.cpp
  LINKS heaplight_go_recording)
target_compile_definitions(go_recording_test PRIVATE HEAPLIGHT_GO_PROGRAMS="${CMAKE_CURRENT_SOURCE_DIR}/programs")
