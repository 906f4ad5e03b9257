add_subdirectory(process)
add_subdirectory(storage)
add_subdirectory(native)

heaplight_library(runners SOURCES registry.cpp LINKS heaplight_native_runner)
