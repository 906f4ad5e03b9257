target_sources(daemon_test PRIVATE faults.cpp disk_test.cpp old_folders_test.cpp processes_test.cpp runtimes_test.cpp)
