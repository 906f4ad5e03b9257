heaplight_library(
  emitting
  SOURCES definitions.cpp header.cpp launching.cpp notes.cpp outcome.cpp
  LINKS heaplight_process heaplight_records Boost::headers)
