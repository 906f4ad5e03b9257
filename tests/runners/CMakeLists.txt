add_subdirectory(process)
add_subdirectory(native/recording)
