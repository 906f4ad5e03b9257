target_sources(heaplight PRIVATE report.cpp summary_text.cpp view_text.cpp)
