# Each folder that has a CMakeLists.txt is added here.
add_subdirectory(source)
add_subdirectory(metadata)
