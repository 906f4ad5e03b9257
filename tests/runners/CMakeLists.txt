add_subdirectory(process)
add_subdirectory(native)
add_subdirectory(native/recording)
add_subdirectory(go)
