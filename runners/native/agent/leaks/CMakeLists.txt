target_sources(heaplight_agent PRIVATE allocator_memory.cpp leak_scan.cpp live_blocks.cpp memory_map.cpp roots.cpp
                                       runtime_modules.cpp threads.cpp)
