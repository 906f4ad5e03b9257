heaplight_embed_folder(../agent *.go)

heaplight_library(
  go_recording
  SOURCES agent_link.cpp
          catalog.cpp
          code_roles.cpp
          heap_counts.cpp
          hooks.cpp
          instrumentation.cpp
          listener.cpp
          recording.cpp
          timeline.cpp
          trace_line.cpp
  LINKS heaplight_emitting heaplight_go_analysis heaplight_go_source heaplight_storage)
