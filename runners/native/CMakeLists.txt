add_subdirectory(agent)
add_subdirectory(recording)
