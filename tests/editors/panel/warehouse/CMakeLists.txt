cmake_minimum_required(VERSION 3.20)
project(warehouse CXX)

enable_testing()
find_package(GTest REQUIRED)

add_executable(warehouse_test warehouse_test.cpp)
# The tests count on every allocation and every recursive call.
target_compile_options(warehouse_test PRIVATE -O0)
target_link_libraries(warehouse_test PRIVATE GTest::gtest_main)
add_test(NAME warehouse_test COMMAND warehouse_test)
