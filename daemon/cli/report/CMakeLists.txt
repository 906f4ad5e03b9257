target_sources(heaplight PRIVATE cells.cpp change_text.cpp compared_runs.cpp chart_text.cpp diff.cpp report.cpp summary_text.cpp table_text.cpp)
