heaplight_library(
  native_recording
  SOURCES agent_service.cpp
          allocated_types.cpp
          catalog.cpp
          code_roles.cpp
          collector.cpp
          leak_tables.cpp
          loaded_code.cpp
          preload.cpp
          recording.cpp
          section_names.cpp
          stack_resolver.cpp
          tail_calls.cpp
          test_case_names.cpp
          test_hooks.cpp
  LINKS heaplight_counting heaplight_native_frameworks heaplight_native_symbols)
add_dependencies(heaplight_native_recording heaplight_agent)
