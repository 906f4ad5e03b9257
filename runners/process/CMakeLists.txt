heaplight_library(
  process
  SOURCES child.cpp inheritance.cpp keeper.cpp launch.cpp program_search.cpp tool.cpp
  LINKS heaplight_boost_process)
