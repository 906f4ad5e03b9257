heaplight_library(
  daemon_test_support
  SOURCES detailed_run.cpp folded_run.cpp session.cpp view_outline.cpp
  LINKS heaplight_test_support heaplight_views)
add_dependencies(heaplight_daemon_test_support heaplight fixture_light_test)
target_compile_options(heaplight_daemon_test_support PRIVATE -O0)

heaplight_library(rpc_client SOURCES rpc_client.cpp LINKS heaplight_daemon_test_support heaplight_messages)
target_compile_options(heaplight_rpc_client PRIVATE -O0)

heaplight_test(
  daemon
  SOURCES cli_test.cpp
          insight_test.cpp
          long_run_test.cpp
          model_test.cpp
          query_test.cpp
          rpc_test.cpp
          tables_test.cpp
          user_code_test.cpp
          views_test.cpp
  LINKS heaplight_rpc_client heaplight_workspace)
set_property(
  SOURCE session.cpp
  PROPERTY
    COMPILE_DEFINITIONS
    LIGHT_TEST_LIBRARIES="[[$<TARGET_FILE:fixture_light_test>]] [[$<TARGET_FILE:GTest::gtest_main>]] [[$<TARGET_FILE:GTest::gtest>]] -pthread"
)

add_subdirectory(formats)
add_subdirectory(web)
add_subdirectory(budgets)
add_subdirectory(comparison)
add_subdirectory(editing)
add_subdirectory(faults)
add_subdirectory(collections)
add_subdirectory(monitor)
add_subdirectory(snapshots)
