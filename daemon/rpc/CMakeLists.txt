heaplight_library(
  rpc
  SOURCES background.cpp
          client.cpp
          code_lenses.cpp
          editor_settings.cpp
          event_loop.cpp
          inquiry_service.cpp
          lsp.cpp
          mark_service.cpp
          reply.cpp
          router.cpp
          run_messages.cpp
          run_reporter.cpp
          run_service.cpp
          server.cpp
          test_service.cpp
          transport.cpp
          uri.cpp
          view_service.cpp
          watch_service.cpp
          work_progress.cpp
  LINKS heaplight_messages heaplight_workspace Boost::headers)
