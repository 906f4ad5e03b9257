target_sources(heaplight PRIVATE cells.cpp chart_text.cpp diff.cpp report.cpp summary_text.cpp table_text.cpp)
