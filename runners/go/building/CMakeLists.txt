heaplight_library(
  go_building
  SOURCES build_flags.cpp executable.cpp go_command.cpp overlay.cpp target.cpp
  LINKS heaplight_go_recording heaplight_go_source heaplight_storage nlohmann_json::nlohmann_json)
