heaplight_library(
  dart_service
  SOURCES address.cpp instances.cpp vm_service.cpp web_socket.cpp
  LINKS heaplight_json_fields heaplight_messages heaplight_text Boost::headers Threads::Threads)
# Optimizing Beast any further takes long, and gains nothing.
set_property(SOURCE web_socket.cpp PROPERTY COMPILE_OPTIONS -O1)
