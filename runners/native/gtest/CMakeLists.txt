heaplight_library(
  native_gtest
  SOURCES definitions.cpp filter.cpp gtest.cpp report.cpp
  LINKS heaplight_native_frameworks nlohmann_json::nlohmann_json)
