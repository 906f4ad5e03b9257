# The tests of each folder of runners/dart.
add_subdirectory(service)
add_subdirectory(source)
