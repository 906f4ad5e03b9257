cmake_minimum_required(VERSION 3.20)
project(server CXX)

enable_testing()
find_package(GTest REQUIRED)

add_executable(server_test server_test.cpp)
target_link_libraries(server_test PRIVATE GTest::gtest_main)
add_test(NAME server_test COMMAND server_test)

add_executable(buffer buffer.cpp)
