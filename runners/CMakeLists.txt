include(storage/embed.cmake)

add_subdirectory(text)
add_subdirectory(json)
add_subdirectory(process)
add_subdirectory(storage)
add_subdirectory(emitting)
add_subdirectory(counting)
add_subdirectory(native)
add_subdirectory(go)
add_subdirectory(dotnet)
add_subdirectory(dart)

heaplight_library(
  runners
  SOURCES registry.cpp
  LINKS heaplight_dart_runner heaplight_dotnet_runner heaplight_go_runner heaplight_native_runner)
