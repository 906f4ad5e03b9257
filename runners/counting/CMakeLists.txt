# Each agent compiles these with its own options.
add_library(heaplight_counting_agent INTERFACE)
target_sources(heaplight_counting_agent INTERFACE agent/frame_rule.cpp agent/runner_link.cpp agent/timeline.cpp)
target_link_libraries(heaplight_counting_agent INTERFACE heaplight_options)
# Only for the constants in dwarf.h.
target_include_directories(heaplight_counting_agent SYSTEM INTERFACE ${Libdw_INCLUDE_DIRS})

heaplight_library(
  counting
  SOURCES recording/agent_file.cpp
          recording/agent_memory.cpp
          recording/process_reader.cpp
          recording/question_socket.cpp
          recording/run_timeline.cpp
          recording/thread_record.cpp
  LINKS heaplight_emitting Threads::Threads)
target_compile_definitions(heaplight_counting PRIVATE HEAPLIGHT_AGENT_DIR="${HEAPLIGHT_AGENT_DIR}")
