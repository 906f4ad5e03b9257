heaplight_library(
  emitting
  SOURCES definitions.cpp header.cpp launching.cpp notes.cpp outcome.cpp
  LINKS heaplight_process heaplight_run_file Boost::headers)
