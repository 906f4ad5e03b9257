cmake_minimum_required(VERSION 3.20)
project(orders CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)

add_library(orders src/catalog.cpp src/order_log.cpp src/report.cpp)
target_include_directories(orders PUBLIC include)

enable_testing()
find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(report_test tests/report_test.cpp)
target_link_libraries(report_test PRIVATE orders GTest::gtest_main)
gtest_discover_tests(report_test)
