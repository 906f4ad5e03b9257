heaplight_library(dotnet_source SOURCES declaration.cpp file_tests.cpp lexer.cpp literals.cpp tokens.cpp)
