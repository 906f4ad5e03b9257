heaplight_library(dotnet_built_once SOURCES built_once.cpp LINKS heaplight_storage heaplight_test_support)

# Each folder that has a CMakeLists.txt is added here.
add_subdirectory(source)
add_subdirectory(metadata)
add_subdirectory(recording)
