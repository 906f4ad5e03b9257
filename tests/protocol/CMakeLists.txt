heaplight_test(protocol SOURCES nesting_test.cpp run_file_test.cpp wire_test.cpp LINKS heaplight_messages heaplight_run_file)
