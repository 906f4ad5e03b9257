# Each folder that has a CMakeLists.txt is added here.
add_subdirectory(metadata)
add_subdirectory(source)
