add_subdirectory(agent)
add_subdirectory(catch2)
add_subdirectory(cmake)
add_subdirectory(doctest)
add_subdirectory(frameworks)
add_subdirectory(gtest)
add_subdirectory(recording)
add_subdirectory(source)
add_subdirectory(symbols)

heaplight_library(
  native_runner
  SOURCES framework_choice.cpp launch.cpp native_runner.cpp test_build.cpp test_plan.cpp
  LINKS heaplight_native_catch2 heaplight_native_cmake heaplight_native_doctest heaplight_native_gtest
        heaplight_native_recording heaplight_records)

add_subdirectory(builds)
