heaplight_library(
  emitting
  SOURCES definitions.cpp header.cpp notes.cpp outcome.cpp
  LINKS heaplight_process heaplight_records Boost::headers)
