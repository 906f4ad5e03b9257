cmake_minimum_required(VERSION 3.22)
project(
  heaplight
  VERSION 0.1.0
  DESCRIPTION "A memory profiler that lives in the editor"
  LANGUAGES C CXX)

option(HEAPLIGHT_TESTS "Build the tests" ON)

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

add_subdirectory(protocol)
add_subdirectory(runners)
add_subdirectory(daemon)
add_subdirectory(cmake/static)
include(cmake/install.cmake)

if(HEAPLIGHT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
