add_executable(process_stand_in stand_in.cpp)
target_link_libraries(process_stand_in PRIVATE heaplight_process)

heaplight_test(process SOURCES child_test.cpp LINKS heaplight_process)
target_compile_definitions(process_test PRIVATE STAND_IN="$<TARGET_FILE:process_stand_in>")
add_dependencies(process_test process_stand_in)
