heaplight_library(dotnet_built_once SOURCES built_once.cpp LINKS heaplight_storage heaplight_test_support)

add_subdirectory(source)
add_subdirectory(metadata)
add_subdirectory(recording)
add_subdirectory(running)
