add_subdirectory(agent)
add_subdirectory(recording)
add_subdirectory(symbols)
