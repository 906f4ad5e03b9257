heaplight_library(dart_source SOURCES file_tests.cpp lexer.cpp string_value.cpp)
