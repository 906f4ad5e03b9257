heaplight_library(summing_host SOURCES summing_host.cpp LINKS heaplight_records)
target_compile_options(heaplight_summing_host PRIVATE -O0)

add_subdirectory(process)
add_subdirectory(native)
add_subdirectory(native/recording)
add_subdirectory(go)
add_subdirectory(dotnet)
add_subdirectory(dart)
