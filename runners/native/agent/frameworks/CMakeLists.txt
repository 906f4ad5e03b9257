target_sources(heaplight_agent PRIVATE body.cpp catch2.cpp doctest.cpp frameworks.cpp gtest.cpp patch.cpp)
