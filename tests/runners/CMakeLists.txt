add_subdirectory(native/recording)
