heaplight_test(
  daemon
  SOURCES cli_test.cpp folded_run.cpp model_test.cpp rpc_test.cpp session.cpp views_test.cpp
  LINKS heaplight_messages heaplight_workspace)
add_dependencies(daemon_test heaplight fixture_light_test)
set_property(
  SOURCE session.cpp
  PROPERTY
    COMPILE_DEFINITIONS
    LIGHT_TEST_LIBRARIES="[[$<TARGET_FILE:fixture_light_test>]] [[$<TARGET_FILE:GTest::gtest_main>]] [[$<TARGET_FILE:GTest::gtest>]] -pthread"
)

add_subdirectory(formats)
add_subdirectory(web)
