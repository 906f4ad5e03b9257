set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
add_custom_command(
  OUTPUT ${generated}/protocol/run.pb.cc ${generated}/protocol/run.pb.h
  COMMAND protobuf::protoc --cpp_out=${generated} -I ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/run.proto
  DEPENDS run.proto
  VERBATIM)
heaplight_library(records SOURCES ${generated}/protocol/run.pb.cc LINKS protobuf::libprotobuf-lite)
set_source_files_properties(${generated}/protocol/run.pb.cc PROPERTIES COMPILE_OPTIONS -w)

heaplight_library(text SOURCES nesting.cpp text.cpp)
heaplight_library(files SOURCES file.cpp)
heaplight_library(
  run_file
  SOURCES collection_figures.cpp compaction.cpp epochs.cpp run_file.cpp
  LINKS heaplight_files heaplight_records)
heaplight_library(
  messages
  SOURCES framing.cpp generated/messages_json.cpp json_binding.cpp
  LINKS heaplight_text nlohmann_json::nlohmann_json)
