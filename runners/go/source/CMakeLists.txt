heaplight_library(go_source SOURCES functions.cpp lexer.cpp)
