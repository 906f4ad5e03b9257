add_subdirectory(analysis)
add_subdirectory(building)
add_subdirectory(recording)
add_subdirectory(source)
