heaplight_library(summing_host SOURCES summing_host.cpp LINKS heaplight_records)
target_compile_options(heaplight_summing_host PRIVATE -O0)

heaplight_library(shop SOURCES shop.cpp LINKS heaplight_daemon_test_support nlohmann_json::nlohmann_json)
target_compile_options(heaplight_shop PRIVATE -O0)

add_subdirectory(process)
add_subdirectory(native)
add_subdirectory(native/recording)
add_subdirectory(go)
add_subdirectory(dotnet)
add_subdirectory(dart)
