set(generated ${PROJECT_BINARY_DIR}/generated)
set(pprof_messages ${generated}/daemon/formats/pprof/profile.pb)
add_custom_command(
  OUTPUT ${pprof_messages}.cc ${pprof_messages}.h
  COMMAND protobuf::protoc --cpp_out=${generated} -I ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/pprof/profile.proto
  DEPENDS pprof/profile.proto
  VERBATIM)
heaplight_library(pprof_messages SOURCES ${pprof_messages}.cc LINKS protobuf::libprotobuf-lite)
set_source_files_properties(${pprof_messages}.cc PROPERTIES COMPILE_OPTIONS -w)
# Building the records is how the linter gets every generated header.
add_dependencies(heaplight_records heaplight_pprof_messages)

heaplight_library(
  formats
  SOURCES detection.cpp
          folded.cpp
          folded_reader.cpp
          gctrace/gc_log.cpp
          gctrace/log_records.cpp
          gctrace/processes.cpp
          gctrace/trace_lines.cpp
          gzip_writer.cpp
          imported_profile.cpp
          imported_records.cpp
          input.cpp
          lines.cpp
          merge/definitions.cpp
          merge/merger.cpp
          pprof/dropped_frames.cpp
          pprof/memory_map.cpp
          pprof/reader.cpp
          pprof/text_reader.cpp
          pprof/writer.cpp
          speedscope.cpp
          stack_trie.cpp
          system_code.cpp
  LINKS heaplight_pprof_messages heaplight_profile heaplight_text Boost::headers ZLIB::ZLIB)
