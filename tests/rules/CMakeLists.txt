heaplight_test(rules SOURCES includes_test.cpp)
