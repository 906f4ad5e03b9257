include(GoogleTest)

heaplight_library(test_support SOURCES support/scratch.cpp support/tools.cpp LINKS GTest::gtest)
target_compile_definitions(heaplight_test_support PUBLIC HEAPLIGHT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
set_source_files_properties(support/tools.cpp PROPERTIES COMPILE_DEFINITIONS HEAPLIGHT_BINARY_DIR="${PROJECT_BINARY_DIR}")

add_subdirectory(protocol)
add_subdirectory(runners)
add_subdirectory(daemon)
add_subdirectory(fuzz)
add_subdirectory(rules)
