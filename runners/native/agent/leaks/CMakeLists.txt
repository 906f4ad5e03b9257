target_sources(heaplight_agent PRIVATE leak_scan.cpp)
