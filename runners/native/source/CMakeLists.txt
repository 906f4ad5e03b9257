heaplight_library(native_source SOURCES include_graph.cpp lexer.cpp new_expression.cpp LINKS heaplight_storage heaplight_text)
