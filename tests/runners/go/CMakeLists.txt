add_subdirectory(analysis)
add_subdirectory(building)
add_subdirectory(recording)
