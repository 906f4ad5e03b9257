heaplight_library(import_test_support SOURCES imported.cpp LINKS heaplight_formats heaplight_test_support)
target_compile_options(heaplight_import_test_support PRIVATE -O0)

heaplight_test(
  formats
  SOURCES commands_test.cpp
          cut_run_test.cpp
          download_test.cpp
          export_test.cpp
          go_oracle_test.cpp
          loopback_server.cpp
          merge_test.cpp
          moved_sources_test.cpp
          over_limit_test.cpp
          pprof_import_test.cpp
          text_import_test.cpp
  LINKS heaplight_daemon_test_support heaplight_import_test_support heaplight_native_symbols heaplight_workspace
        nlohmann_json::nlohmann_json)

# The same program twice: for the loader to place, and linked for a fixed address.
foreach(kind IN ITEMS movable fixed)
  add_executable(heap_writer_${kind} programs/heap_writer.cpp)
  target_compile_options(heap_writer_${kind} PRIVATE -O2 -g -fPIE)
  target_link_options(heap_writer_${kind} PRIVATE LINKER:--build-id)
  add_dependencies(formats_test heap_writer_${kind})
  string(TOUPPER ${kind} name)
  target_compile_definitions(formats_test PRIVATE HEAP_WRITER_${name}="$<TARGET_FILE:heap_writer_${kind}>")
endforeach()
target_link_options(heap_writer_movable PRIVATE -pie)
target_link_options(heap_writer_fixed PRIVATE -no-pie)
