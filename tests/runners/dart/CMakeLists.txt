# The tests of each folder of runners/dart.
add_subdirectory(running)
add_subdirectory(service)
add_subdirectory(recording)
add_subdirectory(source)
