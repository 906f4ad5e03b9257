heaplight_embed_folder(../agent *.dart)

heaplight_library(
  dart_building
  SOURCES compile_error.cpp kernel.cpp packages.cpp target.cpp
  LINKS heaplight_process heaplight_storage nlohmann_json::nlohmann_json)
