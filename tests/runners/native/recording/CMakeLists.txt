# The programs that several tests share are built here. The others are compiled by their tests.
add_library(scenarios_object OBJECT programs/scenarios.cpp)
target_compile_options(scenarios_object PRIVATE -O2 -g -fsized-deallocation)
add_executable(scenarios $<TARGET_OBJECTS:scenarios_object>)
target_link_libraries(scenarios PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(scenarios PROPERTIES ENABLE_EXPORTS ON)

heaplight_test(
  recording
  SOURCES counting_test.cpp insight_test.cpp recorded_run.cpp sampler_test.cpp stacks_test.cpp test_scope_test.cpp
  LINKS heaplight_native_recording heaplight_summing_host)
add_dependencies(recording_test scenarios)
target_compile_definitions(
  recording_test
  PRIVATE HEAPLIGHT_SCENARIOS="$<TARGET_FILE:scenarios>"
          HEAPLIGHT_SCENARIOS_OBJECT="$<TARGET_OBJECTS:scenarios_object>"
          HEAPLIGHT_LIBUNWIND="${Libunwind_LINK_LIBRARIES}")

foreach(level O0 O2)
  add_executable(scoped_tests_${level} programs/scoped_tests.cpp)
  target_compile_options(scoped_tests_${level} PRIVATE -${level} -g)
  target_link_libraries(scoped_tests_${level} PRIVATE GTest::gmock_main)
  add_dependencies(recording_test scoped_tests_${level})
  target_compile_definitions(recording_test
                             PRIVATE HEAPLIGHT_SCOPED_TESTS_${level}="$<TARGET_FILE:scoped_tests_${level}>")
endforeach()
