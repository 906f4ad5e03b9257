heaplight_library(
  native_recording
  SOURCES agent_memory.cpp
          agent_service.cpp
          allocated_types.cpp
          catalog.cpp
          code_roles.cpp
          collector.cpp
          leak_tables.cpp
          notes.cpp
          preload.cpp
          process_reader.cpp
          question_socket.cpp
          recording.cpp
          run_timeline.cpp
          section_names.cpp
          stack_resolver.cpp
          tail_calls.cpp
          test_case_names.cpp
          test_hooks.cpp
  LINKS heaplight_native_frameworks heaplight_native_symbols heaplight_process heaplight_records Threads::Threads)
set_source_files_properties(preload.cpp PROPERTIES COMPILE_DEFINITIONS HEAPLIGHT_AGENT_DIR="${HEAPLIGHT_AGENT_DIR}")
add_dependencies(heaplight_native_recording heaplight_agent)
