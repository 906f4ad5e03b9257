target_sources(heaplight_workspace PRIVATE heap_address.cpp monitor.cpp polled_run.cpp)
