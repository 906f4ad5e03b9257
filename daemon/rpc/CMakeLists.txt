heaplight_library(
  rpc
  SOURCES event_loop.cpp
          lsp.cpp
          reply.cpp
          router.cpp
          run_messages.cpp
          run_reporter.cpp
          server.cpp
          transport.cpp
          uri.cpp
  LINKS heaplight_messages heaplight_workspace Boost::headers)
