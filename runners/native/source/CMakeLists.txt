heaplight_library(
  native_source
  SOURCES entry_point.cpp include_graph.cpp lexer.cpp new_expression.cpp string_literal.cpp
  LINKS heaplight_storage heaplight_text)
