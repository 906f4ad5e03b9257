heaplight_library(
  go_source
  SOURCES file_tests.cpp functions.cpp lexer.cpp subtests.cpp test_names.cpp values.cpp
  LINKS heaplight_text)
