add_executable(leaky_tests programs/leaky_tests.cpp)
target_compile_options(leaky_tests PRIVATE -O2 -g1)
target_link_libraries(leaky_tests PRIVATE GTest::gtest_main Threads::Threads ${CMAKE_DL_LIBS})
add_executable(leaky_program programs/leaky_program.c)
target_compile_options(leaky_program PRIVATE -O0 -g)

heaplight_test(
  leaks
  SOURCES leak_scan_test.cpp ../recording/recorded_run.cpp
  LINKS heaplight_native_recording heaplight_summing_host)
add_dependencies(leaks_test leaky_tests leaky_program)
target_compile_definitions(leaks_test PRIVATE HEAPLIGHT_LEAKY_TESTS="$<TARGET_FILE:leaky_tests>"
                                              HEAPLIGHT_LEAKY_PROGRAM="$<TARGET_FILE:leaky_program>")
