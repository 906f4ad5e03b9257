heaplight_library(
  native_gtest
  SOURCES commands.cpp definitions.cpp filter.cpp report.cpp selection.cpp verdict.cpp
  LINKS heaplight_native_source nlohmann_json::nlohmann_json)
