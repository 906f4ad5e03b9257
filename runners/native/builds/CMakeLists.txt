heaplight_library(
  native_builds
  SOURCES build_step.cpp build_systems.cpp dependency_records.cpp first_error.cpp
  LINKS heaplight_storage nlohmann_json::nlohmann_json)

target_sources(heaplight_native_runner PRIVATE custom_build.cpp)
